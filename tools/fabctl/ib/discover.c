// SPDX-License-Identifier: GPL-2.0
/*
 * Discovering the nodes by directed route, which needs neither the SA nor any routing.
 *
 * A probe explores one port. It queries the link state, and then the NodeInfo of the node
 * behind the port. For a new node it also queries the name and the LID, and a new switch adds a
 * probe for each of its ports. Each link is crossed from one end only. The other end is queried
 * only if the link is slower than the first end supports, to find out which end limits it.
 *
 * libibnetdisc is not used: it skips a silent node without reporting it, cannot run without
 * retries, and leaks memory in each discovery, which matters in a service.
 */

#include <fnmatch.h>

#include "ib/fabric.h"
#include "lib/search.h"

#define LINK_UP		5

struct end {
	struct found *owner;
	u8 port;
};

struct port_info {
	struct end peer;
	struct ib_link_info link;	/* valid only while the link is up */
};

/* A switch, or one port of another node */
struct found {
	u64 guid;
	u8 port;		/* 0 for a switch */
	size_t index;		/* in the list of nodes */
	u32 lid;
	u8 speed_fields;
	struct ib_route route;
	struct port_info port_infos[];	/* a switch has one per port, others only one */
};

enum stage { ASK_LINK, ASK_NODE, ASK_NAME, ASK_LID, DONE };

struct probe {
	struct end from;	/* has no owner when probing the local node */
	enum stage stage;
	struct found *to;
};

struct walk {
	struct ib_nodes *nodes;
	void *tree;
	struct probe *items;
	size_t count;
	struct ib_node **sorted;	/* indexed by a node's position before sorting */
};

static struct ib_node *node_of(const struct walk *walk, const struct found *found)
{
	return &walk->nodes->items[found->index];
}

static struct port_info *info_of(struct end end)
{
	return &end.owner->port_infos[end.owner->port ? 0 : end.port];
}

static struct end *peer_of(struct end end)
{
	return &info_of(end)->peer;
}

static bool is_below_its_best(const struct ib_link_info *link)
{
	return ib_gbps(link->rate) < ib_gbps(ib_best_rate(link->supported, link->supported));
}

static void add_probe(struct walk *walk, struct end from)
{
	list_add(walk, from, from.owner ? ASK_LINK : ASK_NODE);
}

static enum stage add_gap(struct walk *walk, struct end end, const char *cause)
{
	struct ib_node *gap;

	if (!end.owner)
		return DONE;
	gap = ib_node_add(walk->nodes, (struct identity){ end.owner->guid, end.port, 0,
			  node_of(walk, end.owner)->id.name });
	gap->is_gap = true;
	ib_node_fail(gap, "%s", cause);
	return DONE;
}

static struct ib_route route_through(struct end end)
{
	struct ib_route route = {};

	if (end.owner) {
		route = end.owner->route;
		route.ports[++route.hops] = end.port;
	}
	return route;
}

static bool next_request(void *context, size_t index, struct ib_request *request)
{
	const struct probe *probe = &((struct walk *)context)->items[index];

	switch (probe->stage) {
	case ASK_LINK:
		*request = (struct ib_request){ .route = probe->from.owner->route,
			.attribute = IB_ATTR_PORT_INFO, .modifier = probe->from.port };
		return !peer_of(probe->from)->owner ||
		       is_below_its_best(&info_of(*peer_of(probe->from))->link);
	case ASK_NODE:
		*request = (struct ib_request){ .route = route_through(probe->from),
			.attribute = IB_ATTR_NODE_INFO };
		return true;
	case ASK_NAME:
		*request = (struct ib_request){ .route = probe->to->route,
			.attribute = IB_ATTR_NODE_DESC };
		return true;
	case ASK_LID:
		*request = (struct ib_request){ .route = probe->to->route,
			.attribute = IB_ATTR_PORT_INFO, .modifier = probe->to->port };
		return true;
	default:
		return false;
	}
}

/* In the next four stages, @data is NULL if there was no valid reply. */
static enum stage take_link(struct walk *walk, struct end from, u8 *data)
{
	bool crossed = peer_of(from)->owner;

	if (!data)
		return crossed ? DONE : add_gap(walk, from, "does not answer for this port");
	if (mad_get_field(data, 0, IB_PORT_PHYS_STATE_F) != LINK_UP)
		return DONE;
	info_of(from)->link = ib_link_info(data, from.owner->speed_fields);
	if (crossed)
		return DONE;
	if (from.owner->route.hops == IB_SUBNET_PATH_HOPS_MAX - 1)
		return add_gap(walk, from, "the node behind this port is too many hops away");
	return ASK_NODE;
}

