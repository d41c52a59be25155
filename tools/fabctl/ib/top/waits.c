// SPDX-License-Identifier: GPL-2.0
/*
 * The graph of waiting ports. A wait is counted at the sender, and is caused by the node at
 * the far end. Counters do not say which input of a switch (a "feeder") feeds which output
 * (an "exit"), so any pair is assumed possible, except for two turns that routing avoids:
 *
 *  - back to the node that the packet came from;
 *  - down into a switch and up again, as long as something below that switch is full or
 *    waits. A credit loop takes this turn, so it is not ruled out altogether.
 *
 * Without these exceptions, two trees in a fat tree would merge into one cycle.
 */

#include "ib/top/waits.h"

struct ib_wait_port {
	u8 flow;
	struct ib_causes causes;
	size_t walk;		/* the last walk that visited this port */
	size_t depth;		/* position on the cycle search's path, from 1; or 0 */
	size_t next_exit;	/* the next exit for that search to try */
	bool searched;
};

/* After two exits to different nodes, a walk has seen every feeder of that class of exit. */
struct visit {
	size_t walk;
	const struct ib_node *towards;
	bool done;
};

struct ib_wait_node {
	unsigned int hosts;
	unsigned int level;	/* 1 for a leaf, and 0 for a host */
	bool held_below;	/* a port that does not lead up is full or waits */
	struct visit visits[2];	/* indexed by is_closed_from_above() */
};

static struct ib_wait_port *port_state(const struct ib_waits *waits, const struct ib_end *end)
{
	return &waits->ports[end - waits->nodes->ends.items];
}

static struct ib_wait_node *node_state(const struct ib_waits *waits, const struct ib_node *node)
{
	return &waits->node_states[node - waits->nodes->items];
}

const struct ib_load *ib_load_of(const struct ib_waits *waits, const struct ib_end *end)
{
	return &waits->loads[end - waits->nodes->ends.items];
}

enum ib_flow ib_flow_of(const struct ib_waits *waits, const struct ib_end *end)
{
	return port_state(waits, end)->flow;
}

struct ib_causes ib_causes_of(const struct ib_waits *waits, const struct ib_end *feeder)
{
	return port_state(waits, feeder)->causes;
}

/* A port that discards and sends almost nothing is blocked, whatever the tick length. */
static enum ib_flow flow_of(const struct ib_load *load)
{
	bool counted = load->status[IB_WAIT] == IB_COUNTED;

	if (load->min_wait >= IB_WAITS_FROM ||
	    (load->delta[IB_DISCARDS] && load->use < IB_IDLE_BELOW &&
	     (load->delta[IB_WAIT] || load->status[IB_WAIT] == IB_SATURATED)))
		return IB_WAITS;
	if (load->use >= IB_FULL_FROM)
		return IB_FULL;
	return counted && !isnan(load->use) ? IB_FLOWS : IB_UNSEEN;
}

static void enqueue(struct ib_waits *waits, const struct ib_end *end)
{
	waits->queue[waits->queued++] = end;
}

/* An aggregation node does not count as a host, because every switch has one. */
static bool joins_host(const struct ib_end *end)
{
	return !end->node->is_switch && (!end->node->skip || ib_node_is_excluded(end->node)) &&
	       ib_leads_to_switch(end);
}

static bool are_linked(const struct ib_node *a, const struct ib_node *b)
{
	for_each(end, &a->ends)
		if (end->peer && end->peer->node == b)
			return true;
	return false;
}

/*
 * A spine may have a few hosts, such as the subnet manager's. So a switch with at most @few
 * hosts is a leaf only if a switch with more is linked to both its first and last neighbour.
 */
static bool is_leaf(const struct ib_waits *waits, const struct ib_node *node, unsigned int few)
{
	const struct ib_node *first = NULL, *last = NULL;

	for_each(end, &node->ends) {
		if (!ib_leads_to_switch(end))
			continue;
		last = end->peer->node;
		first = first ?: last;
	}
	if (!first || node_state(waits, node)->hosts > few)
		return true;
	for_each(end, &first->ends)
		if (end->peer && node_state(waits, end->peer->node)->hosts > few &&
		    are_linked(end->peer->node, last))
			return true;
	return false;
}

