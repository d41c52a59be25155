// SPDX-License-Identifier: GPL-2.0
/*
 * The sequence of requests to one node: read, write what differs, read again.
 *
 * Each block of an adapter's table carries a limit, in one of two forms. In the final form,
 * every block has the table's last index. In the running form, the limit never exceeds the
 * block's own end. So a limit at the end of a block does not say whether another block follows,
 * and the only way to find out is to request it.
 *
 * A saved setting may hold values that its own control map does not select. They are sent with
 * a wider map, and a second Set then restores the saved map.
 */

#include <endian.h>
#include <sys/param.h>

#include "ib/sweep.h"

#define FIRST_ENTRY_AT	4
#define BLOCK_SIZE	(IB_BLOCK_ENTRIES * sizeof(u16))

const struct ib_state *ib_wanted(const struct ib_sweep *sweep, size_t index)
{
	const struct ib_config *config = sweep->mode.config;
	const struct ib_node *node = &sweep->fabric->nodes.items[index];

	if (sweep->mode.saved)
		return ib_saved_state(sweep->mode.saved, node);
	return node->is_switch ? &config->switches : &config->adapters;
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

static bool is_set(enum ib_stage stage)
{
	return stage == IB_SET_SETTING || stage == IB_SET_MAP || stage == IB_SET_BLOCK;
}

static void encode_setting(u8 *data, const struct ib_sweep *sweep, size_t index)
{
	ib_setting_to_send(data, ib_wanted(sweep, index), &sweep->agents[index].found,
			   sweep->fabric->nodes.items[index].is_switch);
}

static bool needs_wider_map(const struct ib_sweep *sweep, size_t index)
{
	u8 sent[IB_SETTING_SIZE];

	encode_setting(sent, sweep, index);
	return memcmp(sent, ib_wanted(sweep, index)->setting, sizeof(sent)) != 0;
}

static bool next_request(void *context, size_t index, struct ib_request *request)
{
	const struct ib_sweep *sweep = context;
	const struct ib_agent *agent = &sweep->agents[index];

	request->set = is_set(agent->stage);
	switch (agent->stage) {
	case IB_GET_INFO:
		request->attribute = IB_CC_ATTR_CONGESTION_INFO;
		return true;
	case IB_GET_SETTING:
	case IB_SET_SETTING:
	case IB_SET_MAP:
		request->attribute = sweep->fabric->nodes.items[index].is_switch ?
				     IB_CC_ATTR_SWITCH_CONGESTION_SETTING :
				     IB_CC_ATTR_CA_CONGESTION_SETTING;
		if (agent->stage == IB_SET_SETTING)
			encode_setting(request->data, sweep, index);
		else if (request->set)
			memcpy(request->data, ib_wanted(sweep, index)->setting, IB_SETTING_SIZE);
		return true;
	case IB_GET_BLOCK:
	case IB_SET_BLOCK:
		request->attribute = IB_CC_ATTR_CONGESTION_CONTROL_TABLE;
		request->modifier = request->set ? agent->block : agent->found.blocks;
		if (request->set)
			encode_block(request->data, ib_wanted(sweep, index), agent->block,
				     sweep->mode.running_limit);
		return true;
	case IB_GET_PORTS:
		request->attribute = IB_CC_ATTR_SWITCH_PORT_CONGESTION_SETTING;
		request->modifier = agent->block;
		return true;
	default:
		return false;
	}
}

/* The setting is written before the table, and both are then read again. */
static enum ib_stage next_write(struct ib_agent *agent)
{
	u32 left = agent->to_write & ~agent->written;

	if (left & IB_SETTING)
		return IB_SET_SETTING;
	for (agent->block = 0; left; agent->block++)
		if (left & IB_BLOCK(agent->block))
			return IB_SET_BLOCK;

	agent->before = agent->found;
	agent->found = (struct ib_state){};
	agent->final_limit = false;
	agent->partly_read = false;
	return IB_GET_SETTING;
}

static enum ib_stage after_comparing(const struct ib_sweep *sweep, size_t index)
{
	const struct ib_state *wanted = ib_wanted(sweep, index);
	struct ib_node *node = &sweep->fabric->nodes.items[index];
	struct ib_agent *agent = &sweep->agents[index];
	u32 all = ib_attributes(wanted);

	if (wanted->blocks > (agent->capacity ?: 1)) {
		ib_node_fail(node, "has room for %d entries in its table, and %s has %zu",
			     agent->capacity * IB_BLOCK_ENTRIES,
			     wanted->exact ? "the snapshot" : "cc_cct", ib_entries(wanted));
		return IB_DONE;
	}

	agent->to_write = sweep->mode.force ? all : ib_differing(wanted, &agent->found,
								 node->is_switch);
	/* These adapters accumulate the blocks, and apply a new setting only with a table. */
	if (agent->to_write && sweep->mode.running_limit)
		agent->to_write |= all & ~IB_SETTING;
	return agent->to_write && sweep->mode.write ? next_write(agent) : IB_DONE;
}

/* A switch's ports are read last, as a write may change them. Snapshots do not have them. */
static enum ib_stage after_reading(const struct ib_sweep *sweep, size_t index)
{
	struct ib_agent *agent = &sweep->agents[index];
	enum ib_stage stage;

	if (!sweep->mode.config && !sweep->mode.saved)
		return IB_DONE;
	stage = agent->written ? IB_DONE : after_comparing(sweep, index);
	if (stage == IB_DONE && sweep->mode.config && sweep->fabric->nodes.items[index].is_switch)
		return IB_GET_PORTS;
	return stage;
}

static enum ib_stage take_ports(const struct ib_sweep *sweep, size_t index, const u8 *data)
{
	unsigned int ports = sweep->fabric->nodes.items[index].ports;
	struct ib_agent *agent = &sweep->agents[index];
	unsigned int first = agent->block++ * IB_BLOCK_PORTS;

	for (unsigned int port = first ?: 1; port <= ports && port < first + IB_BLOCK_PORTS; port++)
		ib_find_overrides(port, data, ib_wanted(sweep, index)->setting,
				  agent->found.setting, &agent->overrides);
	return first + IB_BLOCK_PORTS <= ports ? IB_GET_PORTS : IB_DONE;
}

/* Returns whether the next block to request may not exist. */
static bool probing(const struct ib_state *found)
{
	return found->blocks && found->limit < found->blocks * IB_BLOCK_ENTRIES;
}

/* Returns whether to request another block. */
static bool take_block(struct ib_agent *agent, const u8 *data)
{
	u16 limit = mad_get_field((u8 *)data, 0, IB_CC_CONGESTION_CONTROL_TABLE_CCTI_LIMIT_F);
	struct ib_state *found = &agent->found;
	size_t first = (size_t)found->blocks * IB_BLOCK_ENTRIES, end = first + IB_BLOCK_ENTRIES;

	if (probing(found) && limit < first)
		return false;
	found->limit = limit;
	found->table = xreallocarray(found->table, ++found->blocks, BLOCK_SIZE);
	memcpy(found->table + first, data + FIRST_ENTRY_AT, BLOCK_SIZE);
	for (size_t i = first; i < end; i++)
		found->table[i] = be16toh(found->table[i]);

	agent->final_limit |= limit >= end;
	return found->blocks < agent->capacity &&
	       (limit >= end || (limit == end - 1 && !agent->final_limit));
}

static enum ib_stage take_data(const struct ib_sweep *sweep, size_t index, const u8 *data)
{
	struct ib_agent *agent = &sweep->agents[index];

	switch (agent->stage) {
	case IB_GET_INFO:
		agent->capacity = mad_get_field((u8 *)data, 0,
						IB_CC_CONGESTION_INFO_CONTROL_TABLE_CAP_F);
		return IB_GET_SETTING;
	case IB_GET_SETTING:
		memcpy(agent->found.setting, data, IB_SETTING_SIZE);
		return sweep->fabric->nodes.items[index].is_switch ? after_reading(sweep, index) :
								     IB_GET_BLOCK;
	case IB_GET_BLOCK:
		return take_block(agent, data) ? IB_GET_BLOCK : after_reading(sweep, index);
	case IB_GET_PORTS:
		return take_ports(sweep, index, data);
	default:
		agent->written |= agent->stage == IB_SET_BLOCK ? IB_BLOCK(agent->block) :
								 IB_SETTING;
		if (agent->stage == IB_SET_SETTING && needs_wider_map(sweep, index))
			return IB_SET_MAP;
		return next_write(agent);
	}
}

static const char *attribute_name(enum ib_stage stage, bool is_switch)
{
	if (stage == IB_GET_INFO)
		return "CongestionInfo";
	return stage == IB_GET_BLOCK || stage == IB_SET_BLOCK ? IB_TABLE_NAME :
								ib_setting_name(is_switch);
}

/* OpenSM never uses SwitchPortCongestionSetting, so a switch may well lack it. */
static void give_up_ports(struct ib_agent *agent)
{
	agent->partly_read = true;
	agent->stage = IB_DONE;
}

/* qib drops a request for a block that it lacks, so a missing reply is not a failure. */
static enum ib_stage take_end(const struct ib_sweep *sweep, size_t index, int error)
{
	sweep->agents[index].partly_read = error == IB_NO_ANSWER;
	return after_reading(sweep, index);
}

static void take_reply(void *context, size_t index, const struct ib_reply *reply)
{
	const struct ib_sweep *sweep = context;
	struct ib_node *node = &sweep->fabric->nodes.items[index];
	struct ib_agent *agent = &sweep->agents[index];
	const char *what = attribute_name(agent->stage, node->is_switch);
	bool busy = reply->error > 0 && reply->error & IB_STATUS_BUSY;
	bool cut = reply->size < IB_CC_DATA_OFFS + IB_SETTING_SIZE;

	if (agent->stage == IB_GET_PORTS && (reply->error || cut))
		give_up_ports(agent);
	else if (!reply->error && cut)
		ib_node_fail(node, "answers with only %zu bytes of %s", reply->size, what);
	else if (!reply->error)
		agent->stage = take_data(sweep, index, reply->mad + IB_CC_DATA_OFFS);
	else if (agent->stage == IB_GET_BLOCK && probing(&agent->found) && !busy)
		agent->stage = take_end(sweep, index, reply->error);
	else
		ib_node_fail_reply(node, reply->error, what, is_set(agent->stage));
}

struct ib_batch ib_sweep_start(struct ib_sweep *sweep, struct ib_fabric *fabric,
			       struct ib_sweep_mode mode)
{
	const struct ib_nodes *nodes = &fabric->nodes;

	*sweep = (struct ib_sweep){ fabric, mode, xcalloc(nodes->count, sizeof(*sweep->agents)) };
	for (size_t i = 0; i < nodes->count; i++)
		sweep->agents[i].stage = nodes->items[i].is_switch ? IB_GET_SETTING : IB_GET_INFO;
	for_each(node, nodes)
		if (mode.saved && !node->is_gap && !ib_saved_state(mode.saved, node))
			node->skip = node->skip ?: IB_SKIP_NOT_SAVED;
	return (struct ib_batch){
		mode.write ? "Configuring nodes" : "Reading nodes", next_request, take_reply, sweep
	};
}

void ib_sweep_free(struct ib_sweep *sweep)
{
	for (size_t i = 0; i < sweep->fabric->nodes.count; i++) {
		free(sweep->agents[i].found.table);
		free(sweep->agents[i].before.table);
		free(sweep->agents[i].overrides.items);
	}
	free(sweep->agents);
}
