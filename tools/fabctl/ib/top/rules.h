/* SPDX-License-Identifier: GPL-2.0 */
/* All that "ib top" makes of one interval. */
#ifndef FABCTL_IB_TOP_RULES_H
#define FABCTL_IB_TOP_RULES_H

#include "ib/top/rules-links.h"
#include "ib/top/rules-roots.h"

#define IB_BUSIEST	10

struct ib_top_port {
	const struct ib_end *end;
	const struct ib_load *load;
	struct ib_shortfall shortfall;	/* only for a slow link */
};

struct ib_top_ports {
	struct ib_top_port *items;
	size_t count;
};

struct ib_top_node {
	const struct ib_node *node;
	const char *cause;
};

/* It points into the fabric and its counters. */
struct ib_top {
	const struct ib_nodes *nodes;
	struct ib_load *loads;
	size_t ports, excluded;		/* the linked ports that -x leaves in, and the others */
	size_t waiting;
	bool tick_assumed;		/* for a port whose wait moved */
	double gbps;			/* that the hosts received, as far as it is known; or NAN */

	struct ib_roots roots;
	struct ib_cycles cycles;
	struct ib_top_ports errors;	/* the most first */
	struct ib_top_ports slow, inactive;	/* one end of each such link */
	struct ib_top_ports busiest;
	struct ib_top_ports unknown[IB_UNREAD];	/* by a fate that some counter of theirs had */
	struct {
		struct ib_top_node *items;
		size_t count;
	} silent;
};

/* Judge the last two sweeps. @tick is as for ib_loads(). */
struct ib_top ib_top_judge(const struct ib_perf *perf, u64 tick);
void ib_top_free(struct ib_top *top);

/* Was nothing excluded or silent, and did every counter give a rate? */
bool ib_top_is_complete(const struct ib_top *top);

const char *ib_fate_name(enum ib_fate fate);

#endif
