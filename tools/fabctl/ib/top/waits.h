/* SPDX-License-Identifier: GPL-2.0 */
/* Which ports wait, and which others each of them may be waiting for. */
#ifndef FABCTL_IB_TOP_WAITS_H
#define FABCTL_IB_TOP_WAITS_H

#include "ib/top/perf.h"

/* Shares of the time, of a link's rate or of links. All are guesses; the manual lists them. */
#define IB_WAITS_FROM		0.05
#define IB_FULL_FROM		0.90
#define IB_AT_LIMIT_FROM		0.97
#define IB_IDLE_BELOW		0.01
#define IB_BUSY_FROM		0.10
#define IB_MOST_NEIGHBOURS	0.75

enum ib_flow {
	IB_FLOWS,		/* has spare capacity, and does not wait */
	IB_FULL,
	IB_WAITS,
	IB_UNSEEN,		/* its counters are unknown */
	IB_SUSPECT,		/* unseen, and the only explanation of an upstream wait */
};

struct ib_waits {
	const struct ib_nodes *nodes;
	const struct ib_load *loads;
	struct ib_wait_port *ports;	/* one for each end */
	struct ib_wait_node *node_states;	/* one for each node */
	const struct ib_end **queue;
	size_t queued, walk;
};

void ib_waits_start(struct ib_waits *waits, const struct ib_nodes *nodes,
		    const struct ib_load *loads);
void ib_waits_free(struct ib_waits *waits);

const struct ib_load *ib_load_of(const struct ib_waits *waits, const struct ib_end *end);
enum ib_flow ib_flow_of(const struct ib_waits *waits, const struct ib_end *end);

/* Returns 1 if @end leads to a switch farther from the hosts, -1 if to a nearer one, or 0. */
int ib_slope(const struct ib_waits *waits, const struct ib_end *end);

/* Returns whether traffic from @feeder may leave the next node through its port @exit. */
bool ib_feeds(const struct ib_waits *waits, const struct ib_end *feeder, const struct ib_end *exit);

/* Among the ports that a waiting port feeds: how many are full or wait, and how many unseen */
struct ib_causes {
	u8 seen, unseen;
};

struct ib_causes ib_causes_of(const struct ib_waits *waits, const struct ib_end *feeder);

/*
 * To walk upstream: begin, add waiting ports or an @exit that they feed, and finish.
 * ib_walk_finish() returns the number of waiting ports that the walk reached.
 */
void ib_walk_begin(struct ib_waits *waits);
void ib_walk_from(struct ib_waits *waits, const struct ib_end *port);
void ib_walk_behind(struct ib_waits *waits, const struct ib_end *exit);
size_t ib_walk_finish(struct ib_waits *waits);

struct ib_cycle {
	const struct ib_end **items;	/* each waits for the next */
	size_t count;
	size_t victims;			/* the other ports that wait behind it */
};

struct ib_cycles {
	struct ib_cycle *items;
	size_t count;
};

/* Omits cycles that lie upstream of another. The caller frees the list and each cycle's items. */
struct ib_cycles ib_find_cycles(struct ib_waits *waits);

#endif
