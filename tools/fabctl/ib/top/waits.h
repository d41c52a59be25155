/* SPDX-License-Identifier: GPL-2.0 */
/* Which ports wait, and which others each of them may be waiting for. */
#ifndef FABCTL_IB_TOP_WAITS_H
#define FABCTL_IB_TOP_WAITS_H

#include "ib/top/perf.h"

/* Shares of the time or of a link's rate. All are guesses, and the manual lists them. */
#define IB_WAITS_FROM		0.05
#define IB_FULL_FROM		0.90
#define IB_AT_LIMIT_FROM		0.97
#define IB_IDLE_BELOW		0.01
#define IB_BUSY_FROM		0.10
#define IB_MOST_NEIGHBOURS	0.75

enum ib_flow {
	IB_FLOWS,		/* it has room, and does not wait */
	IB_FULL,
	IB_WAITS,
	IB_UNSEEN,		/* it could be any of those */
	IB_SUSPECT,		/* the same, and nothing else explains a wait before it */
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

/* 1 if it leads to a switch that is farther from the hosts, -1 if to a nearer one, or 0 */
int ib_slope(const struct ib_waits *waits, const struct ib_end *end);

/* May what @feeder sends go on through @exit, which is a port of the node that it leads to? */
bool ib_feeds(const struct ib_waits *waits, const struct ib_end *feeder, const struct ib_end *exit);

/* Of the ports that a waiting @feeder feeds, how many are full or wait, and how many are unseen */
struct ib_causes {
	u8 seen, unseen;
};

struct ib_causes ib_causes_of(const struct ib_waits *waits, const struct ib_end *feeder);

/*
 * A walk upstream: begin it, give it ports that wait or an @exit that they feed, and
 * finish it. That returns how many of the ports that it came to wait.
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

/* No cycle is given that lies behind another. Free the items of both. */
struct ib_cycles ib_find_cycles(struct ib_waits *waits);

#endif
