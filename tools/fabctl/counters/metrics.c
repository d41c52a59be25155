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

struct series {
	char *metric;
	const struct port *port;
	const struct counter *counter;
};

/* In snake case, as promtool demands: irdma's ip4InDiscards is ip4_in_discards. */
static char *metric_name(const char *counter)
{
	char *name = xcalloc(sizeof(METRIC_PREFIX METRIC_SUFFIX) + 2 * strlen(counter), 1);
	char *end = stpcpy(name, METRIC_PREFIX);
	u8 last = 0;

	for (const u8 *c = (const u8 *)counter; *c; last = *c++) {
		if (isupper(*c) && (islower(last) || isdigit(last)))
			*end++ = '_';
		*end++ = isalnum(*c) ? tolower(*c) : '_';
	}
	memcpy(end, METRIC_SUFFIX, sizeof(METRIC_SUFFIX));
	return name;
}

static void put_sample(FILE *stream, const char *metric, const struct port *port, u64 value)
{
	char *device = text_escaped(port->device, strlen(port->device));

	fprintf(stream, "%s{device=\"", metric);
	for (const char *c = device; *c; c++) {
		if (*c == '"' || *c == '\\')
			putc('\\', stream);
		putc(*c, stream);
	}
	fprintf(stream, "\",port=\"%u\"} %llu\n", port->number, value);
	free(device);
}

/* A metric has one HELP, also where several drivers use its name. */
static void put_help(FILE *stream, const struct series *first, const struct series *end)
{
	const struct counter *known = NULL;
	bool shared = false;

	for (const struct series *series = first; series < end; series++) {
		if (series->counter->info)
			known = series->counter;
		else
			shared = true;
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

static void put_metric(FILE *stream, const struct series *first, const struct series *end)
{
	put_help(stream, first, end);
	fprintf(stream, "# TYPE %s counter\n", first->metric);
	for (const struct series *series = first; series < end; series++) {
		const struct port *port = series->port;

		if (series > first && series[-1].port == port)
			complain("%s/%u: '%s' is left out, because '%s' is %s already",
				 port->device, port->number, series->counter->name,
				 series[-1].counter->name, series->metric);
		else
			put_sample(stream, series->metric, port, series->counter->value);
	}
}

static int series_order(const void *left, const void *right)
{
	const struct series *a = left, *b = right;
	int order = strcmp(a->metric, b->metric);

	if (order)
		return order;
	if (a->port != b->port)
		return a->port < b->port ? -1 : 1;
	return a->counter < b->counter ? -1 : a->counter > b->counter;
}

static struct series *sorted_series(const struct sample *sample, size_t *count)
{
	struct series *all, *next;

	*count = 0;
	for (size_t i = 0; i < sample->nr_ports; i++)
		*count += sample->ports[i].nr_counters;
	all = xcalloc(*count, sizeof(*all));

	next = all;
	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct port *port = &sample->ports[i];

		for (size_t j = 0; j < port->nr_counters; j++)
			*next++ = (struct series){ metric_name(port->counters[j].name), port,
						   &port->counters[j] };
	}
	qsort(all, *count, sizeof(*all), series_order);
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
			put_sample(stream, READ_SUCCESS, port, port_was_read(port));
	}
}

void metrics_write(FILE *stream, const struct sample *sample)
{
	size_t count, first, end;
	struct series *all = sorted_series(sample, &count);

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