static void find_levels(struct ib_waits *waits)
{
	unsigned int most = 0;

	for_each(end, &waits->nodes->ends)
		if (joins_host(end) && ++node_state(waits, end->peer->node)->hosts > most)
			most++;
	for_each(end, &waits->nodes->ends)
		if (joins_host(end) && is_leaf(waits, end->peer->node, most / 3))
			enqueue(waits, end);
	for (size_t i = 0; i < waits->queued; i++) {
		const struct ib_end *end = waits->queue[i];

		if (!ib_leads_to_switch(end) || node_state(waits, end->peer->node)->level)
			continue;
		node_state(waits, end->peer->node)->level = node_state(waits, end->node)->level + 1;
		for_each(onward, &end->peer->node->ends)
			enqueue(waits, onward);
	}
}

int ib_slope(const struct ib_waits *waits, const struct ib_end *end)
{
	if (!end->peer || !end->peer->node->is_switch)
		return 0;
	return ORDER(node_state(waits, end->peer->node)->level,
		     node_state(waits, end->node)->level);
}

static bool is_closed_from_above(const struct ib_waits *waits, const struct ib_end *exit)
{
	return ib_slope(waits, exit) > 0 && node_state(waits, exit->node)->held_below;
}

bool ib_feeds(const struct ib_waits *waits, const struct ib_end *feeder, const struct ib_end *exit)
{
	return exit->node->is_switch && !(exit->peer && exit->peer->node == feeder->node) &&
	       !(ib_slope(waits, feeder) < 0 && is_closed_from_above(waits, exit));
}

static bool blocks(enum ib_flow flow)
{
	return flow == IB_FULL || flow == IB_WAITS;
}

static struct ib_causes count_causes(const struct ib_waits *waits, const struct ib_end *feeder)
{
	struct ib_causes causes = {};

	for_each(exit, &feeder->peer->node->ends) {
		enum ib_flow flow = ib_flow_of(waits, exit);

		if (flow == IB_FLOWS || !ib_feeds(waits, feeder, exit))
			continue;
		if (blocks(flow))
			causes.seen++;
		else
			causes.unseen++;
	}
	return causes;
}

/* A full port may also wait a little. It is a victim only if a later port blocks it. */
static bool is_only_full(const struct ib_waits *waits, const struct ib_end *end)
{
	return ib_load_of(waits, end)->use >= IB_FULL_FROM &&
	       !(ib_leads_to_switch(end) && count_causes(waits, end).seen);
}

/* Marking unseen exits as suspects lets a congestion tree continue through a silent switch. */
static void suspect_exits(struct ib_waits *waits, const struct ib_end *feeder)
{
	for_each(exit, &feeder->peer->node->ends) {
		if (ib_flow_of(waits, exit) != IB_UNSEEN || !ib_feeds(waits, feeder, exit) ||
		    (ib_slope(waits, feeder) < 0 && ib_slope(waits, exit) > 0))
			continue;
		port_state(waits, exit)->flow = IB_SUSPECT;
		enqueue(waits, exit);
	}
}

void ib_waits_start(struct ib_waits *waits, const struct ib_nodes *nodes,
		    const struct ib_load *loads)
{
	*waits = (struct ib_waits){
		nodes, loads, xcalloc(nodes->ends.count + 1, sizeof(*waits->ports)),
		xcalloc(nodes->count, sizeof(*waits->node_states)),
		xcalloc(nodes->ends.count + 1, sizeof(struct ib_end *)),
	};
	find_levels(waits);

	waits->queued = 0;
	for_each(end, &nodes->ends) {
		enum ib_flow flow = flow_of(ib_load_of(waits, end));

		port_state(waits, end)->flow = flow;
		if (blocks(flow) && ib_slope(waits, end) <= 0)
			node_state(waits, end->node)->held_below = true;
	}
	for_each(end, &nodes->ends) {
		if (ib_flow_of(waits, end) != IB_WAITS)
			continue;
		if (is_only_full(waits, end))
			port_state(waits, end)->flow = IB_FULL;
		else
			enqueue(waits, end);
	}
	for (size_t i = 0; i < waits->queued; i++) {
		const struct ib_end *feeder = waits->queue[i];

		if (!ib_leads_to_switch(feeder))
			continue;
		port_state(waits, feeder)->causes = count_causes(waits, feeder);
		if (!ib_causes_of(waits, feeder).seen)
			suspect_exits(waits, feeder);
	}
}

