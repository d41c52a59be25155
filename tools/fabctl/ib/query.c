// SPDX-License-Identifier: GPL-2.0
/*
 * Querying each node's congestion control agent, and verifying which node answered.
 *
 * A request goes to a LID and its reply has no GUID, but the subnet manager may reassign LIDs
 * at any time. So each LID is asked for its NodeInfo afterwards. That query takes the same
 * route, so it also distinguishes a broken route from a wrong key.
 */

#include "ib/fabric.h"

struct query {
	struct ib_fabric *fabric;
	const struct ib_batch *batch;
	bool *unchecked;		/* for each node: its LID check is pending */
};

static bool next_of_batch(void *context, size_t index, struct ib_request *request)
{
	const struct query *query = context;
	const struct ib_node *node = &query->fabric->nodes.items[index];

	if (!ib_node_is_usable(node))
		return false;
	query->unchecked[index] = true;
	request->lid = node->id.lid;
	return query->batch->next(query->batch->context, index, request);
}

static void take_for_batch(void *context, size_t index, const struct ib_reply *reply)
{
	const struct ib_batch *batch = ((struct query *)context)->batch;

	batch->take(batch->context, index, reply);
}

static bool next_lid_check(void *context, size_t index, struct ib_request *request)
{
	const struct query *query = context;

	request->lid = query->fabric->nodes.items[index].id.lid;
	request->attribute = IB_ATTR_NODE_INFO;
	return query->unchecked[index];
}

static bool is_reply_of(const struct ib_node *node, const struct ib_reply *reply)
{
	u8 *info = (u8 *)reply->mad + IB_SMP_DATA_OFFS;

	return mad_get_field64(info, 0, IB_NODE_GUID_F) == node->id.guid &&
	       (node->is_switch ||
		mad_get_field64(info, 0, IB_NODE_PORT_GUID_F) == node->port_guid);
}

/* Returns a cause that overrides any earlier one, or NULL. */
static const char *cause_of(const struct ib_node *node, const struct ib_reply *reply)
{
	static const char unreachable[] =
		"cannot be reached; a link on the way may be down, and not routed around yet";

	if (!reply->error && !is_reply_of(node, reply))
		return "lost its LID to another node during the run; run this again";
	if (node->unanswered && !node->active)
		return "is not active; the subnet manager has not set its link up yet";
	if (reply->error && node->unanswered)
		return unreachable;
	if (reply->error && !node->cause)
		return "did not confirm that it still has its LID; run this again";
	return NULL;
}

static void take_lid_check(void *context, size_t index, const struct ib_reply *reply)
{
	const struct query *query = context;
	struct ib_node *node = &query->fabric->nodes.items[index];
	const char *cause = cause_of(node, reply);

	query->unchecked[index] = false;
	if (cause) {
		free(node->cause);
		node->cause = xstrdup(cause);
	} else if (node->unanswered && query->fabric->port.local.full_pkey == NO_PKEY) {
		append(&node->cause,
		       ", or be a limited member like the local port, which lacks the partition key 0xffff");
	}
}

int ib_query_nodes(struct ib_fabric *fabric, const struct ib_batch *batch, char **why)
{
	__autofree bool *unchecked = xcalloc(fabric->nodes.count, sizeof(bool));
	const size_t *count = &fabric->nodes.count;
	struct query query = { fabric, batch, unchecked };
	struct ib_batch requests = { batch->title, next_of_batch, take_for_batch, &query };
	struct ib_batch lid_check = { "Checking LIDs", next_lid_check, take_lid_check, &query };

	return ib_run(&fabric->port, IB_CONGESTION, &requests, count, why) ?:
	       ib_run(&fabric->port, IB_SMP_BY_LID, &lid_check, count, why);
}
