// SPDX-License-Identifier: GPL-2.0
/* Classifying the ports of one interval into the lists that "ib top" prints. */

#include <sys/param.h>

#include "ib/top/rules.h"

const char *const ib_status_names[IB_STATUSES] = {
	[IB_COUNTED] = "counted",
	[IB_SATURATED] = "saturated",
	[IB_CLEARED] = "cleared",
	[IB_UNSUPPORTED] = "unsupported",
	[IB_IMPOSSIBLE] = "impossible",
	[IB_UNREAD] = "unread",
};

static double sum_from(const u64 *counters, enum ib_counter first)
{
	double sum = 0;

	for (enum ib_counter i = first; i < IB_COUNTERS; i++)
		sum += counters[i];
	return sum;
}

static double errors_of(const struct ib_load *load)
{
	return sum_from(load->delta, IB_FIRST_ERROR);
}

static int larger_first(double a, double b)
{
	return (a < b) - (a > b);
}

static int by_errors(const void *left, const void *right)
{
	const struct ib_top_port *a = left, *b = right;

	return larger_first(errors_of(a->load), errors_of(b->load)) ?:
	       ORDER((size_t)a->end, (size_t)b->end);
}

static int by_error_totals(const void *left, const void *right)
{
	const struct ib_top_port *a = left, *b = right;

	return larger_first(sum_from(a->load->total, IB_FIRST_LINK_ERROR),
			    sum_from(b->load->total, IB_FIRST_LINK_ERROR)) ?:
	       ORDER(b->load->total[IB_DISCARDS], a->load->total[IB_DISCARDS]) ?:
	       ORDER((size_t)a->end, (size_t)b->end);
}

static int by_use(const void *left, const void *right)
{
	const struct ib_top_port *a = left, *b = right;

	return larger_first(a->load->use, b->load->use) ?: ORDER((size_t)a->end, (size_t)b->end);
}

static bool has_saturated_errors(const struct ib_load *load)
{
	return memchr(load->status + IB_FIRST_ERROR, IB_SATURATED, IB_COUNTERS - IB_FIRST_ERROR);
}

/* Hundreds of adapters may have a saturated PortXmitWait, which must not hide a bad cable. */
static int by_importance(const void *left, const void *right)
{
	const struct ib_top_port *a = left, *b = right;

	return ORDER(has_saturated_errors(b->load), has_saturated_errors(a->load)) ?:
	       ORDER(b->end->node->is_switch, a->end->node->is_switch) ?:
	       ORDER((size_t)a->end, (size_t)b->end);
}

/* Each link is listed once, from its switch end if it has one. */
static bool represents_link(const struct ib_end *end)
{
	if (!end->peer)
		return true;
	return end->node->is_switch == end->peer->node->is_switch ? end < end->peer :
								    end->node->is_switch;
}

static void judge_link(struct ib_top *top, const struct ib_end *end, const struct ib_load *load)
{
	struct ib_shortfall shortfall = ib_shortfall(end);

	if (shortfall.expected.lanes)
		list_add(&top->slow, end, load, shortfall);
	if (!end->link.active)
		list_add(&top->inactive, end, load);
}

static void judge_port(struct ib_top *top, const struct ib_end *end, const struct ib_load *load)
{
	if (errors_of(load) > 0)
		list_add(&top->errors, end, load);
	if (sum_from(load->total, IB_FIRST_ERROR) > 0)
		list_add(&top->error_totals, end, load);
	if (!load->has_error_totals && (!end->node->skip || ib_node_is_excluded(end->node)))
		list_add(&top->errors_unread, end, load);
	if (load->use >= IB_BUSY_FROM)
		list_add(&top->busiest, end, load);
	for (enum ib_counter_status status = IB_SATURATED; status < IB_UNREAD; status++)
		if (memchr(load->status, status, IB_COUNTERS))
			list_add(&top->unknown[status], end, load);
	if (load->delta[IB_WAIT] && !load->tick_known)
		top->tick_assumed = true;
	if (end->peer && !ib_leads_to_switch(end) && !isnan(load->gbps))
		top->gbps = load->gbps + (isnan(top->gbps) ? 0 : top->gbps);
}

static const char *why_silent(const struct ib_top *top, const struct ib_node *node,
			      const struct ib_perf_agent *agent)
{
	if (node->cause || agent->cause)
		return node->cause ?: agent->cause;
	for_each(end, &node->ends)
		if (memchr(top->loads[end - top->nodes->ends.items].status, IB_UNREAD, IB_COUNTERS))
			return "did not answer at the start of the interval";
	return NULL;
}

struct ib_top ib_top_judge(const struct ib_perf *perf, u64 tick)
{
	const struct ib_nodes *nodes = perf->nodes;
	struct ib_top top = { nodes, ib_loads(perf, tick), .gbps = NAN };
	struct ib_waits waits;

	ib_waits_start(&waits, nodes, top.loads);
	top.roots = ib_find_roots(&waits);
	top.cycles = ib_find_cycles(&waits);
	for_each(end, &nodes->ends) {
		top.ports += !ib_node_is_excluded(end->node);
		top.excluded += ib_node_is_excluded(end->node);
		top.waiting += ib_flow_of(&waits, end) == IB_WAITS;
		judge_port(&top, end, ib_load_of(&waits, end));
		if (represents_link(end))
			judge_link(&top, end, ib_load_of(&waits, end));
	}
	ib_waits_free(&waits);

	for_each(node, nodes) {
		const char *cause = why_silent(&top, node, &perf->agents[node - nodes->items]);

		if (cause && !node->skip)
			list_add(&top.silent, node, cause);
	}
	list_sort(&top.errors, by_errors);
	list_sort(&top.error_totals, by_error_totals);
	list_sort(&top.unknown[IB_SATURATED], by_importance);
	list_sort(&top.busiest, by_use);
	top.busiest.count = MIN(top.busiest.count, IB_BUSIEST);
	return top;
}

bool ib_top_is_complete(const struct ib_top *top)
{
	for (enum ib_counter_status status = IB_SATURATED; status < IB_UNREAD; status++)
		if (top->unknown[status].count)
			return false;
	return !top->silent.count && !top->excluded;
}

void ib_top_free(struct ib_top *top)
{
	ib_roots_free(&top->roots);
	for_each(cycle, &top->cycles)
		free(cycle->items);
	free(top->cycles.items);
	free(top->errors.items);
	free(top->error_totals.items);
	free(top->errors_unread.items);
	free(top->slow.items);
	free(top->inactive.items);
	free(top->busiest.items);
	for (enum ib_counter_status status = IB_SATURATED; status < IB_UNREAD; status++)
		free(top->unknown[status].items);
	free(top->silent.items);
	free(top->loads);
}
