/* SPDX-License-Identifier: GPL-2.0 */
/* The switches and adapter ports of a fabric, its links and their rates. */
#ifndef FABCTL_IB_NODE_H
#define FABCTL_IB_NODE_H

#include "survey/identity.h"

struct ib_rate {
	u8 lanes;		/* 0 if the rate is unknown */
	u8 speed;		/* 0 is SDR */
};

/* Bit masks of widths, encoded as in PortInfo, and of speeds */
struct ib_rates {
	u8 widths, speeds;
};

/* What one end reports about its link */
struct ib_link_info {
	bool known;		/* this end was queried; else the rest is unset */
	bool active;
	struct ib_rate rate;
	struct ib_rates supported, enabled;
};

/* Returns the number of valid generations of speed fields. For a switch, pass port 0. */
u8 ib_speed_fields(const u8 *port_info);
struct ib_link_info ib_link_info(const u8 *port_info, u8 speed_fields);

/* Returns the fastest rate that is in both @a and @b. */
struct ib_rate ib_best_rate(struct ib_rates a, struct ib_rates b);

/* Returns the data rate, which is below the signalling rate, or 0 if it is unknown. */
u32 ib_mbps(struct ib_rate rate);

static inline double ib_gbps(struct ib_rate rate)
{
	return ib_mbps(rate) / 1000.0;
}

#define IB_RATE_SIZE	sizeof("255X XDR")

/* Returns a name such as "4X HDR", using @name as the buffer. */
const char *ib_rate_name(char name[IB_RATE_SIZE], struct ib_rate rate);

/* One end of a link that is up. It also stands for the direction in which that port sends. */
struct ib_end {
	struct ib_node *node;
	struct ib_end *peer;	/* NULL if the far node did not identify itself */
	u8 port;
	struct ib_link_info link;	/* rate and state may come from the peer */
};

struct ib_ends {
	struct ib_end *items;	/* sorted by node and port */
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
	u8 ports;		/* number of ports; switches only */
	u8 last_adapter_port;	/* the highest switch port that leads to an adapter */
	bool active;
	bool is_gap;		/* an unidentified node; it has the id of the port before it */
	struct ib_ends ends;	/* a slice of ib_nodes.ends */
	size_t serial;		/* the node's index before sorting */

	/* Nothing more is sent to a node that is skipped or has failed. */
	enum ib_skip skip;
	char *cause;		/* why the node failed */
	bool unanswered;	/* it failed because it did not answer */
};

struct ib_nodes {
	struct ib_node *items;	/* in LID order after ib_nodes_sort() */
	size_t count;
	struct ib_ends ends;
};

/* Copies the name. The returned pointer is valid until the next node is added. */
struct ib_node *ib_node_add(struct ib_nodes *nodes, struct identity id);
/* Also fails the nodes that cannot be told apart by their LIDs. */
void ib_nodes_sort(struct ib_nodes *nodes);
void ib_nodes_free(struct ib_nodes *nodes);

/* Returns the node whose LID range contains @lid, or NULL. */
const struct ib_node *ib_node_at(const struct ib_nodes *nodes, u32 lid);
bool ib_nodes_have_port(const struct ib_nodes *nodes, u64 port_guid);

/* Sorts the ends and gives each node its slice. The nodes must be sorted already. */
void ib_nodes_take_ends(struct ib_nodes *nodes);
/* Returns NULL if @port has no link. */
struct ib_end *ib_end_at(const struct ib_node *node, unsigned int port);
/* Returns the node's identity, with the port number of @end. */
struct identity ib_end_identity(const struct ib_end *end);

/* Records why @node failed, unless it has a cause already. */
__printf(2, 3) void ib_node_fail(struct ib_node *node, const char *format, ...);
/* Likewise, for the @error of a reply to a Get or Set of the attribute @what. */
void ib_node_fail_reply(struct ib_node *node, int error, const char *what, bool set);
/* Returns an allocated description of a MAD status other than 0. */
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