static int by_identity(const void *left, const void *right)
{
	const struct found *a = left, *b = right;

	return ORDER(a->guid, b->guid) ?: ORDER(a->port, b->port);
}

static struct found *add_found(struct walk *walk, const struct found *key, u8 *info)
{
	struct ib_node *node = ib_node_add(walk->nodes,
					   (struct identity){ key->guid, key->port, 0, "" });
	struct found *found;

	node->is_switch = !key->port;
	node->port_guid = mad_get_field64(info, 0, IB_NODE_PORT_GUID_F);
	node->vendor = mad_get_field(info, 0, IB_NODE_VENDORID_F);
	node->ports = node->is_switch ? mad_get_field(info, 0, IB_NODE_NPORTS_F) : 0;
	if (mad_get_field(info, 0, IB_NODE_TYPE_F) == IB_NODE_ROUTER)
		node->skip = IB_SKIP_ROUTER;

	found = xcalloc(1, sizeof(*found) + (node->ports + 1) * sizeof(*found->port_infos));
	*found = *key;
	found->index = walk->nodes->count - 1;
	return tree_add(&walk->tree, found, by_identity);
}

static void add_link(struct walk *walk, struct end from, struct end to)
{
	const struct ib_node *far = node_of(walk, to.owner);
	bool exists = !far->is_switch || to.port <= far->ports;
	struct end *known = exists ? peer_of(to) : NULL;

	if (!known || (known->owner && (known->owner != from.owner || known->port != from.port))) {
		add_gap(walk, from, "the node behind this port has the GUID of another");
		return;
	}
	*known = from;
	*peer_of(from) = to;
}

static enum stage take_node(struct walk *walk, struct probe *probe, u8 *data)
{
	struct found key = { .route = route_through(probe->from) }, **known;
	bool is_switch;
	u8 entry;

	if (!data)
		return add_gap(walk, probe->from,
			       "the node behind this port does not answer; it is hung, or needs a different m_key");
	is_switch = mad_get_field(data, 0, IB_NODE_TYPE_F) == IB_NODE_SWITCH;
	entry = mad_get_field(data, 0, IB_NODE_LOCAL_PORT_F);
	if (!is_switch && !entry)
		return add_gap(walk, probe->from,
			       "the node behind this port reports no port number");

	key.guid = mad_get_field64(data, 0, IB_NODE_GUID_F);
	key.port = is_switch ? 0 : entry;
	known = tfind(&key, &walk->tree, by_identity);
	probe->to = known ? *known : add_found(walk, &key, data);
	if (probe->from.owner)
		add_link(walk, probe->from, (struct end){ probe->to, entry });
	return known ? DONE : ASK_NAME;
}

/* Each Quantum switch has an aggregation node for SHARP, which looks like an adapter. */
static bool is_aggregation_node(const struct ib_node *node)
{
	return !node->is_switch && (!fnmatch("Mellanox*Aggregation Node*", node->id.name, 0) ||
				    !fnmatch("NVIDIA*Aggregation Node*", node->id.name, 0));
}

/* A node without a name fails, because --exclude could not match it. */
static enum stage take_name(struct ib_node *node, const u8 *data)
{
	if (!data) {
		ib_node_fail(node, "does not report its name");
		return ASK_LID;
	}
	free((char *)node->id.name);
	node->id.name = xasprintf("%.*s", IB_SMP_DATA_SIZE, data);
	if (is_aggregation_node(node))
		node->skip = IB_SKIP_AGGREGATION;
	return ASK_LID;
}

static enum stage take_lid(struct walk *walk, const struct probe *probe, u8 *data)
{
	struct ib_node *node = node_of(walk, probe->to);

	if (data) {
		probe->to->speed_fields = ib_speed_fields(data);
		probe->to->port_infos->link = ib_link_info(data, probe->to->speed_fields);
		probe->to->lid = mad_get_field(data, 0, IB_PORT_LID_F);
		node->id.lid = probe->to->lid;
		node->lmc = mad_get_field(data, 0, IB_PORT_LMC_F);
		node->active = probe->to->port_infos->link.active;
	} else {
		ib_node_fail(node, "does not report its LID");
	}
	if (!probe->from.owner && !node->active)
		return DONE;

