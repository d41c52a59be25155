// SPDX-License-Identifier: GPL-2.0
/*
 * The requests to one node, in their order: read, write what differs, read again.
 *
 * A block of an adapter's table carries a limit, in one of two forms. The final
 * form is the table's last index, in every block. The running form goes no
 * further than the block's own end. So a limit at the end of a block does not
 * tell whether another follows, and the only way to know is to ask for it.
 */

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "ib/sweep.h"

#define FIRST_ENTRY_AT	4
#define BLOCK_SIZE	(IB_BLOCK_ENTRIES * sizeof(u16))

const struct ib_state *ib_wanted(const struct ib_tour *tour, size_t index)
{
	const struct ib_config *config = tour->plan.config;

	return tour->fabric->nodes.items[index].is_switch ? &config->switches : &config->adapters;
}

const char *ib_setting_name(bool is_switch)
{
	return is_switch ? "SwitchCongestionSetting" : "CACongestionSetting";
}

static void encode_block(u8 *data, const struct ib_state *state, size_t block, bool running)
{
	size_t first = block * IB_BLOCK_ENTRIES;

	mad_set_field(data, 0, IB_CC_CONGESTION_CONTROL_TABLE_CCTI_LIMIT_F,
		      running ? MIN(state->limit, first + IB_BLOCK_ENTRIES - 1) : state->limit);
	for (size_t i = 0; i < IB_BLOCK_ENTRIES; i++) {
		u16 entry = htobe16(state->table[first + i]);

		memcpy(data + FIRST_ENTRY_AT + i * sizeof(entry), &entry, sizeof(entry));
	}
}

static bool next_request(void *context, size_t index, struct ib_request *request)
{
	const struct ib_tour *tour = context;
	const struct ib_visit *visit = &tour->visits[index];

	request->set = visit->stage == IB_SET_SETTING || visit->stage == IB_SET_BLOCK;
	switch (visit->stage) {
	case IB_GET_INFO:
		request->attribute = IB_CC_ATTR_CONGESTION_INFO;
		return true;
	case IB_GET_SETTING:
	case IB_SET_SETTING:
		request->attribute = tour->fabric->nodes.items[index].is_switch ?
				     IB_CC_ATTR_SWITCH_CONGESTION_SETTING :
				     IB_CC_ATTR_CA_CONGESTION_SETTING;
		if (request->set)
			memcpy(request->data, ib_wanted(tour, index)->setting, IB_SETTING_SIZE);
		return true;
	case IB_GET_BLOCK:
	case IB_SET_BLOCK:
		request->attribute = IB_CC_ATTR_CONGESTION_CONTROL_TABLE;
		request->modifier = request->set ? visit->block : visit->found.blocks;
		if (request->set)
			encode_block(request->data, ib_wanted(tour, index), visit->block,
				     tour->plan.running_limit);
		return true;
	case IB_GET_PORTS:
		request->attribute = IB_CC_ATTR_SWITCH_PORT_CONGESTION_SETTING;
		request->modifier = visit->block;
		return true;
	default:
		return false;
	}
}

/* The setting goes before the table, and the second reading after both. */
static enum ib_stage next_write(struct ib_visit *visit)
{
	u32 left = visit->due & ~visit->written;

	if (left & IB_THE_SETTING)
		return IB_SET_SETTING;
	for (visit->block = 0; left; visit->block++)
		if (left & IB_BLOCK(visit->block))
			return IB_SET_BLOCK;

	visit->before = visit->found;
	visit->found = (struct ib_state){};
	visit->final_limit = false;
	return IB_GET_SETTING;
}

static enum ib_stage after_comparing(const struct ib_tour *tour, size_t index)
{
	const struct ib_state *wanted = ib_wanted(tour, index);
	struct ib_node *node = &tour->fabric->nodes.items[index];
	struct ib_visit *visit = &tour->visits[index];
	u32 all = ib_attributes(wanted);

	if (wanted->blocks > (visit->capacity ?: 1)) {
		ib_node_fail(node, "has room for %d entries in its table, and cc_cct has %zu",
			     visit->capacity * IB_BLOCK_ENTRIES, ib_entries(wanted));
		return IB_DONE;
	}

	visit->due = tour->plan.force ? all : ib_differing(wanted, &visit->found, node->is_switch);
	/* Such adapters add the blocks up, and take a new setting only with a table. */
	if (visit->due && tour->plan.running_limit)
		visit->due |= all & ~IB_THE_SETTING;
	return visit->due && tour->plan.write ? next_write(visit) : IB_DONE;
}

/* A switch's ports come last, since a write may change them. */
static enum ib_stage after_reading(const struct ib_tour *tour, size_t index)
{
	struct ib_visit *visit = &tour->visits[index];
	enum ib_stage stage;

	if (!tour->plan.config)
		return IB_DONE;
	stage = visit->written ? IB_DONE : after_comparing(tour, index);
	return stage == IB_DONE && tour->fabric->nodes.items[index].is_switch ? IB_GET_PORTS : stage;
}

static enum ib_stage take_ports(const struct ib_tour *tour, size_t index, const u8 *data)
{
	unsigned int ports = tour->fabric->nodes.items[index].ports;
	struct ib_visit *visit = &tour->visits[index];
	unsigned int first = visit->block++ * IB_BLOCK_PORTS;

