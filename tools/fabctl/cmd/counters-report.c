// SPDX-License-Identifier: GPL-2.0
/* A sample as a table or as JSON, with the worst of all ports first. */

#include <math.h>
#include <stdlib.h>

#include "cmd/counters-report.h"
#include "lib/print.h"
#include "lib/table.h"

enum { PORT, KIND, COUNTER, AMOUNT, RATE, COLUMNS };

struct report {
	const struct report_style *style;
	struct table table;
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

static char *label_of(const struct port *port)
{
	return xasprintf("%s/%u", port->device, port->number);
}

/* By every counter, shown or not, so that the columns stay put from report to report */
static void measure(struct column *columns, const struct port *port)
{
	char *label = label_of(port);

	if (port_was_read(port))
		column_fit(&columns[PORT], label);
	for (size_t i = 0; i < port->nr_series; i++)
		column_fit(&columns[COUNTER], port->series[i].name);
	free(label);
}

static void print_port(const struct port *port, const struct report_style *style)
{
	const char *note = statuses[port->status].note;

	if (note && (port->status != PORT_NO_COUNTERS || style->first))
		print_line("%s/%u %s", port->device, port->number, note);

	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("status", NO_TEXT, statuses[port->status].name);
	if (style->changes && port->status == PORT_OK)
		print_double("seconds", NO_TEXT, port->seconds, 3);
	print_close();
}

static enum counter_kind kind_of(const struct series *series)
{
	return series->info ? series->info->kind : KIND_UNKNOWN;
}

static bool fell(const struct series *series)
{
	return series->compared && series->value < series->previous;
}

static bool rose(const struct series *series, const struct report_style *style)
{
	if (style->changes)
		return series->compared && series->value > series->previous;
	return series->value;
}

static bool has_change(const struct series *series)
{
	return series->compared && !fell(series);
}

/* One error in a long interval must not read as 0.0. */
static void print_cells(struct report *report, const struct port *port,
			const struct series *series)
{
	char *label = label_of(port), *amount, *rate = NULL;
	u64 change = series->value - series->previous;

	if (!report->style->changes) {
		amount = xasprintf("%llu", series->value);
	} else if (has_change(series)) {
		double speed = change / port->seconds;

		amount = xasprintf("%llu", change);
		if (isfinite(speed))
			rate = xasprintf("%.*f", speed > 0 && speed < 0.1 ? 6 : 1, speed);
	} else {
		amount = xstrdup(fell(series) ? "reset" : "-");
	}
	table_row(&report->table, (const char *[]){ label, kind_name(kind_of(series)),
		  series->name, amount, rate ?: "-" });
	free(label);
	free(amount);
	free(rate);
}

static void print_change(const struct port *port, const struct series *series)
{
	u64 change = series->value - series->previous;

	if (has_change(series)) {
		print_uint("change", NO_TEXT, change);
		print_double("rate", NO_TEXT, change / port->seconds, 6);
	} else {
		print_null("change", NO_TEXT);
		print_null("rate", NO_TEXT);
	}
	print_bool("reset", NO_TEXT, fell(series));
	if (fell(series))
		print_line("    It fell from %llu to %llu.", series->previous, series->value);
}

static void print_row(struct report *report, const struct port *port, const struct series *series)
{
	print_cells(report, port, series);
	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	if (series->scope.type != SCOPE_PORT)
		print_uint(scope_key(series->scope), NO_TEXT, series->scope.number);
	print_string("kind", NO_TEXT, kind_name(kind_of(series)));
	print_string("name", NO_TEXT, series->name);
	print_uint("value", NO_TEXT, series->value);
	if (report->style->changes)
		print_change(port, series);
	if (series->info && rose(series, report->style))
		print_string("cause", "    %s\n", series->info->cause);
	print_close();
}

static void print_rows(struct report *report, const struct port *port, enum counter_kind kind)
{
	for (size_t i = 0; port_was_read(port) && i < port->nr_series; i++) {
		const struct series *series = &port->series[i];

		if (kind_of(series) == kind &&
		    (report->style->all || rose(series, report->style) || fell(series)))
			print_row(report, port, series);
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
	struct column columns[COLUMNS] = {
		[PORT] = { "PORT", sizeof("PORT") - 1, 2 },
		[KIND] = { "KIND", 10, 2 },
		[COUNTER] = { "COUNTER", sizeof("COUNTER") - 1, 1 },
		[AMOUNT] = style->changes ? (struct column){ "CHANGE", 10, 1, .right = true } :
					    (struct column){ "TOTAL", 15, .right = true },
		[RATE] = { "PER SECOND", 12, .right = true },
	};
	struct report report = { style, { columns, style->changes ? COLUMNS : RATE } };

	open_object(NULL, NULL);
	print_time("time", !style->changes ? NO_TEXT : style->first ? "%s\n" : "\n%s\n");

	open_array("ports", NO_TEXT);
	for (size_t i = 0; i < sample->nr_ports; i++) {
		print_port(&sample->ports[i], style);
		measure(columns, &sample->ports[i]);
	}
	print_close();

	open_array("counters", NO_TEXT);
	for (enum counter_kind kind = KIND_ERROR; kind <= KIND_UNKNOWN; kind++)
		for (size_t i = 0; i < sample->nr_ports; i++)
			print_rows(&report, &sample->ports[i], kind);
	print_close();

	if (!report.table.rows)
		print_empty(sample, style);
	print_close();
}
