// SPDX-License-Identifier: GPL-2.0
/* A sample as a table or as JSON, with the worst of all ports first. */

#include <stdio.h>
#include <string.h>

#include "cmd/counters-report.h"
#include "lib/print.h"

#define CHANGE_WIDTH	"10"
#define RATE_WIDTH	"12"
#define TOTAL_WIDTH	"15"

struct table {
	const struct report_style *style;
	int port_width;
	int name_width;
	size_t rows;
};

static const struct {
	const char *name;
	const char *note;
} statuses[] = {
	[PORT_OK] = { "ok" },
	[PORT_NEW] = { "new", "is read for the first time; its changes follow" },
	[PORT_RESET] = { "reset", "was reset: its driver has registered it anew" },
	[PORT_NO_COUNTERS] = { "no_counters", "has no hardware counters" },
	[PORT_FAILED] = { "failed" },
	[PORT_GONE] = { "gone" },
};

static int label_width(const struct port *port)
{
	return snprintf(NULL, 0, "%s/%u", port->device, port->number);
}

/* By every counter, shown or not, so that the columns stay put from report to report */
static void measure(struct table *table, const struct port *port)
{
	if (port_was_read(port) && label_width(port) > table->port_width)
		table->port_width = label_width(port);
	for (size_t i = 0; i < port->nr_counters; i++)
		if ((int)strlen(port->counters[i].name) > table->name_width)
			table->name_width = strlen(port->counters[i].name);
}

static void print_port(const struct port *port, const struct report_style *style)
{
	const char *note = statuses[port->status].note;

	if (note && (port->status != PORT_NO_COUNTERS || style->first))
		print_line("%s/%u %s", port->device, port->number, note);
	if (!print_is_json())
		return;

	open_object(NULL);
	print_string("device", port->device);
	print_uint("port", port->number);
	print_string("status", statuses[port->status].name);
	if (style->changes && port->status == PORT_OK)
		print_double("seconds", port->seconds, 3);
	print_close();
}

static enum counter_kind kind_of(const struct counter *counter)
{
	return counter->info ? counter->info->kind : KIND_UNKNOWN;
}

static bool fell(const struct counter *counter)
{
	return counter->compared && counter->value < counter->previous;
}

static bool rose(const struct counter *counter, const struct report_style *style)
{
	if (style->changes)
		return counter->compared && counter->value > counter->previous;
	return counter->value;
}

static void print_heading(const struct table *table)
{
	if (table->style->changes)
		print_line("%-*s  %-10s  %-*s %" CHANGE_WIDTH "s %" RATE_WIDTH "s",
			   table->port_width, "PORT", "KIND", table->name_width, "COUNTER",
			   "CHANGE", "PER SECOND");
	else
		print_line("%-*s  %-10s  %-*s %" TOTAL_WIDTH "s",
			   table->port_width, "PORT", "KIND", table->name_width, "COUNTER",
			   "TOTAL");
}

static void print_identity(const struct table *table, const struct port *port,
			   const struct counter *counter)
{
	char layout[32];

	print_as("%s/");
	print_string("device", port->device);
	snprintf(layout, sizeof(layout), "%%-%ds  ",
		 table->port_width - (int)strlen(port->device) - 1);
	print_as(layout);
	print_uint("port", port->number);
	print_as("%-10s  ");
	print_string("kind", kind_name(kind_of(counter)));
	snprintf(layout, sizeof(layout), "%%-%ds ", table->name_width);
	print_as(layout);
	print_string("name", counter->name);
}

/* One error in a long interval must not read as 0.0. */
static void print_rate(double rate)
{
	print_as("%" RATE_WIDTH "s\n");
	print_double("rate", rate, print_is_json() || (rate > 0 && rate < 0.1) ? 6 : 1);
}

static void print_change(const struct port *port, const struct counter *counter)
{
	u64 change = counter->value - counter->previous;

	if (counter->compared && !fell(counter)) {
		print_as("%" CHANGE_WIDTH "s ");
		print_uint("change", change);
		print_rate(change / port->seconds);
	} else {
		print_as(fell(counter) ? "     reset " : "%" CHANGE_WIDTH "s ");
		print_null("change");
		print_as("%" RATE_WIDTH "s\n");
		print_null("rate");
	}
	print_as("");
	print_bool("reset", fell(counter));
	if (fell(counter))
		print_line("    It fell from %llu to %llu.", counter->previous, counter->value);
}

static void print_row(struct table *table, const struct port *port, const struct counter *counter)
{
	const struct report_style *style = table->style;

	if (!table->rows++)
		print_heading(table);

	print_as("");
	open_object(NULL);
	print_identity(table, port, counter);
	print_as(style->changes ? "" : "%" TOTAL_WIDTH "s\n");
	print_uint("value", counter->value);
	if (style->changes)
		print_change(port, counter);
	if (counter->info && rose(counter, style)) {
		print_as("    %s\n");
		print_string("cause", counter->info->cause);
	}
	print_close();
}

static void print_rows(struct table *table, const struct port *port, enum counter_kind kind)
{
	for (size_t i = 0; port_was_read(port) && i < port->nr_counters; i++) {
		const struct counter *counter = &port->counters[i];

		if (kind_of(counter) == kind &&
		    (table->style->all || rose(counter, table->style) || fell(counter)))
			print_row(table, port, counter);
	}
}

/* "Nothing moved" is never said of a port that was not looked at. */
static void print_empty(const struct sample *sample, const struct report_style *style)
{
	size_t count = 0;

	for (size_t i = 0; i < sample->nr_ports; i++)
		count += sample->ports[i].status == PORT_OK;

	if (!count)
		print_line("no port has %s to show", style->changes ? "changes" : "counters");
	else
		print_line("%s on %zu port%s", style->changes ? "nothing moved" : "all is zero",
			   count, plural(count));
}

void report_print(const struct sample *sample, const struct report_style *style)
{
	struct table table = { style, strlen("PORT"), strlen("COUNTER") };

	open_object(NULL);
	print_as(!style->changes ? "" : style->first ? "%s\n" : "\n%s\n");
	print_time("time");

	print_as("");
	open_array("ports");
	for (size_t i = 0; i < sample->nr_ports; i++) {
		print_port(&sample->ports[i], style);
		measure(&table, &sample->ports[i]);
	}
	print_close();

	print_as("");
	open_array("counters");
	for (enum counter_kind kind = KIND_ERROR; kind <= KIND_UNKNOWN; kind++)
		for (size_t i = 0; i < sample->nr_ports; i++)
			print_rows(&table, &sample->ports[i], kind);
	print_close();

	if (!table.rows)
		print_empty(sample, style);
	print_close();
}
