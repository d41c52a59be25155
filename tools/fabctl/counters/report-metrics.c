// SPDX-License-Identifier: GPL-2.0
/* A sample in Prometheus's text format. What is unknown has no line. */

#include <ctype.h>
#include <string.h>

#include "catalogue/metrics.h"
#include "counters/counters.h"
#include "lib/complain.h"

#define BYTES_PER_MBIT	(1000000 / 8)

struct line {
	char *metric;
	const struct counter_row *row;
};

/* Returns NONE if the port has no such line. */
static u64 port_value(enum metric_id id, const struct port *port)
{
	__autofree char *unread = port_unread(port);
	bool known = port_has_link(port) && !port->link.unknown;
	enum port_status status = port_status(port, false);

	switch (id) {
	case METRIC_READ_SUCCESS:
		return status == PORT_NO_COUNTERS ? NONE : status == PORT_OK;
	case METRIC_LINK_READ_SUCCESS:
		/* The last step has the cause if the worker stopped at any step before it. */
		known &= !cause_is_no_answer(port->counters[SOURCE_KERNEL].cause);
		return port_has_link(port) || unread ? known && !unread : NONE;
	case METRIC_INFO:
		return status == PORT_GONE ? NONE : 1;
	case METRIC_UP:
		return known ? link_is_up(&port->link) : NONE;
	case METRIC_STATE:
		return known ? port->link.state : NONE;
	case METRIC_PHYSICAL_STATE:
		return known ? port->link.physical : NONE;
	case METRIC_RATE:
		return known && port->rate.mbits && !port->rate.unknown ?
		       port->rate.mbits * BYTES_PER_MBIT : NONE;
	default:
		return NONE;
	}
}

static void put_identity(struct prometheus *writer, const struct port *port)
{
	bool is_auxiliary = port->is_auxiliary || port->manages_nvswitch;

	prometheus_label(writer, "netdev", port->netdev);
	prometheus_label(writer, "pci", port->pci);
	prometheus_label(writer, "driver", port->driver);
	prometheus_label(writer, "firmware", port->firmware);
	prometheus_label(writer, "link_layer", link_layer_names[port->layer]);
	prometheus_label(writer, "function",
			 is_auxiliary ? "auxiliary" : port->is_virtual ? "virtual" : "physical");
}

static void put_carrier_downs(struct prometheus *writer, const struct port *port)
{
	for_each(counter, &port->counters[SOURCE_KERNEL]) {
		const struct catalogue_name *entry = signal_named(SOURCE_KERNEL,
								  counter_name(counter));

		if (!entry || entry->signal != SIGNAL_CARRIER_LOST)
			continue;
		metric_label_port(writer, port->device, port->number);
		if (counter_member(port, counter))
			prometheus_label(writer, "member", counter_member(port, counter));
		prometheus_value(writer, counter->total);
	}
}

static void put_port_metric(FILE *stream, enum metric_id id, const struct ports *ports)
{
	struct prometheus writer = metric_writer(stream, id);

	if (id == METRIC_READ_SUCCESS && ports->unknown) {
		prometheus_label(&writer, "device", "unknown");
		prometheus_label(&writer, "port", "unknown");
		prometheus_value(&writer, 0);
	}
	for_each(port, ports) {
		u64 value = port_value(id, port);

		if (id == METRIC_CARRIER_DOWNS)
			put_carrier_downs(&writer, port);
		if (value == NONE)
			continue;
		metric_label_port(&writer, port->device, port->number);
		if (id == METRIC_INFO)
			put_identity(&writer, port);
		prometheus_value(&writer, value);
	}
}

/*
 * promtool demands snake case, so irdma's ip4InDiscards becomes ip4_in_discards. A priority is
 * a label, so rx_prio3_pause becomes rx_prio_pause.
 */
static char *metric_name(const struct counter_row *row)
{
	const char *counter = (row->info ? row->info->metric : NULL) ?: row->name;
	char *name = xcalloc(sizeof(METRIC_PREFIX METRIC_SUFFIX) + 2 * strlen(counter), 1);
	char *end = stpcpy(name, METRIC_PREFIX);
	u8 last = 0;

	for (const u8 *c = (const u8 *)counter; *c; last = *c++) {
		if (row->priority >= 0 && *c == '0' + row->priority)
			continue;
		if (isupper(*c) && (islower(last) || isdigit(last)))
			*end++ = '_';
		*end++ = isalnum(*c) ? tolower(*c) : '_';
	}
	if (!row_is_level(row))
		memcpy(end, METRIC_SUFFIX, sizeof(METRIC_SUFFIX));
	return name;
}

/* A metric has one HELP, also where several drivers use its name. */
static char *help_text(const struct line *first, const struct line *end)
{
	const struct counter_row *known = NULL;
	bool shared = false;
	char *help = NULL;

	for (const struct line *line = first; line < end; line++) {
		if (line->row->info && !known)
			known = line->row;
		shared |= line->row->info != first->row->info;
	}
	if (known && shared)
		append(&help, "On %s only: ", known->info->group->driver);
	if (known)
		append(&help, "%s%s%s", known->info->meaning,
		       is_vport(known->name) ? " " VPORT_MEANING : "",
		       known->info->group->inferred ? " Partly inferred." : "");
	return help ?: xstrdup("A hardware counter that fabctl has no description of.");
}

static void put_counter_metric(FILE *stream, const struct line *first, const struct line *end)
{
	__autofree char *help = help_text(first, end);
	struct prometheus writer = { stream, first->metric, help };

	for (const struct line *line = first; line < end; line++) {
		const struct counter_row *row = line->row;
		const struct counter_row *last = line > first ? line[-1].row : NULL;

		if (last && last->port == row->port && !counter_scope_order(last, row)) {
			complain("%s/%llu: '%s' is left out, because '%s' is %s already",
				 row->port->device, row->port->number, row->name, last->name,
				 line->metric);
			continue;
		}
		metric_label_port(&writer, row->port->device, row->port->number);
		if (row->priority >= 0)
			prometheus_label_number(&writer, "priority", row->priority);
		if (row->member)
			prometheus_label(&writer, "member", row->member);
		prometheus_value(&writer, row->counter->total);
	}
}

static int line_order(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	return strcmp(a->metric, b->metric) ?: ORDER((size_t)a->row->port, (size_t)b->row->port) ?:
	       counter_scope_order(a->row, b->row) ?: ORDER((size_t)a->row, (size_t)b->row);
}

void counters_write_metrics(FILE *stream, const struct ports *ports)
{
	struct counter_rows rows = counter_rows(ports);
	__autofree struct line *lines = xcalloc(rows.count, sizeof(*lines));
	struct line *end = lines + rows.count;

	for (enum metric_id id = 0; id < METRICS; id++)
		put_port_metric(stream, id, ports);

	for (size_t i = 0; i < rows.count; i++)
		lines[i] = (struct line){ metric_name(&rows.items[i]), &rows.items[i] };
	qsort(lines, rows.count, sizeof(*lines), line_order);
	for (struct line *first = lines, *next = lines; first < end; first = next) {
		while (next < end && !strcmp(next->metric, first->metric))
			next++;
		put_counter_metric(stream, first, next);
	}
	while (end > lines)
		free((--end)->metric);
	free(rows.items);
}
