// SPDX-License-Identifier: GPL-2.0
/* A sample's counters as a table or as JSON, with the worst of all ports first. */

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "counters/counters.h"
#include "lib/print.h"

/* This leaves room for the bytes of a fast port, which overflow their columns. */
#define LINE_WIDTH	78

enum { PORT, KIND, COUNTER, AMOUNT, RATE, COLUMNS };

struct report {
	const struct counters_style *style;
	struct counter_rows rows;
	struct table table;
	size_t printed;		/* rows of all its tables */
	char *heading;		/* the last one, if headings name the ports */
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

static char *label_of(const struct counter_row *row)
{
	if (row->source == SOURCE_DEVICE)
		return xstrdup(row->port->device);
	return xasprintf("%s/%llu%s%s", row->port->device, row->port->number,
			 row->member ? " " : "", row->member ?: "");
}

/*
 * Every counter is measured, shown or not, so that the columns stay put from report to report.
 * Where the table would be too wide, headings take the place of its first column.
 */
static void fit_columns(struct report *report)
{
	struct column *columns = report->table.columns;
	int width = 0;

	for_each(row, &report->rows) {
		__autofree char *label = label_of(row);

		if (port_was_read(row->port))
			column_fit(&columns[PORT], label);
		column_fit(&columns[COUNTER], row->name);
	}
	for (size_t i = 0; i < report->table.count; i++)
		width += columns[i].width + columns[i].gap;
	if (width <= LINE_WIDTH)
		return;
	columns[PORT] = (struct column){ "" };
	report->heading = xstrdup("");
}

static void print_heading(struct report *report, const char *label)
{
	const char *titles[COLUMNS];

	if (!report->table.rows) {
		for (size_t i = 0; i < report->table.count; i++)
			titles[i] = report->table.columns[i].title;
		report->table.rows++;
		table_row(&report->table, titles);
	} else if (!strcmp(report->heading, label)) {
		return;
	}
	print_line("%s:", label);
	free(report->heading);
	report->heading = xstrdup(label);
}

static const char *state_of(const struct port *port)
{
	if (!port_has_link(port) || port->link.unknown)
		return NULL;
	if (port->link.state >= LINK_ACTIVE && !link_is_up(&port->link))
		return link_state_names[LINK_DOWN];
	return link_state_names[port->link.state];
}

static void print_port(const struct port *port, const struct counters_style *style)
{
	enum port_status status = port_status(port, style->changes);
	__autofree char *unread = port_unread(port);

	if (statuses[status].note && (status != PORT_NO_COUNTERS || style->first))
		print_line("%s/%llu %s", port->device, port->number, statuses[status].note);
	if (state_of(port) && !link_is_up(&port->link))
		print_line("%s/%llu is not active: its state is %s", port->device, port->number,
			   state_of(port));
	if (unread)
		print_line("%s/%llu: %s", port->device, port->number, unread);

	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("status", NO_TEXT, statuses[status].name);
	if (style->changes && status == PORT_OK)
		print_double("seconds", NO_TEXT, port_main_counters(port)->exact_span, 3);
	if (state_of(port))
		print_string("state", NO_TEXT, state_of(port));
	if (unread)
		print_string("unread", NO_TEXT, unread);
	if (style->by_process && port_was_read(port))
		print_bool("auto_pid", NO_TEXT, port->sets.auto_pid);
	print_close();
}

static enum counter_kind kind_of(const struct counter_row *row)
{
	return row->info ? row->info->kind : KIND_UNKNOWN;
}

static bool fell(const struct counter_row *row)
{
	return counter_fell(row->counter) && !row_is_level(row);
}

/* A saturated counter says nothing of what happens now. */
static bool is_saturated(const struct counter_row *row)
{
	return row->info && row->info->limit && row->counter->total == row->info->limit;
}

static bool has_change(const struct counter_row *row)
{
	return row->counter->change != NONE && !row_is_level(row) &&
	       !(is_saturated(row) && !row->counter->change);
}

static bool rose(const struct counter_row *row, const struct counters_style *style)
{
	const struct counter *counter = row->counter;

	if (!style->changes || (row_is_level(row) && kind_of(row) != KIND_ACTIVITY))
		return counter->total;
	return row_is_level(row) ? counter->total > counter->previous :
				   has_change(row) && counter->change;
}

static bool is_shown(const struct counter_row *row, const struct counters_style *style)
{
	return port_was_read(row->port) && !row->reading->unknown &&
	       (style->all || rose(row, style) || is_saturated(row) || counter_fell(row->counter));
}

static const char *cause_of(const struct counter_row *row, const struct counters_style *style)
{
	struct counter_row other = *row;

	other.counter = counter_named(row->reading, row->info->unless);
	return other.counter && !rose(&other, style) && !fell(&other) ? row->info->otherwise :
									row->info->cause;
}

/* One error in a long interval must not read as 0.0. */
static void print_cells(struct report *report, const struct counter_row *row)
{
	__autofree char *label = label_of(row);
	__autofree char *amount = NULL;
	__autofree char *rate = NULL;

	if (row_is_level(row)) {
		amount = xasprintf("now %llu", row->counter->total);
	} else if (!report->style->changes) {
		amount = xasprintf("%llu", row->counter->total);
	} else if (has_change(row)) {
		double speed = row->counter->change / row->reading->exact_span;

		amount = xasprintf("%llu", row->counter->change);
		if (isfinite(speed))
			rate = xasprintf("%.*f", speed > 0 && speed < 0.1 ? 6 : 1, speed);
	} else {
		amount = xstrdup(fell(row) ? "reset" : "-");
	}
	if (report->heading)
		print_heading(report, label);
	table_row(&report->table, (const char *[]){ report->heading ? "" : label,
		  kind_name(kind_of(row)), row->name, amount, rate ?: "-" });
}

static void print_change(const struct counter_row *row)
{
	const struct counter *counter = row->counter;

	if (has_change(row)) {
		print_uint("change", NO_TEXT, counter->change);
		print_double("rate", NO_TEXT, counter->change / row->reading->exact_span, 6);
	} else {
		print_null("change", NO_TEXT);
		print_null("rate", NO_TEXT);
	}
	print_bool("reset", NO_TEXT, fell(row));
	if (fell(row))
		print_line("    It fell from %llu to %llu.", counter->previous, counter->total);
}

static void print_scope(const struct counter_row *row)
{
	if (row->priority >= 0)
		print_uint("priority", NO_TEXT, row->priority);
	if (row->member)
		print_string("member", NO_TEXT, row->member);
	if (!row->set)
		return;
	if (row->set->pid == NONE)
		print_null("pid", NO_TEXT);
	else
		print_uint("pid", NO_TEXT, row->set->pid);
	print_string("command", NO_TEXT, row->set->command);
	print_uint("set", NO_TEXT, row->set->id);
	print_uint("queue_pairs", NO_TEXT, row->set->qps.count);
}

static void print_row(struct report *report, const struct counter_row *row)
{
	report->printed++;
	print_cells(report, row);
	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, row->port->device);
	print_uint("port", NO_TEXT, row->port->number);
	print_scope(row);
	print_string("kind", NO_TEXT, kind_name(kind_of(row)));
	print_string("name", NO_TEXT, row->name);
	print_uint("value", NO_TEXT, row->counter->total);
	if (row->source != SOURCE_RDMA)
		print_string("source", NO_TEXT, row->source == SOURCE_DEVICE ? "device" :
			     row->port->layer == LAYER_ETHERNET ? "ethtool" : "port");
	if (row_is_level(row))
		print_bool("level", NO_TEXT, true);
	if (report->style->changes)
		print_change(row);
	if (row->info && rose(row, report->style))
		print_string("cause", "    %s\n", cause_of(row, report->style));
	if (is_saturated(row))
		print_bool("saturated", "    It is at its maximum, and counts no more.\n", true);
	print_close();
}

