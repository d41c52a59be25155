/* SPDX-License-Identifier: GPL-2.0 */
/* The switches and adapter ports of a fabric, its links and their rates. */
#ifndef FABCTL_IB_NODE_H
#define FABCTL_IB_NODE_H

#include "survey/identity.h"

struct ib_rate {
	u8 lanes;		/* 0 if the rate is unknown */
	u8 speed;		/* from 0 for SDR */
};

/* A bit for each width, as PortInfo has them, and one for each speed */
struct ib_rates {
	u8 widths, speeds;
};

/* What one end says of its link */
struct ib_link_info {
	bool known;		/* or else the rest is not set */
	bool active;
	struct ib_rate rate;
	struct ib_rates supported, enabled;
};

/* How many generations of speed fields are valid, by a switch's port 0 or an adapter's port */
u8 ib_speed_fields(const u8 *port_info);
struct ib_link_info ib_link_info(const u8 *port_info, u8 speed_fields);

/* The fastest that both have */
struct ib_rate ib_best_rate(struct ib_rates a, struct ib_rates b);

/* Of data, which is less than the signalling rate. It is 0 for an unknown rate. */
u32 ib_mbps(struct ib_rate rate);

static inline double ib_gbps(struct ib_rate rate)
{
	return ib_mbps(rate) / 1000.0;
}

#define IB_RATE_SIZE	sizeof("255X XDR")

/* As "4X HDR", for which @name is the room */
const char *ib_rate_name(char name[IB_RATE_SIZE], struct ib_rate rate);

/* One end of a link that is up. It also stands for the direction in which that port sends. */
struct ib_end {
	struct ib_node *node;
	struct ib_end *peer;	/* NULL if what is there did not tell who it is */
	u8 port;
	struct ib_link_info link;	/* its rate and state are set even if only the peer told */
};

struct ib_ends {
	struct ib_end *items;	/* by node and port */
	size_t count;
};

/* Why a node is deliberately skipped. Reports call such a node "passed over". */
enum ib_skip {
	IB_SKIP_NONE,
	IB_SKIP_ROUTER,
	IB_SKIP_AGGREGATION,
	IB_SKIP_EXCLUDED,
	IB_SKIP_NOT_NAMED,
	IB_SKIP_NOT_SAVED,
};

extern const char *const ib_skip_causes[];

struct ib_node {
	struct identity id;
	bool is_switch;
	u64 port_guid;
	u32 vendor;
	u8 lmc;
	u8 ports;		/* of a switch, as is the next */
	u8 last_adapter_port;	/* the highest that leads to an adapter */
	bool active;
	bool is_gap;		/* stands for whatever is behind a port, and has that port's id */
	struct ib_ends ends;	/* its part of those of all nodes */
	size_t serial;		/* its index before they were sorted */

	/* With either of these, nothing more is sent to it. */
	enum ib_skip skip;
	char *cause;		/* why the node failed */
	bool unanswered;	/* it failed because it did not answer */
};

struct ib_nodes {
	struct ib_node *items;	/* by LID, once they are sorted */
	size_t count;
	struct ib_ends ends;
};

/* With a copy of its name. The pointer lasts until the next. */
struct ib_node *ib_node_add(struct ib_nodes *nodes, struct identity id);
/* Also fails the nodes that cannot be told apart by their LIDs. */
void ib_nodes_sort(struct ib_nodes *nodes);
void ib_nodes_free(struct ib_nodes *nodes);

/* The node that has this among its LIDs, or NULL */
const struct ib_node *ib_node_at(const struct ib_nodes *nodes, u32 lid);
bool ib_nodes_have_port(const struct ib_nodes *nodes, u64 port_guid);

/* Once the nodes are sorted and the ends are added: sort those, and give each node its own. */
void ib_nodes_take_ends(struct ib_nodes *nodes);
/* NULL if that port has no link */
struct ib_end *ib_end_at(const struct ib_node *node, unsigned int port);
/* That of its node, but with the number of this port */
struct identity ib_end_identity(const struct ib_end *end);

/* The first cause stays. */
__printf(2, 3) void ib_node_fail(struct ib_node *node, const char *format, ...);
/* The same, for the error of a reply to a request for @what */
void ib_node_fail_reply(struct ib_node *node, int error, const char *what, bool set);
/* The cause for a MAD's status that is not 0, to be freed */
char *ib_status_text(int error, const char *what, bool set);

static inline bool ib_leads_to_switch(const struct ib_end *end)
{
	return end->peer && end->peer->node->is_switch;
}

static inline bool ib_node_is_excluded(const struct ib_node *node)
{
	return node->skip == IB_SKIP_EXCLUDED || node->skip == IB_SKIP_NOT_NAMED;
}

static inline bool ib_node_is_usable(const struct ib_node *node)
{
	return !node->cause && !node->skip;
}

#endif
