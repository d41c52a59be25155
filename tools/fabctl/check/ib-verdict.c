// SPDX-License-Identifier: GPL-2.0
/* Judging a tour: each node's result, and what "verified" would not cover. */

#include <stdlib.h>

#include "check/ib-verdict.h"

enum ib_result ib_result_of(const struct ib_tour *tour, size_t index)
{
	const struct ib_node *node = &tour->fabric->nodes.items[index];
	const struct ib_visit *visit = &tour->visits[index];

	if (node->passed_over)
		return IB_PASSED_OVER;
	if (node->cause)
		return IB_FAILED;
	if (ib_differing(ib_wanted(tour, index), &visit->found, node->is_switch) ||
	    visit->override_count)
		return IB_DRIFT;
	return visit->written ? IB_WRITTEN : IB_IN_ORDER;
}

/* How many switches or adapters were read, and pass the @test if there is one */
static size_t count_nodes(const struct ib_tour *tour, bool is_switch,
			  bool (*test)(const struct ib_tour *tour, size_t index, const void *data),
			  const void *data)
{
	const struct ib_nodes *nodes = &tour->fabric->nodes;
	size_t count = 0;

	for (size_t i = 0; i < nodes->count; i++)
		count += ib_node_is_open(&nodes->items[i]) && nodes->items[i].is_switch == is_switch &&
			 (!test || test(tour, i, data));
	return count;
}

static bool holds_value(const struct ib_tour *tour, size_t index, const void *place)
{
	return !ib_is_zero(*(const struct ib_place *)place, tour->visits[index].found.setting);
}

static void note_unselected(struct ib_verdict *verdict, const struct ib_tour *tour, bool is_switch)
{
	const struct ib_config *config = tour->plan.config;
	const u8 *wanted = (is_switch ? &config->switches : &config->adapters)->setting;
	struct ib_place place = {};
	char *names = NULL;
	u32 sls = 0;

	while (ib_next_place(&place, is_switch)) {
		if (place.field->selector == IB_NEVER || ib_selected(place, wanted) ||
		    sls >> place.sl & 1 || !count_nodes(tour, is_switch, holds_value, &place))
			continue;
		if (is_switch) {
			append(&names, "%s%s", names ? ", " : "", place.field->name);
		} else {
			append(&names, "%sSL %u", names ? ", " : "", place.sl);
			sls |= 1U << place.sl;
		}
	}
	if (names)
		strings_add(&verdict->not_covered,
			    xasprintf("what %s still hold in %s, which the control map leaves out",
				      is_switch ? "switches" : "adapters", names));
	free(names);
}

static bool hides_ports(const struct ib_tour *tour, size_t index, const void *unused)
{
	return tour->visits[index].ports_unread;
}

/* A mask of all 36 or 40 ports was meant for a whole switch of an earlier generation. */
static bool outgrows_mask(const struct ib_tour *tour, size_t index, const void *data)
{
	const struct ib_node *node = &tour->fabric->nodes.items[index];
	unsigned int last = *(const unsigned int *)data;

	return node->last_adapter_port > last || ((last == 36 || last == 40) && node->ports > last + 1);
}

static void note_switches(struct ib_verdict *verdict, const struct ib_tour *tour)
{
	unsigned int last = ib_last_victim_port(tour->plan.config->switches.setting);
	size_t larger = last ? count_nodes(tour, true, outgrows_mask, &last) : 0;
	size_t hiding = count_nodes(tour, true, hides_ports, NULL);

	if (larger)
		strings_add(&verdict->not_covered,
			    xasprintf("the ports above %u of %zu switch%s, where victim_mask ends",
				      last, larger, larger == 1 ? "" : "es"));
	if (hiding)
		strings_add(&verdict->not_covered,
			    xasprintf("the settings of single ports, which %zu switch%s not tell",
				      hiding, hiding == 1 ? " does" : "es do"));
}

static const char *why_off(const struct ib_tour *tour, bool matches)
{
	const char *off = ib_config_off(tour->plan.config);

	if (off || !matches)
		return off;
	if (!count_nodes(tour, true, NULL, NULL))
		return "no switch was read, and only a switch marks packets";
	if (!count_nodes(tour, false, NULL, NULL))
		return "no adapter was read, and only an adapter slows down";
	return NULL;
}

struct ib_verdict ib_judge(const struct ib_tour *tour)
{
	struct ib_verdict verdict = {};

	for (size_t i = 0; i < tour->fabric->nodes.count; i++)
		verdict.counts[ib_result_of(tour, i)]++;
	verdict.matches = !verdict.counts[IB_DRIFT] && !verdict.counts[IB_FAILED];
	verdict.off = why_off(tour, verdict.matches);
	note_unselected(&verdict, tour, true);
	note_unselected(&verdict, tour, false);
	note_switches(&verdict, tour);
	return verdict;
}