static void print_rows(struct report *report, const struct counter_rows *rows)
{
	for (enum counter_kind kind = KIND_ERROR; kind <= KIND_UNKNOWN; kind++)
		for_each(row, rows)
			if (kind_of(row) == kind && is_shown(row, report->style))
				print_row(report, row);
}

/* Prints a table for the @rows of one set, if the worst that is shown is of that @kind. */
static void print_set(struct report *report, struct counter_rows rows, enum counter_kind kind)
{
	const struct counter_set *set = rows.items->set;
	__autofree char *owner = NULL;
	int worst = KIND_UNKNOWN + 1;

	for_each(row, &rows)
		if (is_shown(row, report->style))
			worst = MIN(worst, (int)kind_of(row));
	if (worst != (int)kind)
		return;
	if (report->printed)
		print_newline();
	if (set->pid != NONE)
		owner = xasprintf("%s (pid %llu)", set->command ?: "?", set->pid);
	print_line("%s: set %llu, with %zu QP%s", owner ?: "Several or unknown processes", set->id,
		   set->qps.count, plural(set->qps.count));
	report->table.rows = 0;
	print_rows(report, &rows);
}

/* The rows of a set follow each other. */
static void print_sets(struct report *report)
{
	for (enum counter_kind kind = KIND_ERROR; kind <= KIND_UNKNOWN; kind++)
		for_each(row, &report->rows)
			if (row->counter == row->reading->items)
				print_set(report, (struct counter_rows){ row, row->reading->count },
					  kind);
}