	for (unsigned int port = first ?: 1; port <= ports && port < first + IB_BLOCK_PORTS; port++)
		ib_find_overrides(port, data, ib_wanted(tour, index)->setting, visit->found.setting,
				  &visit->overrides, &visit->override_count);
	return first + IB_BLOCK_PORTS <= ports ? IB_GET_PORTS : IB_DONE;
}

/* Is the block that is asked for one that need not exist? */
static bool probing(const struct ib_state *found)
{
	return found->blocks && found->limit < found->blocks * IB_BLOCK_ENTRIES;
}

/* Returns whether to ask for another. */
static bool take_block(struct ib_visit *visit, const u8 *data)
{
	u16 limit = mad_get_field((u8 *)data, 0, IB_CC_CONGESTION_CONTROL_TABLE_CCTI_LIMIT_F);
	struct ib_state *found = &visit->found;
	size_t first = (size_t)found->blocks * IB_BLOCK_ENTRIES, end = first + IB_BLOCK_ENTRIES;

	if (probing(found) && limit < first)
		return false;
	found->limit = limit;
	found->table = xreallocarray(found->table, ++found->blocks, BLOCK_SIZE);
	memcpy(found->table + first, data + FIRST_ENTRY_AT, BLOCK_SIZE);
	for (size_t i = first; i < end; i++)
		found->table[i] = be16toh(found->table[i]);

	visit->final_limit |= limit >= end;
	return found->blocks < visit->capacity &&
	       (limit >= end || (limit == end - 1 && !visit->final_limit));
}

static enum ib_stage take_data(const struct ib_tour *tour, size_t index, const u8 *data)
{
	struct ib_visit *visit = &tour->visits[index];

	switch (visit->stage) {
	case IB_GET_INFO:
		visit->capacity = mad_get_field((u8 *)data, 0,
						IB_CC_CONGESTION_INFO_CONTROL_TABLE_CAP_F);
		return IB_GET_SETTING;
	case IB_GET_SETTING:
		memcpy(visit->found.setting, data, IB_SETTING_SIZE);
		return tour->fabric->nodes.items[index].is_switch ? after_reading(tour, index) :
							      IB_GET_BLOCK;
	case IB_GET_BLOCK:
		return take_block(visit, data) ? IB_GET_BLOCK : after_reading(tour, index);
	case IB_GET_PORTS:
		return take_ports(tour, index, data);
	default:
		visit->written |= visit->stage == IB_SET_SETTING ? IB_THE_SETTING :
								   IB_BLOCK(visit->block);
		return next_write(visit);
	}
}

static const char *attribute_name(enum ib_stage stage, bool is_switch)
{
	if (stage == IB_GET_INFO)
		return "CongestionInfo";
	return stage == IB_GET_BLOCK || stage == IB_SET_BLOCK ? IB_TABLE_NAME :
								ib_setting_name(is_switch);
}

/* OpenSM never uses that attribute, so a switch may well lack it. */
static void give_up_ports(struct ib_visit *visit)
{
	visit->ports_unread = true;
	visit->stage = IB_DONE;
}

static void take_reply(void *context, size_t index, const struct ib_reply *reply)
{
	const struct ib_tour *tour = context;
	struct ib_node *node = &tour->fabric->nodes.items[index];
	struct ib_visit *visit = &tour->visits[index];
	const char *what = attribute_name(visit->stage, node->is_switch);
	bool busy = reply->error > 0 && reply->error & IB_STATUS_BUSY;
	bool cut = reply->size < IB_CC_DATA_OFFS + IB_SETTING_SIZE;

	if (visit->stage == IB_GET_PORTS && (reply->error || cut))
		give_up_ports(visit);
	else if (!reply->error && cut)
		ib_node_fail(node, "answers with only %zu bytes of %s", reply->size, what);
	else if (!reply->error)
		visit->stage = take_data(tour, index, reply->mad + IB_CC_DATA_OFFS);
	else if (visit->stage == IB_GET_BLOCK && probing(&visit->found) && !busy)
		visit->stage = after_reading(tour, index);
	else
		ib_node_fail_by(node, reply->error, what,
				visit->stage == IB_SET_SETTING || visit->stage == IB_SET_BLOCK);
}

struct ib_job ib_tour_start(struct ib_tour *tour, struct ib_fabric *fabric, struct ib_plan plan)
{
	const struct ib_nodes *nodes = &fabric->nodes;

	*tour = (struct ib_tour){ fabric, plan, xcalloc(nodes->count, sizeof(*tour->visits)) };
	for (size_t i = 0; i < nodes->count; i++)
		tour->visits[i].stage = nodes->items[i].is_switch ? IB_GET_SETTING : IB_GET_INFO;
	return (struct ib_job){ plan.write ? "Configuring nodes" : "Reading nodes", next_request,
				take_reply, tour };
}

void ib_tour_free(struct ib_tour *tour)
{
	for (size_t i = 0; i < tour->fabric->nodes.count; i++) {
		free(tour->visits[i].found.table);
		free(tour->visits[i].before.table);
		free(tour->visits[i].overrides);
	}
	free(tour->visits);
}
