// SPDX-License-Identifier: GPL-2.0
/*
 * Gauges of one interval. Only a port that has something to tell gets a series, since
 * a fabric has too many to export them all. What is unknown gets none, and never a 0.
 */

#include <stdlib.h>
#include <string.h>

#include "ib/top/report-metrics.h"
#include "lib/text.h"

#define PREFIX		"rdma_ib_"
#define BYTES_IN_GBIT	(1e9 / 8)

struct metric {
	FILE *stream;
	const char *name;
};

static struct metric begin(FILE *stream, const char *name, const char *help)
{
	fprintf(stream, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s gauge\n", name, help, name);
	return (struct metric){ stream, name };
}

static void put_total(FILE *stream, const char *name, double value, const char *help)
{
	begin(stream, name, help);
	if (!isnan(value))
		fprintf(stream, PREFIX "%s %.0f\n", name, value);
}

static void put_name(FILE *stream, const char *label, const char *name)
{
	char *safe = text_escaped(name, strlen(name));

	fprintf(stream, "%s=\"", label);
	for (const char *c = safe; *c; c++)
		fprintf(stream, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
	fputs("\",", stream);
	free(safe);
}

/* It may have one more @label, whose @word is ours. */
static void put_port(struct metric metric, const struct ib_end *end, const char *label,
		     const char *word, double value)
{
	if (isnan(value))
		return;
	fprintf(metric.stream, PREFIX "%s{", metric.name);
	put_name(metric.stream, "name", end->node->id.name);
	put_name(metric.stream, "peer", end->peer ? end->peer->node->id.name : "");
	if (label)
		put_name(metric.stream, label, word);
	fprintf(metric.stream, "guid=\"0x%016llx\",port=\"%u\"} %.0f\n", end->node->id.guid,
		end->port, value);
}

static void put_roots(FILE *stream, const struct ib_roots *roots)
{
	struct metric metric = begin(stream, "root_victims", "Ports that wait behind a root.");

	for_each(root, roots)
		put_port(metric, root->end, "kind", ib_root_kind_name(root->kind), root->victims);
	metric = begin(stream, "root_ambiguous", "Whether it is only a possible root.");
	for_each(root, roots)
		put_port(metric, root->end, NULL, NULL, !!root->doubt);
	metric = begin(stream, "root_bytes_per_second", "What a root sends.");
	for_each(root, roots)
		put_port(metric, root->end, NULL, NULL, root->load->gbps * BYTES_IN_GBIT);
}

static void put_links(FILE *stream, const struct ib_top *top)
{
	struct metric metric = begin(stream, "port_new_errors", "Errors in the interval.");

	for_each(port, &top->errors)
		for (enum ib_counter i = IB_FIRST_ERROR; i < IB_COUNTERS; i++)
			if (port->load->grown[i])
				put_port(metric, port->end, "counter", ib_counter_name(i),
					 port->load->grown[i]);
	metric = begin(stream, "link_missing_bytes_per_second",
		       "How far a link is below its rate.");
	for_each(port, &top->slow)
		put_port(metric, port->end, NULL, NULL,
			 (ib_gbps(port->shortfall.due) - ib_gbps(port->end->link.rate)) *
			 BYTES_IN_GBIT);
}

void ib_top_write_metrics(FILE *stream, const struct ib_top *top)
{
	put_total(stream, "sweep_success", !!top, "Whether the fabric could be swept.");
	if (!top)
		return;
	put_total(stream, "ports", top->ports, "Ports that have a link, and are not excluded.");
	put_total(stream, "waiting_ports", top->waiting, "Ports that wait.");
	put_total(stream, "roots", top->roots.count, "Roots of congestion, the possible ones too.");
	put_total(stream, "wait_cycles", top->cycles.count, "Cycles of waiting ports.");
	put_total(stream, "inactive_links", top->inactive.count,
		  "Links that are up, but not set up.");
	put_total(stream, "silent_nodes", top->silent.count, "Nodes that were not read whole.");
	put_total(stream, "to_hosts_bytes_per_second", top->gbps * BYTES_IN_GBIT,
		  "What the hosts received, as far as it is known.");

	begin(stream, "unknown_ports", "Ports with a counter that gave no rate.");
	for (enum ib_fate fate = IB_SATURATED; fate < IB_UNREAD; fate++)
		fprintf(stream, PREFIX "unknown_ports{cause=\"%s\"} %zu\n", ib_fate_name(fate),
			top->unknown[fate].count);
	fprintf(stream, PREFIX "unknown_ports{cause=\"excluded\"} %zu\n", top->excluded);
	put_roots(stream, &top->roots);
	put_links(stream, top);
}
