// SPDX-License-Identifier: GPL-2.0
/* A sample as a table or as JSON, with the worst of all ports first. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "counters/report.h"
#include "lib/print.h"

/* It leaves room for the bytes of a fast port, which overflow their columns. */
#define LINE_WIDTH	78

enum { PORT, KIND, COUNTER, AMOUNT, RATE, COLUMNS };

struct report {
	const struct report_style *style;
	struct table table;
	size_t rows;				/* of all its tables */
	const struct counter_set *set;		/* whose table this is, or NULL */
	char *heading;				/* the last, if headings name the ports */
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

static char *label_of(const struct counter_port *port, const struct series *series)
{
	const char *member = series->scope.member;

	if (series->source == SOURCE_DEVICE)
		return xstrdup(port->device);
	return xasprintf("%s/%u%s%s", port->device, port->number, *member ? " " : "", member);
}

/* By every counter, shown or not, so that the columns stay put from report to report */
static void measure(struct column *columns, const struct counter_port *port)
{
	for (size_t i = 0; i < port->nr_series; i++) {
		char *label = label_of(port, &port->series[i]);

		if (port_was_read(port))
			column_fit(&columns[PORT], label);
		column_fit(&columns[COUNTER], port->series[i].name);
		free(label);
	}
}

/* Where the table would be too wide, headings take the place of its first column. */
static void fit_screen(struct report *report)
{
	int width = 0;

	for (size_t i = 0; i < report->table.count; i++)
		width += report->table.columns[i].width + report->table.columns[i].gap;
	if (width <= LINE_WIDTH)
		return;
	report->table.columns[PORT] = (struct column){ "" };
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

static const char *state_of(const struct counter_port *port)
{
	if (!port->has_link || port->link.unknown)
		return NULL;
	if (port->link.state >= LINK_ACTIVE && !link_is_up(&port->link))
		return link_state_names[LINK_DOWN];
	return link_state_names[port->link.state];
}

static void print_port(const struct counter_port *port, const struct report_style *style)
{
	const char *note = statuses[port->status].note;

	if (note && (port->status != PORT_NO_COUNTERS || style->first))
		print_line("%s/%u %s", port->device, port->number, note);
	if (state_of(port) && !link_is_up(&port->link))
		print_line("%s/%u is not active: its state is %s", port->device, port->number,
			   state_of(port));
	if (port->unread)
		print_line("%s/%u: %s", port->device, port->number, port->unread);

	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("status", NO_TEXT, statuses[port->status].name);
	if (style->changes && port->status == PORT_OK)
		print_double("seconds", NO_TEXT, port->seconds, 3);
	if (state_of(port))
		print_string("state", NO_TEXT, state_of(port));
	if (port->unread)
		print_string("unread", NO_TEXT, port->unread);
	if (style->by_process && port_was_read(port))
		print_bool("auto_pid", NO_TEXT, port->sets.auto_pid);
	print_close();
}

static enum counter_kind kind_of(const struct series *series)
{
	return series->info ? series->info->kind : KIND_UNKNOWN;
}

static bool fell(const struct series *series)
{
	return series->compared && series->value < series->previous && !is_level(series);
}

/* Such a counter says nothing of what happens now. */
static bool is_stuck(const struct series *series)
{
	return series->info && series->info->limit && series->value == series->info->limit;
}

static bool rose(const struct series *series, const struct report_style *style)
{
	if (style->changes && !(is_level(series) && kind_of(series) != KIND_ACTIVITY))
		return series->compared && series->value > series->previous;
	return series->value;
}

static bool has_change(const struct series *series)
{
	return series->compared && !fell(series) && !is_level(series) &&
	       !(is_stuck(series) && series->value == series->previous);
}

static bool is_shown(const struct series *series, const struct report_style *style)
{
	return style->all || rose(series, style) || is_stuck(series) ||
	       (series->compared && series->value != series->previous);
}

static const char *cause_of(const struct counter_port *port, const struct series *series,
			    const struct report_style *style)
{
	const struct counter_info *info = series->info;
	const struct series *other;

	other = info->unless ? port_find_series(port, info->unless, series->scope) : NULL;
	return other && !rose(other, style) && !fell(other) ? info->otherwise : info->cause;
}

/* One error in a long interval must not read as 0.0. */
static void print_cells(struct report *report, const struct counter_port *port,
			const struct series *series)
{
	char *label = label_of(port, series), *amount, *rate = NULL;
	u64 change = series->value - series->previous;

	if (is_level(series)) {
		amount = xasprintf("now %llu", series->value);
	} else if (!report->style->changes) {
		amount = xasprintf("%llu", series->value);
	} else if (has_change(series)) {
		double speed = change / port->seconds;

		amount = xasprintf("%llu", change);
		if (isfinite(speed))
			rate = xasprintf("%.*f", speed > 0 && speed < 0.1 ? 6 : 1, speed);
	} else {
		amount = xstrdup(fell(series) ? "reset" : "-");
	}
	if (report->heading)
		print_heading(report, label);
	table_row(&report->table, (const char *[]){ report->heading ? "" : label,
		  kind_name(kind_of(series)), series->name, amount, rate ?: "-" });
	free(label);
	free(amount);
	free(rate);
}

static void print_change(const struct counter_port *port, const struct series *series)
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

static void print_scope(struct scope scope, const struct counter_set *set)
{
	if (set && set->pid == NONE)
		print_null(scope_key(scope), NO_TEXT);
	else if (scope.type != SCOPE_PORT)
		print_uint(scope_key(scope), NO_TEXT, scope.number);
	if (*scope.member)
		print_string("member", NO_TEXT, scope.member);
	if (set) {
		print_string("command", NO_TEXT, set->command);
		print_uint("set", NO_TEXT, set->id);
		print_uint("queue_pairs", NO_TEXT, set->qps.count);
	}
}

static void print_row(struct report *report, const struct counter_port *port,
		      const struct series *series)
{
	report->rows++;
	print_cells(report, port, series);
	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_scope(series->scope, report->set);
	print_string("kind", NO_TEXT, kind_name(kind_of(series)));
	print_string("name", NO_TEXT, series->name);
	print_uint("value", NO_TEXT, series->value);
	if (series->source != SOURCE_RDMA)
		print_string("source", NO_TEXT, series->source == SOURCE_DEVICE ? "device" :
			     port->identity.layer == LAYER_ETHERNET ? "ethtool" : "port");
	if (is_level(series))
		print_bool("level", NO_TEXT, true);
	if (report->style->changes)
		print_change(port, series);
	if (series->info && rose(series, report->style))
		print_string("cause", "    %s\n", cause_of(port, series, report->style));
	if (is_stuck(series))
		print_bool("saturated", "    It is at its maximum, and counts no more.\n", true);
	print_close();
}

static bool is_row(const struct report *report, const struct series *series,
		   enum counter_kind kind)
{
	return (!report->set || !scope_order(series->scope, scope_of_set(report->set))) &&
	       kind_of(series) == kind && is_shown(series, report->style);
}

static void print_rows(struct report *report, const struct counter_port *port,
		       enum counter_kind kind)
{
	for (size_t i = 0; port_was_read(port) && i < port->nr_series; i++)
		if (is_row(report, &port->series[i], kind))
			print_row(report, port, &port->series[i]);
}

static bool is_worst(const struct report *report, const struct counter_port *port,
		     enum counter_kind kind)
{
	for (enum counter_kind worst = KIND_ERROR; worst <= kind; worst++)
		for (size_t i = 0; i < port->nr_series; i++)
			if (is_row(report, &port->series[i], worst))
				return worst == kind;
	return false;
}

static void print_owner(const struct counter_set *set)
{
	char *owner = set->pid == NONE ? xstrdup("Several or unknown processes") :
					 xasprintf("%s (pid %llu)", set->command ?: "?", set->pid);

	print_line("%s: set %llu, with %zu QP%s", owner, set->id, set->qps.count,
		   plural(set->qps.count));
	free(owner);
}

/* A table for each set whose worst row is of that @kind */
static void print_sets(struct report *report, const struct counter_port *port,
		       enum counter_kind kind)
{
	for_each(set, &port->sets) {
		report->set = set;
		if (!port_was_read(port) || !is_worst(report, port, kind))
			continue;
		if (report->rows)
			print_newline();
		print_owner(set);
		report->table.rows = 0;
		for (enum counter_kind each = kind; each <= KIND_UNKNOWN; each++)
			print_rows(report, port, each);
	}
}

static void print_how_to_bind(const struct sample *sample)
{
	const struct counter_port *off = NULL;

	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct counter_port *port = &sample->ports[i];

		if (!port_was_read(port) || port->sets.count)
			continue;
		print_line("%s/%u has no counter sets%s", port->device, port->number,
			   port->sets.auto_pid ? " yet: only new QPs get one" : "");
		if (!port->sets.auto_pid && !off)
			off = port;
	}
	if (!off)
		return;
	print_line("On mlx5 and ionic, root can give a set to each job that starts from now on:");
	print_line("    rdma statistic qp set link %s/%u auto pid on", off->device, off->number);
	print_line("Each set makes every read of the port more expensive, and UCX's errors may then go");
	print_line("uncounted. 'auto off' ends it.");
}

/* "Nothing moved" is never said of a port that was not looked at. */
static void print_empty(const struct sample *sample, const struct report_style *style)
{
	size_t count = 0;

	for (size_t i = 0; i < sample->nr_ports; i++)
		count += sample->ports[i].status == PORT_OK &&
			 (!style->by_process || sample->ports[i].sets.count);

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
	typeof(print_rows) *print_kind = style->by_process ? print_sets : print_rows;
	struct report report = { style, { columns, style->changes ? COLUMNS : RATE } };

	open_object(NULL, NULL);
	print_time("time", !style->changes ? NO_TEXT : style->first ? "%s\n" : "\n%s\n");

	open_array("ports", NO_TEXT);
	for (size_t i = 0; i < sample->nr_ports; i++) {
		print_port(&sample->ports[i], style);
		measure(columns, &sample->ports[i]);
	}
	print_close();
	fit_screen(&report);
	if (style->by_process && style->first)
		print_how_to_bind(sample);

	open_array("counters", NO_TEXT);
	for (enum counter_kind kind = KIND_ERROR; kind <= KIND_UNKNOWN; kind++)
		for (size_t i = 0; i < sample->nr_ports; i++)
			print_kind(&report, &sample->ports[i], kind);
	print_close();

	if (!report.rows)
		print_empty(sample, style);
	print_close();
	free(report.heading);
}
