/* SPDX-License-Identifier: GPL-2.0 */
/* The switches and adapter ports of a fabric. */
#ifndef FABCTL_IB_NODE_H
#define FABCTL_IB_NODE_H

#include "survey/identity.h"

struct ib_node {
	struct identity id;
	bool is_switch;
	u64 port_guid;
	u8 lmc;
	u8 ports;		/* of a switch, as is the next */
	u8 last_adapter_port;	/* the highest that leads to an adapter */
	bool active;
	bool is_gap;		/* stands for whatever is behind a port, and has that port's id */

	/* With either of these, nothing more is sent to it. */
	const char *passed_over;	/* why it is none of our business */
	char *cause;			/* of its failure */
	bool unanswered;		/* that cause is silence */
};

struct ib_nodes {
	struct ib_node *items;	/* by LID, once they are sorted */
	size_t count;
};

/* With a copy of its name. The pointer lasts until the next. */
struct ib_node *ib_node_add(struct ib_nodes *nodes, struct identity id);
/* Also fails the nodes that cannot be told apart by their LIDs. */
void ib_nodes_sort(struct ib_nodes *nodes);
void ib_nodes_free(struct ib_nodes *nodes);

/* The node that has this among its LIDs, or NULL */
const struct ib_node *ib_node_at(const struct ib_nodes *nodes, u32 lid);
bool ib_nodes_have_port(const struct ib_nodes *nodes, u64 port_guid);

/* The first cause stays. */
__printf(2, 3) void ib_node_fail(struct ib_node *node, const char *format, ...);
/* The same, for the error of a reply to a request for @what */
void ib_node_fail_by(struct ib_node *node, int error, const char *what, bool set);

static inline bool ib_node_is_open(const struct ib_node *node)
{
	return !node->cause && !node->passed_over;
}

#endif
