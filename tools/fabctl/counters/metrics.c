// SPDX-License-Identifier: GPL-2.0
/*
 * A sample in Prometheus's text format. One bad line makes node_exporter drop
 * the whole file, so no name that a driver or a user chose may cause one.
 */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "counters/metrics.h"
#include "lib/complain.h"
#include "lib/text.h"

#define READ_SUCCESS METRIC_PREFIX "read_success"

struct line {
	char *metric;
	const struct port *port;
	const struct series *series;
};

/* A priority is a label: rx_prio3_pause is rx_prio_pause. */
static bool is_priority(const struct series *series, const u8 *c)
{
	return series->scope.type == SCOPE_PRIORITY && *c == '0' + series->scope.number;
}

/* In snake case, as promtool demands: irdma's ip4InDiscards is ip4_in_discards. */
static char *metric_name(const struct series *series)
{
	const char *counter = (series->info ? series->info->metric : NULL) ?: series->name;
	char *name = xcalloc(sizeof(METRIC_PREFIX METRIC_SUFFIX) + 2 * strlen(counter), 1);
	char *end = stpcpy(name, METRIC_PREFIX);
	u8 last = 0;

	for (const u8 *c = (const u8 *)counter; *c; last = *c++) {
		if (is_priority(series, c))
			continue;
		if (isupper(*c) && (islower(last) || isdigit(last)))
			*end++ = '_';
		*end++ = isalnum(*c) ? tolower(*c) : '_';
	}
	if (!is_level(series))
		memcpy(end, METRIC_SUFFIX, sizeof(METRIC_SUFFIX));
	return name;
}

static void put_sample(FILE *stream, const char *metric, const struct port *port,
		       struct scope scope, u64 value)
{
	char *device = text_escaped(port->device, strlen(port->device));

	fprintf(stream, "%s{device=\"", metric);
	for (const char *c = device; *c; c++) {
		if (*c == '"' || *c == '\\')
			putc('\\', stream);
		putc(*c, stream);
	}
	fprintf(stream, "\",port=\"%u\"", port->number);
	if (scope.type != SCOPE_PORT)
		fprintf(stream, ",%s=\"%u\"", scope_key(scope), scope.number);
	fprintf(stream, "} %llu\n", value);
	free(device);
}

/* A metric has one HELP, also where several drivers use its name. */
static void put_help(FILE *stream, const struct line *first, const struct line *end)
{
	const struct series *known = NULL;
	bool shared = false;

	for (const struct line *line = first; line < end; line++) {
		if (line->series->info && !known)
			known = line->series;
		shared |= line->series->info != first->series->info;
	}

	fprintf(stream, "# HELP %s ", first->metric);
	if (known && shared)
		fprintf(stream, "On %s only: ", known->info->group->driver);
	if (known)
		fprintf(stream, "%s%s%s\n", known->info->meaning,
			is_vport(known->name) ? " " VPORT_MEANING : "",
			known->info->group->inferred ? " Partly inferred." : "");
	else
		fputs("A hardware counter that fabctl has no description of.\n", stream);
}

static void put_metric(FILE *stream, const struct line *first, const struct line *end)
{
	put_help(stream, first, end);
	fprintf(stream, "# TYPE %s %s\n", first->metric,
		is_level(first->series) ? "gauge" : "counter");
	for (const struct line *line = first; line < end; line++) {
		const struct port *port = line->port;

		if (line > first && line[-1].port == port &&
		    !scope_order(line[-1].series->scope, line->series->scope))
			complain("%s/%u: '%s' is left out, because '%s' is %s already",
				 port->device, port->number, line->series->name,
				 line[-1].series->name, line->metric);
		else
			put_sample(stream, line->metric, port, line->series->scope,
				   line->series->value);
	}
}

static int line_order(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	return strcmp(a->metric, b->metric) ?: ORDER((size_t)a->port, (size_t)b->port) ?:
	       scope_order(a->series->scope, b->series->scope) ?:
	       ORDER((size_t)a->series, (size_t)b->series);
}

static struct line *sorted_lines(const struct sample *sample, size_t *count)
{
	struct line *all, *next;

	*count = 0;
	for (size_t i = 0; i < sample->nr_ports; i++)
		*count += sample->ports[i].nr_series;
	all = xcalloc(*count, sizeof(*all));

	next = all;
	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct port *port = &sample->ports[i];

		for (size_t j = 0; j < port->nr_series; j++)
			*next++ = (struct line){ metric_name(&port->series[j]), port,
						 &port->series[j] };
	}
	qsort(all, *count, sizeof(*all), line_order);
	return all;
}

static bool has_result(const struct sample *sample)
{
	for (size_t i = 0; i < sample->nr_ports; i++)
		if (sample->ports[i].status != PORT_NO_COUNTERS)
			return true;
	return sample->unlisted;
}

static void put_read_success(FILE *stream, const struct sample *sample)
{
	if (has_result(sample))
		fprintf(stream, "# HELP %s %s\n# TYPE %s gauge\n", READ_SUCCESS,
			"Whether the port's counters could be read.", READ_SUCCESS);
	if (sample->unlisted)
		fputs(READ_SUCCESS "{device=\"unknown\",port=\"unknown\"} 0\n", stream);
	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct port *port = &sample->ports[i];

		if (port->status != PORT_NO_COUNTERS)
			put_sample(stream, READ_SUCCESS, port, (struct scope){},
				   port_was_read(port));
	}
}

void metrics_write(FILE *stream, const struct sample *sample)
{
	size_t count, first, end;
	struct line *all = sorted_lines(sample, &count);

	put_read_success(stream, sample);
	for (first = 0; first < count; first = end) {
		end = first + 1;
		while (end < count && strcmp(all[end].metric, all[first].metric) == 0)
			end++;
		put_metric(stream, all + first, all + end);
	}

	while (count)
		free(all[--count].metric);
	free(all);
}
