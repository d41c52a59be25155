// SPDX-License-Identifier: GPL-2.0
/* The doctor's report: a line for each port, the findings, and what lay outside its sight. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "doctor/report-finding.h"
#include "doctor/report.h"
#include "lib/print.h"
#include "lib/text.h"

#define MAX_NAMED	3	/* ports, in a line that sums several up */
#define MAX_EARLIER	6
#define MAX_IN_FULL	2	/* findings of one rule */

/* What is worth knowing although it is over */
#define SIGNALS_OF_HISTORY \
	(SIG(EXHAUSTED) | SIG(RNR_EXHAUSTED) | SIG(FLAPS) | SIG(DAMAGED) | SIG(LINK_FAULTS) | \
	 SIG(STORMS) | SIG(BUS_FATAL) | SIGNALS_OF_FIRMWARE)

enum {
	CELL_PORT,
	CELL_NETDEV,
	CELL_STATE,
	CELL_RATE,
	CELL_SENT,
	CELL_RECEIVED,
	CELL_PAUSED,
	CELLS
};

static const char * const verdict_names[] = { "healthy", "faulty", "unknown" };

/* Something that several ports have in common */
struct shared {
	const char *key;
	char *text;
	struct strings ports;
	u64 sum;
	enum severity severity;
};

struct shared_list {
	struct shared *items;
	size_t count;
};

static const char *state_of(const struct port *port)
{
	if (port->gone || port->hung)
		return port->gone ? "gone" : "hung";
	if (port->link.unknown)
		return "unknown";
	if (link_is_up(&port->link))
		return "up";
	return link_is_waiting(&port->link) ? link_state_names[port->link.state] : "down";
}

static double rate_of(const struct port *port)
{
	return port->rate.unknown ? NAN : port->rate.mbits / 1e3;
}

static char *cell(const struct port *port, const char *format, double value)
{
	if (!port->link.unknown && !link_is_up(&port->link))
		return xstrdup("-");
	if (value > 0 && value < 0.01)
		return xstrdup(strstr(format, "%%") ? "0%" : "<0.01");
	return isnan(value) ? xstrdup("?") : xasprintf(format, value);
}

static void cells_of(const struct port_report *report, char *cells[CELLS])
{
	const struct signal_values *values = &report->values;
	const struct port *port = report->port;

	cells[CELL_PORT] = xasprintf("%s/%llu", port->device, port->number);
	cells[CELL_NETDEV] = xstrdup(port->netdev ?: "-");
	cells[CELL_STATE] = xstrdup(state_of(port));
	cells[CELL_RATE] = cell(port, "%g", rate_of(port));
	cells[CELL_SENT] = cell(port, "%.2f", doctor_gbits(values, SIGNAL_SENT_BYTES));
	cells[CELL_RECEIVED] = cell(port, "%.2f", doctor_gbits(values, SIGNAL_RECEIVED_BYTES));
	cells[CELL_PAUSED] = port->layer != LAYER_ETHERNET ? xstrdup("-") :
			     cell(port, "%.0f%%", 100 * doctor_time_share(values, SIGNAL_PAUSED));
}

/* A host can have hundreds of virtual functions. */
static bool is_idle_function(const struct port_report *report)
{
	return report->port->is_virtual && !report->port->qps.count && !report->findings.count &&
	       !(report->values.moving & (SIG(SENT_BYTES) | SIG(RECEIVED_BYTES)));
}

static void print_table(const struct doctor_report *report)
{
	struct column columns[CELLS] = {
		{ "PORT", 4, 2 }, { "NETDEV", 6, 2 }, { "STATE", 5, 2 },
		{ "RATE", 4, 2, true }, { "Gb/s OUT", 8, 2, true }, { "Gb/s IN", 7, 2, true },
		{ "PAUSED", 6, 0, true },
	};
	char *(*rows)[CELLS] = xcalloc(report->count, sizeof(*rows));
	struct table table = { columns, CELLS };
	size_t count = 0, idle = 0;

	for_each(port, report)
		idle += is_idle_function(port);
	for_each(port, report)
		if (idle <= MAX_NAMED || !is_idle_function(port))
			cells_of(port, rows[count++]);
	for (size_t i = 0; i < count * CELLS; i++)
		column_fit(&columns[i % CELLS], rows[i / CELLS][i % CELLS]);
	for (size_t i = 0; i < count; i++) {
		table_row(&table, (const char *const *)rows[i]);
		for (int j = 0; j < CELLS; j++)
			free(rows[i][j]);
	}
	if (idle > MAX_NAMED)
		print_line("%zu idle virtual functions are not listed.", idle);
	free(rows);
}