void ib_waits_free(struct ib_waits *waits)
{
	free(waits->ports);
	free(waits->node_states);
	free(waits->queue);
}

void ib_walk_begin(struct ib_waits *waits)
{
	waits->walk++;
	waits->queued = 0;
}

void ib_walk_from(struct ib_waits *waits, const struct ib_end *port)
{
	if (port_state(waits, port)->walk == waits->walk)
		return;
	port_state(waits, port)->walk = waits->walk;
	enqueue(waits, port);
}

/* This keeps a walk linear in the number of ports, and not quadratic on each switch. */
static bool needs_visit(struct ib_waits *waits, const struct ib_end *exit)
{
	struct visit *visits = node_state(waits, exit->node)->visits;
	struct visit *visit = &visits[is_closed_from_above(waits, exit)];
	const struct ib_node *towards = exit->peer ? exit->peer->node : NULL;

	if (visit->walk != waits->walk) {
		*visit = (struct visit){ waits->walk, towards };
		return true;
	}
	if (visit->done || visit->towards == towards)
		return false;
	visit->done = true;
	return true;
}

void ib_walk_behind(struct ib_waits *waits, const struct ib_end *exit)
{
	if (!needs_visit(waits, exit))
		return;
	for_each(entry, &exit->node->ends) {
		const struct ib_end *feeder = entry->peer;
		enum ib_flow flow = feeder ? ib_flow_of(waits, feeder) : IB_FLOWS;

		if ((flow == IB_WAITS || flow == IB_SUSPECT) && ib_feeds(waits, feeder, exit))
			ib_walk_from(waits, feeder);
	}
}

size_t ib_walk_finish(struct ib_waits *waits)
{
	size_t count = 0;

	for (size_t i = 0; i < waits->queued; i++) {
		count += ib_flow_of(waits, waits->queue[i]) == IB_WAITS;
		ib_walk_behind(waits, waits->queue[i]);
	}
	return count;
}

/* Returns the next waiting port that @feeder feeds and that may be on a cycle, or NULL. */
static const struct ib_end *next_exit(struct ib_waits *waits, const struct ib_end *feeder)
{
	struct ib_wait_port *port = port_state(waits, feeder);

	while (ib_leads_to_switch(feeder) && port->next_exit < feeder->peer->node->ends.count) {
		const struct ib_end *exit = &feeder->peer->node->ends.items[port->next_exit++];

		if (ib_flow_of(waits, exit) == IB_WAITS && !port_state(waits, exit)->searched &&
		    ib_feeds(waits, feeder, exit))
			return exit;
	}
	return NULL;
}

static void add_cycle(struct ib_waits *waits, struct ib_cycles *cycles, const struct ib_end **ends,
		      size_t count)
{
	struct ib_cycle *cycle = list_add(cycles, xcalloc(count, sizeof(struct ib_end *)), count);

	ib_walk_begin(waits);
	for (size_t i = 0; i < count; i++) {
		cycle->items[i] = ends[i];
		ib_walk_from(waits, ends[i]);
	}
	cycle->victims = ib_walk_finish(waits) - count;
	for (size_t i = 0; i < waits->queued; i++)
		port_state(waits, waits->queue[i])->searched = true;
}

/* Searches depth first, until the path meets itself. */
static void search(struct ib_waits *waits, struct ib_cycles *cycles, const struct ib_end **path)
{
	for (size_t depth = 1; depth;) {
		const struct ib_end *exit = next_exit(waits, path[depth - 1]);
		size_t met = exit ? port_state(waits, exit)->depth : 0;

		port_state(waits, path[depth - 1])->depth = depth;
		if (met) {
			add_cycle(waits, cycles, path + met - 1, depth - met + 1);
			return;
		}
		if (exit)
			path[depth++] = exit;
		else
			port_state(waits, path[--depth])->searched = true;
	}
}

struct ib_cycles ib_find_cycles(struct ib_waits *waits)
{
	__autofree const struct ib_end **path = xcalloc(waits->nodes->ends.count, sizeof(void *));
	struct ib_cycles cycles = {};

	for_each(end, &waits->nodes->ends) {
		path[0] = end;
		if (ib_flow_of(waits, end) == IB_WAITS && !port_state(waits, end)->searched)
			search(waits, &cycles, path);
	}
	return cycles;
}