	if (!probe->from.owner && !node->is_switch)
		add_probe(walk, (struct end){ probe->to, probe->to->port });
	for (unsigned int port = 1; port <= node->ports; port++)
		add_probe(walk, (struct end){ probe->to, port });
	return DONE;
}

static void take_reply(void *context, size_t index, const struct ib_reply *reply)
{
	bool good = !reply->error && reply->size >= IB_SMP_DATA_OFFS + IB_SMP_DATA_SIZE;
	u8 *data = good ? (u8 *)reply->mad + IB_SMP_DATA_OFFS : NULL;
	struct walk *walk = context;
	struct probe probe = walk->items[index];	/* a copy, as the array may move */

	if (probe.stage == ASK_LINK)
		probe.stage = take_link(walk, probe.from, data);
	else if (probe.stage == ASK_NODE)
		probe.stage = take_node(walk, &probe, data);
	else if (probe.stage == ASK_NAME)
		probe.stage = take_name(node_of(walk, probe.to), data);
	else
		probe.stage = take_lid(walk, &probe, data);
	walk->items[index] = probe;
}

/* A plane that was merged into another is found by its LID. */
static struct ib_node *sorted_node(const struct walk *walk, const struct found *found)
{
	const struct ib_node *node = walk->sorted[found->index] ?:
				     ib_node_at(walk->nodes, found->lid);

	return node && node->id.guid == found->guid ? (struct ib_node *)node : NULL;
}

static void add_end(struct walk *walk, struct ib_node *node, struct end end)
{
	const struct port_info *port_info = info_of(end);
	struct ib_link_info link = port_info->link;

	if (!link.known && !port_info->peer.owner)
		return;
	if (!link.known) {
		link.rate = info_of(port_info->peer)->link.rate;
		link.active = info_of(port_info->peer)->link.active;
	}
	list_add(&walk->nodes->ends, node, NULL, end.port, link);
}

static void add_ends(const void *entry, VISIT visit, void *walk)
{
	struct found *found = *(struct found *const *)entry;
	struct ib_node *node = sorted_node(walk, found);

	if (!node || (visit != leaf && visit != postorder))
		return;
	for (int port = found->port ?: 1; port <= (found->port ?: node->ports); port++)
		add_end(walk, node, (struct end){ found, port });
}

static void join_end(struct walk *walk, struct ib_end *end)
{
	struct found key = { end->node->id.guid, end->node->is_switch ? 0 : end->port };
	struct found **found = tfind(&key, &walk->tree, by_identity);
	const struct end *peer = peer_of((struct end){ *found, end->port });
	const struct ib_node *far = peer->owner ? sorted_node(walk, peer->owner) : NULL;

	if (!far)
		return;
	end->peer = ib_end_at(far, peer->port);
	if (end->node->is_switch && !far->is_switch && !far->skip)
		end->node->last_adapter_port = end->port;
}

static void sort_and_link(struct walk *walk)
{
	struct ib_nodes *nodes = walk->nodes;

	walk->sorted = xcalloc(nodes->count, sizeof(struct ib_node *));
	ib_nodes_sort(nodes);
	for_each(node, nodes)
		walk->sorted[node->serial] = node;
	twalk_r(walk->tree, add_ends, walk);
	ib_nodes_take_ends(nodes);
	for_each(end, &nodes->ends)
		join_end(walk, end);
	free(walk->sorted);
}

/* The first node is the local one. */
static int check_start(const struct ib_port *port, const struct ib_nodes *nodes, char **why)
{
	const struct port_id *id = &port->local.id;

	if (nodes->count && nodes->items->active)
		return STATUS_OK;
	if (port->local.active && (!nodes->count || nodes->items->cause))
		return fail_why(why, STATUS_NO_FABRIC,
				"no node answers on %s port %d; is m_key right?", id->ca,
				id->number);
	return fail_why(why, STATUS_NO_FABRIC,
			"%s port %d is not active; check its link and that a subnet manager runs",
			id->ca, id->number);
}

int ib_discover(const struct ib_port *port, struct ib_nodes *nodes, char **why)
{
	struct walk walk = { nodes };
	struct ib_batch batch = { "Finding links", next_request, take_reply, &walk };
	int status;

	*nodes = (struct ib_nodes){};
	add_probe(&walk, (struct end){});
	status = ib_run(port, IB_SMP_BY_ROUTE, &batch, &walk.count, why) ?:
		 check_start(port, nodes, why);
	if (status)
		ib_nodes_free(nodes);
	else
		sort_and_link(&walk);
	tdestroy(walk.tree, free);
	free(walk.items);
	return status;
}