/* What it had counted before the interval, if worth knowing; or 0. rxe starts with a flap. */
static u64 earlier(const struct port *port, enum counter_source source,
		   const struct counter *counter)
{
	const struct catalogue_name *row = signal_named(source, counter_name(counter));

	if (port->counters[source].unknown || counter->total == NONE || !row ||
	    !(BIT(row->signal) & SIGNALS_OF_HISTORY) || (row->signal == SIGNAL_FLAPS && !port->pci))
		return 0;
	return counter->total - (counter->change == NONE ? 0 : MIN(counter->change,
								   counter->total));
}

static void print_port(const struct port_report *report)
{
	const struct signal_values *values = &report->values;
	const struct port *port = report->port;

	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("netdev", NO_TEXT, port->netdev);
	print_string("verdict", NO_TEXT, verdict_names[report->verdict]);
	print_string("state", NO_TEXT, state_of(port));
	print_double("rate_gbits", NO_TEXT, rate_of(port), 1);
	print_double("sent_gbits", NO_TEXT, doctor_gbits(values, SIGNAL_SENT_BYTES), 6);
	print_double("received_gbits", NO_TEXT, doctor_gbits(values, SIGNAL_RECEIVED_BYTES), 6);
	print_double("paused_share", NO_TEXT, doctor_time_share(values, SIGNAL_PAUSED), 3);
	print_double("pausing_share", NO_TEXT, doctor_time_share(values, SIGNAL_PAUSING), 3);
	print_known("queue_pairs", NO_TEXT, qp_list_live(&port->qps));
	open_array("earlier", NO_TEXT);
	for (enum counter_source source = 0; source < SOURCES; source++) {
		for_each(counter, &port->counters[source]) {
			if (!earlier(port, source, counter))
				continue;
			open_object(NULL, NO_TEXT);
			print_string("counter", NO_TEXT, counter->name);
			print_uint("count", NO_TEXT, earlier(port, source, counter));
			print_close();
		}
	}
	print_close();
	print_unseen(report);
	print_close();
}

/* It takes the @text over. */
static struct shared *share(struct shared_list *list, const char *key, char *text,
			    const struct port *port)
{
	struct shared *shared = NULL;

	for_each(other, list)
		if (!strcmp(other->key, key) && !strcmp(other->text, text))
			shared = other;
	if (shared)
		free(text);
	else
		shared = list_add(list, key, text);
	strings_addf(&shared->ports, "%s/%llu", port->device, port->number);
	return shared;
}

static char *ports_text(const struct shared *shared)
{
	return shared->ports.count > MAX_NAMED ? xasprintf("%zu ports", shared->ports.count) :
						 text_list(&shared->ports);
}

static void shared_free(struct shared_list *list)
{
	for_each(shared, list) {
		free(shared->text);
		strings_free(&shared->ports);
	}
	free(list->items);
}

static void print_earlier(const struct doctor_report *report)
{
	struct shared_list list = {};
	char *text = NULL;

	for_each(found, report)
		for (enum counter_source source = 0; source < SOURCES; source++)
			for_each(counter, &found->port->counters[source])
				if (earlier(found->port, source, counter))
					share(&list, counter->name, xstrdup(""),
					      found->port)->sum +=
						earlier(found->port, source, counter);
	for (size_t i = 0; i < MIN(list.count, MAX_EARLIER); i++) {
		char *ports = ports_text(&list.items[i]);

		append(&text, "%s %s %llu on %s", i ? ";" : "Counted before this interval:",
		       list.items[i].key, list.items[i].sum, ports);
		free(ports);
	}
	if (text)
		append(&text, list.count > MAX_EARLIER ? "; and more." : ".");
	print_wrapped("", 2, DOCTOR_WIDTH, text ?: "");
	free(text);
	shared_free(&list);
}

/* Those of a port that have one reason make one text. */
static void share_blind_spots(struct shared_list *list, const struct port_report *report)
{
	struct strings reasons = {};

	for_each(item, &report->unchecked) {
		struct strings things = {};

		if (strings_have(&reasons, item->why))
			continue;
		strings_add(&reasons, item->why);
		for_each(other, &report->unchecked)
			if (!strcmp(other->why, item->why))
				strings_add(&things, other->what);
		share(list, item->why, text_list(&things), report->port);
		free(things.items);
	}
	free(reasons.items);
}