static void print_how_to_bind(const struct ports *ports)
{
	const struct port *off = NULL;

	for_each(port, ports) {
		if (!port_was_read(port) || port->sets.count)
			continue;
		print_line("%s/%llu has no counter sets%s", port->device, port->number,
			   port->sets.auto_pid ? " yet: only new QPs get one" : "");
		if (!port->sets.auto_pid && !off)
			off = port;
	}
	if (!off)
		return;
	print_line("On mlx5 and ionic, root can give a set to each job that starts from now on:");
	print_line("    rdma statistic qp set link %s/%llu auto pid on", off->device, off->number);
	print_line("Each set adds to the cost of every read of the port, and UCX's errors may");
	print_line("then go uncounted. 'auto off' ends it.");
}

/* "Nothing moved" is never said of a port that was not read. */
static void print_empty(const struct ports *ports, const struct counters_style *style)
{
	size_t count = 0;

	for_each(port, ports)
		count += port_status(port, style->changes) == PORT_OK &&
			 (!style->by_process || port->sets.count);
	if (!count)
		print_line("no port has %s to show", style->changes ? "changes" : "counters");
	else
		print_line("%s on %zu port%s", style->changes ? "nothing moved" : "all is zero",
			   count, plural(count));
}

void counters_print(const struct ports *ports, const struct counters_style *style)
{
	struct column columns[COLUMNS] = {
		[PORT] = { "PORT", sizeof("PORT") - 1, 2 },
		[KIND] = { "KIND", 10, 2 },
		[COUNTER] = { "COUNTER", sizeof("COUNTER") - 1, 1 },
		[AMOUNT] = style->changes ? (struct column){ "CHANGE", 10, 1, .right = true } :
					    (struct column){ "TOTAL", 15, .right = true },
		[RATE] = { "PER SECOND", 12, .right = true },
	};
	struct report report = {
		style, counter_rows(ports), { columns, style->changes ? COLUMNS : RATE }
	};

	open_object(NULL, NULL);
	print_time("time", !style->changes ? NO_TEXT : style->first ? "%s\n" : "\n%s\n");
	open_array("ports", NO_TEXT);
	for_each(port, ports)
		if (!port->was_gone)
			print_port(port, style);
	print_close();
	fit_columns(&report);
	if (style->by_process && style->first)
		print_how_to_bind(ports);

	open_array("counters", NO_TEXT);
	if (style->by_process)
		print_sets(&report);
	else
		print_rows(&report, &report.rows);
	print_close();

	if (!report.printed)
		print_empty(ports, style);
	print_close();
	free(report.heading);
	free(report.rows.items);
}
