/* SPDX-License-Identifier: GPL-2.0 */
/* What "ib top" concludes from one interval: slow links, roots and lists of ports. */
#ifndef FABCTL_IB_TOP_RULES_H
#define FABCTL_IB_TOP_RULES_H

#include "ib/top/waits.h"

struct ib_shortfall {
	struct ib_rate expected;	/* without lanes if the link is not below it */
	bool by_neighbours;	/* its ends are set to no more, so it may be meant */
};

struct ib_shortfall ib_shortfall(const struct ib_end *end);

/* With the last two, only the switch is known, and the port is its likeliest. */
enum ib_root_kind {
	IB_STALLED_HOST, IB_SLOW_HOST, IB_DEGRADED_LINK, IB_INCAST, IB_OVERSUBSCRIBED,
	IB_SILENT_PEER, IB_BURSTS, IB_UNREAD_SWITCH, IB_ROOT_KINDS
};

struct ib_root {
	const struct ib_end *end;
	const struct ib_load *load;
	enum ib_root_kind kind;
	size_t victims;		/* which may wait behind another root as well */
	const char *doubt;	/* why it is only a possible root, or NULL */
	char *hint;		/* or NULL */
};

struct ib_roots {
	struct ib_root *items;	/* ranked */
	size_t count;
};

struct ib_roots ib_find_roots(struct ib_waits *waits);
void ib_roots_free(struct ib_roots *roots);

extern const char *const ib_root_kind_names[IB_ROOT_KINDS];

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

extern const char *const ib_status_names[IB_STATUSES];

#endif