static void print_blind_spots(const struct doctor_report *report)
{
	struct shared_list list = {};
	char *text = NULL, *last = NULL;

	for_each(port, report)
		if (!is_idle_function(port))
			share_blind_spots(&list, port);
	for_each(shared, &list) {
		char *ports = text_list(&shared->ports), *named = ports_text(shared);

		if (!same_string(ports, last))
			append(&text, "%sNot seen on %s", text ? ". " : "", named);
		append(&text, "%s %s (%s)", same_string(ports, last) ? ";" : ":", shared->text,
		       shared->key);
		free(named);
		free(last);
		last = ports;
	}
	if (text)
		append(&text, ".");
	print_wrapped("", 2, DOCTOR_WIDTH, text ?: "");
	free(text);
	free(last);
	shared_free(&list);
}

static double seconds_of(const struct doctor_report *report)
{
	u64 span = 0;

	for_each(found, report)
		span = MAX(span, found->port->counters[SOURCE_RDMA].span);
	return span / 1e3;
}

static const struct port_report *report_of(const struct doctor_report *report,
					   const struct doctor_finding *finding)
{
	return &report->items[finding->port - report->items->port];
}

/* Eight rails would fill the screen with the same news. */
static bool is_summed_up(const struct doctor_report *report, struct doctor_finding *const *found)
{
	size_t before = 0, all = 0;

	for_each(other, &report->findings) {
		all += (*other)->rule == (*found)->rule;
		before += (*other)->rule == (*found)->rule && other < found;
	}
	return (*found)->severity == SEVERITY_NOTE || (before && all > MAX_IN_FULL);
}

static void print_summed_up(const struct doctor_report *report)
{
	struct shared_list list = {};

	for_each(found, &report->findings) {
		const struct doctor_finding *finding = *found;
		bool is_note = finding->severity == SEVERITY_NOTE;

		if (is_summed_up(report, found))
			share(&list, finding->rule->name,
			      xstrdup(is_note ? finding->message :
					"The same rule applies. Name a port to see it in full."),
			      finding->port)->severity = finding->severity;
	}
	for_each(shared, &list) {
		char *ports = ports_text(shared);
		char *text = xasprintf("%s [%s] %s%s: %s", severity_name(shared->severity),
				       shared->key,
				       shared->severity == SEVERITY_NOTE ? "" : "also ", ports,
				       shared->text);

		print_wrapped("", 2, DOCTOR_WIDTH, text);
		free(text);
		free(ports);
	}
	shared_free(&list);
}

static bool has_more_to_say(const struct doctor_report *report)
{
	bool has = report->healthy;

	for_each(port, report)
		has |= port->unchecked.count;
	for_each(found, &report->findings)
		has |= is_summed_up(report, found);
	return has;
}

void doctor_print(const struct host_sample *sample, const struct doctor_report *report)
{
	open_object(NULL, NULL);
	print_string("host", NO_TEXT, sample->host.name);
	print_string("time", NO_TEXT, sample->host.time);
	print_double("seconds", NO_TEXT, seconds_of(report), 3);
	print_bool("healthy", NO_TEXT, report->healthy);
	print_table(report);
	open_array("ports", NO_TEXT);
	for_each(port, report)
		print_port(port);
	print_close();

	open_array("findings", NO_TEXT);
	for_each(found, &report->findings) {
		if (!is_summed_up(report, found)) {
			print_newline();
			doctor_print_paragraphs(*found);
		}
		open_object(NULL, NO_TEXT);
		doctor_print_fields(*found, report_of(report, *found));
		print_close();
	}
	print_close();

	if (has_more_to_say(report))
		print_newline();
	if (report->healthy)
		print_line("Healthy: no fault showed in %.1f s.", seconds_of(report));
	print_summed_up(report);
	print_earlier(report);
	print_blind_spots(report);
	print_close();
}

static void log_beginning(const struct doctor_finding *finding, const struct port_report *report)
{
	char *text = doctor_finding_line(finding);

	open_object(NULL, NULL);
	print_time("time", "%s ");
	print_string("event", "%s ", "begin");
	print_line("%s [%s] %s/%llu: %s", severity_name(finding->severity), finding->rule->name,
		   finding->port->device, finding->port->number, text);
	doctor_print_fields(finding, report);
	print_close();
	free(text);
}

static void log_ending(const struct doctor_event *event)
{
	open_object(NULL, NULL);
	print_time("time", "%s ");
	print_string("event", "%s ", "end");
	print_string("severity", "%s ", severity_name(event->severity));
	print_string("rule", "[%s] ", event->rule->name);
	print_string("device", "%s/", event->device);
	print_uint("port", "%s: ", event->number);
	print_double("seconds", event->last > event->first ? "It was seen for %s s.\n" :
		     "It was seen once.\n", event->last - event->first, 0);
	print_close();
}

const struct doctor_event_ops doctor_log = { log_beginning, log_ending };
