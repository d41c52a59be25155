// SPDX-License-Identifier: GPL-2.0
/* A sample in Prometheus's text format: a metric for each name of a counter. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue/metrics.h"
#include "counters/report-metrics.h"
#include "counters/report-port-metrics.h"
#include "lib/complain.h"

struct line {
	char *metric;
	const struct counter_port *port;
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

static void put_line(struct prometheus *writer, const struct line *line)
{
	struct scope scope = line->series->scope;

	metric_label_port(writer, line->port->device, line->port->number);
	if (scope.type != SCOPE_PORT)
		prometheus_label_number(writer, scope_key(scope), scope.number);
	if (*scope.member)
		prometheus_label(writer, "member", scope.member);
	prometheus_value(writer, line->series->value);
}

/* A metric has one HELP, also where several drivers use its name. */
static char *help_text(const struct line *first, const struct line *end)
{
	const struct series *known = NULL;
	bool shared = false;
	char *help = NULL;

	for (const struct line *line = first; line < end; line++) {
		if (line->series->info && !known)
			known = line->series;
		shared |= line->series->info != first->series->info;
	}

	if (known && shared)
		append(&help, "On %s only: ", known->info->group->driver);
	if (known)
		append(&help, "%s%s%s", known->info->meaning,
		       is_vport(known->name) ? " " VPORT_MEANING : "",
		       known->info->group->inferred ? " Partly inferred." : "");
	return help ?: xstrdup("A hardware counter that fabctl has no description of.");
}

static void put_metric(FILE *stream, const struct line *first, const struct line *end)
{
	__autofree char *help = help_text(first, end);
	struct prometheus writer = { stream, first->metric, help };

	for (const struct line *line = first; line < end; line++) {
		const struct counter_port *port = line->port;

		if (line > first && line[-1].port == port &&
		    !scope_order(line[-1].series->scope, line->series->scope))
			complain("%s/%u: '%s' is left out, because '%s' is %s already",
				 port->device, port->number, line->series->name,
				 line[-1].series->name, line->metric);
		else
			put_line(&writer, line);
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
		const struct counter_port *port = &sample->ports[i];

		for (size_t j = 0; j < port->nr_series; j++)
			*next++ = (struct line){ metric_name(&port->series[j]), port,
						 &port->series[j] };
	}
	qsort(all, *count, sizeof(*all), line_order);
	return all;
}

void metrics_write(FILE *stream, const struct sample *sample)
{
	size_t count, first, end;
	struct line *all = sorted_lines(sample, &count);

	port_metrics_write(stream, sample);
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
