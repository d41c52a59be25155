// SPDX-License-Identifier: GPL-2.0
/* The switches and adapter ports of a fabric, and why one has failed. */

#include <stdlib.h>

#include "ib/node.h"
#include "ib/transport.h"

#define STATUS_REDIRECT		0x02
#define STATUS_CODE		0x1c
#define CODE_BAD_FIELD		0x1c

struct ib_node *ib_node_add(struct ib_nodes *nodes, struct identity id)
{
	id.name = xstrdup(id.name);
	nodes->items = grow(nodes->items, nodes->count, sizeof(*nodes->items));
	nodes->items[nodes->count] = (struct ib_node){ id };
	return &nodes->items[nodes->count++];
}

static void free_node(struct ib_node *node)
{
	free((char *)node->id.name);
	free(node->cause);
}

void ib_nodes_free(struct ib_nodes *nodes)
{
	for (size_t i = 0; i < nodes->count; i++)
		free_node(&nodes->items[i]);
	free(nodes->items);
	*nodes = (struct ib_nodes){};
}

static int by_lid_and_identity(const void *left, const void *right)
{
	const struct identity *a = left, *b = right;

	return ORDER(a->lid, b->lid) ?: ORDER(a->guid, b->guid) ?: ORDER(a->port, b->port);
}

/* The planes of an XDR port have one GUID and one LID. */
static void merge_planes(struct ib_nodes *nodes)
{
	struct ib_node *last = nodes->items;

	for (struct ib_node *node = last + 1; node < nodes->items + nodes->count; node++) {
		if (node->id.lid && node->id.lid == last->id.lid &&
		    node->id.guid == last->id.guid &&
		    node->port_guid == last->port_guid)
			free_node(node);
		else
			*++last = *node;
	}
	nodes->count = last + 1 - nodes->items;
}

void ib_nodes_sort(struct ib_nodes *nodes)
{
	struct ib_node *items = nodes->items;

	qsort(items, nodes->count, sizeof(*items), by_lid_and_identity);
	merge_planes(nodes);
	for (size_t i = 0; i < nodes->count; i++) {
		u32 lid = items[i].id.lid;

		if (!lid)
			ib_node_fail(&items[i], "has no LID; the subnet manager has not set it up");
		else if ((i && items[i - 1].id.lid == lid) ||
			 (i + 1 < nodes->count && items[i + 1].id.lid == lid))
			ib_node_fail(&items[i], "shares its LID with another node");
	}
}

static int against_lids(const void *key, const void *element)
{
	const struct ib_node *node = element;
	u32 lid = *(const u32 *)key;

	return lid < node->id.lid ? -1 : !node->id.lid || lid - node->id.lid >= 1U << node->lmc;
}

const struct ib_node *ib_node_at(const struct ib_nodes *nodes, u32 lid)
{
	return bsearch(&lid, nodes->items, nodes->count, sizeof(*nodes->items), against_lids);
}

bool ib_nodes_have_port(const struct ib_nodes *nodes, u64 port_guid)
{
	for (size_t i = 0; i < nodes->count; i++)
		if (!nodes->items[i].is_gap && nodes->items[i].port_guid == port_guid)
			return true;
	return false;
}

void ib_node_fail(struct ib_node *node, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	node->cause = node->cause ?: xvasprintf(format, args);
	va_end(args);
}

void ib_node_fail_by(struct ib_node *node, int error, const char *what, bool set)
{
	const char *method = set ? "Set" : "Get";

	node->unanswered = error == IB_NO_ANSWER;
	if (error == IB_NO_ANSWER && set)
		ib_node_fail(node, "answers Gets but no Set of %s; it may want another cc_key",
			     what);
	else if (error == IB_NO_ANSWER)
		ib_node_fail(node,
			     "does not answer a Get of %s; it may lack congestion control or want another cc_key",
			     what);
	else if (error & IB_STATUS_BUSY)
		ib_node_fail(node, "stays busy for a %s of %s", method, what);
	else if (error & STATUS_REDIRECT)
		ib_node_fail(node, "redirects a %s of %s, which fabctl cannot follow", method,
			     what);
	else if ((error & STATUS_CODE) == CODE_BAD_FIELD)
		ib_node_fail(node, "rejects a value in a %s of %s (status %#x)", method, what,
			     error);
	else if (error & STATUS_CODE)
		ib_node_fail(node, "does not support a %s of %s (status %#x)", method, what, error);
	else
		ib_node_fail(node, "refuses a %s of %s (status %#x)", method, what, error);
}
