// SPDX-License-Identifier: GPL-2.0
/*
 * A node's congestion control agent. It shares nothing with fabctl: the offsets
 * are those of OpenSM's ib_types.h. A Set changes what its control map selects.
 */

#include <string.h>

#include "agent.h"

enum { METHOD = 3, STATUS = 4, TRANSACTION = 8, ATTRIBUTE = 16, MODIFIER = 20 };
enum { KEY = 24, LOG = 32, DATA = 64 };
enum { GET = 0x01, SET = 0x02, GET_RESPONSE = 0x81 };
enum { INFO = 0x11, CONGESTION_LOG = 0x13, SWITCH_SETTING, PORT_SETTING, CA_SETTING, TABLE };
enum { DROP = -1, GOOD, BUSY, UNSUPPORTED = 0x0c, BAD_FIELD = 0x1c };

#define MAD_SIZE	256
#define THRESHOLD	68
#define BLOCK_PORTS	32

static uint64_t get(const uint8_t *bytes, int size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | *bytes++;
	return value;
}

static void put16(uint8_t *bytes, unsigned int value)
{
	bytes[0] = value >> 8;
	bytes[1] = value;
}

static void set_switch(struct agent_node *node, const uint8_t *data)
{
	static const struct {
		int offset, size;
	} parts[] = { { 4, 32 }, { 36, 32 }, { THRESHOLD, 2 }, { 70, 4 }, { 74, 2 } };
	uint8_t *setting = node->state.setting;

	memcpy(setting, data, 4);
	for (int bit = 0; bit < 5; bit++)
		if (get(data, 4) >> bit & 1)
			memcpy(setting + parts[bit].offset, data + parts[bit].offset,
			       parts[bit].size);
	if (node->faults.clamp && setting[THRESHOLD] >> 4 > node->faults.clamp)
		setting[THRESHOLD] = node->faults.clamp << 4;
}

static void set_ports(struct agent_node *node, size_t block, const uint8_t *data)
{
	for (size_t i = 0; i < BLOCK_PORTS; i++)
		if (data[4 * i] & 0x80)
			memcpy(node->state.ports[BLOCK_PORTS * block + i], data + 4 * i, 4);
}

/* qib shows new settings only once a block of the table has followed them. */
static void set_adapter(struct agent_node *node, const uint8_t *data)
{
	uint8_t *staged = node->state.staged;

	memcpy(staged, data, 4);
	for (size_t sl = 0; sl < 16; sl++) {
		uint8_t *entry = staged + 4 + 8 * sl;

		if (get(data + 2, 2) >> sl & 1)
			memcpy(entry, data + 4 + 8 * sl, 5);
		if (node->faults.clamp && entry[2] > node->faults.clamp)
			entry[2] = node->faults.clamp;
	}
	if (!node->faults.running)
		memcpy(node->state.setting, staged, AGENT_SETTING_SIZE);
}

/* qib adds the blocks up, and starts again at a limit within the first. */
static void set_block(struct agent_node *node, unsigned int block, const uint8_t *data)
{
	unsigned int limit = get(data, 2);

	if (node->faults.running && limit >= 64)
		limit = node->state.limit + limit % 64 + 1;
	node->state.limit = limit;
	memcpy(node->state.table[block], data + 4, AGENT_BLOCK_SIZE);
	memcpy(node->state.setting, node->state.staged, AGENT_SETTING_SIZE);
}

static int get_block(const struct agent_node *node, unsigned int block, uint8_t *data)
{
	unsigned int limit = node->state.limit;

	if (node->faults.running && block && block >= (limit + 1) / 64)
		return DROP;
	put16(data, node->faults.running ? 64 * block + 63 : limit);
	memcpy(data + 4, node->state.table[block], AGENT_BLOCK_SIZE);
	return GOOD;
}

static unsigned int capacity(const struct agent_node *node)
{
	return node->faults.capacity ?: AGENT_BLOCKS;
}

static int do_get(struct agent_node *node, bool is_switch, uint8_t *mad)
{
	memset(mad + LOG, 0, MAD_SIZE - LOG);
	switch (get(mad + ATTRIBUTE, 2)) {
	case INFO:
		mad[DATA + 2] = is_switch ? 0 : capacity(node);
		return GOOD;
	case CONGESTION_LOG:
		memcpy(mad + LOG, node->state.log, AGENT_LOG_SIZE);
		mad[LOG] = is_switch ? 1 : 2;
		return GOOD;
	case PORT_SETTING:
		memcpy(mad + DATA, node->state.ports[BLOCK_PORTS * get(mad + MODIFIER, 4)],
		       AGENT_BLOCK_SIZE);
		return GOOD;
	case TABLE:
		return get_block(node, get(mad + MODIFIER, 4), mad + DATA);
	default:
		memcpy(mad + DATA, node->state.setting, AGENT_SETTING_SIZE);
		return GOOD;
	}
}

/* The reply repeats the request, so only a Get shows what was stored. */
static int do_set(struct agent_node *node, const uint8_t *mad)
{
	if (node->faults.reject)
		return BAD_FIELD;
	if (node->faults.forget)
		return GOOD;
	switch (get(mad + ATTRIBUTE, 2)) {
	case SWITCH_SETTING:
		set_switch(node, mad + DATA);
		return GOOD;
	case PORT_SETTING:
		set_ports(node, get(mad + MODIFIER, 4), mad + DATA);
		return GOOD;
	case CA_SETTING:
		set_adapter(node, mad + DATA);
		return GOOD;
	case TABLE:
		set_block(node, get(mad + MODIFIER, 4), mad + DATA);
		return GOOD;
	default:
		return UNSUPPORTED;
	}
}

static bool has_attribute(bool is_switch, unsigned int attribute)
{
	return attribute == INFO || attribute == CONGESTION_LOG ||
	       (is_switch ? attribute == SWITCH_SETTING || attribute == PORT_SETTING :
			    attribute == CA_SETTING || attribute == TABLE);
}

static bool count_down(uint64_t *count)
{
	return *count && (*count)--;
}

static int status_for(struct agent_node *node, bool is_switch, uint8_t *mad)
{
	unsigned int attribute = get(mad + ATTRIBUTE, 2);

	if (count_down(&node->faults.lose))
		return DROP;
	if (node->faults.key && node->faults.key != get(mad + KEY, 8) &&
	    (mad[METHOD] == SET || node->faults.protect))
		return DROP;
	if (count_down(&node->faults.busy))
		return BUSY;
	if (node->faults.unsupported || !has_attribute(is_switch, attribute) ||
	    (attribute == PORT_SETTING && node->faults.portless))
		return UNSUPPORTED;
	if (attribute == PORT_SETTING && get(mad + MODIFIER, 4) >= AGENT_PORTS / BLOCK_PORTS)
		return BAD_FIELD;
	if (attribute == TABLE && get(mad + MODIFIER, 4) >= capacity(node))
		return BAD_FIELD;
	return mad[METHOD] == SET ? do_set(node, mad) : do_get(node, is_switch, mad);
}

enum agent_verdict agent_answer(struct agent_node *node, bool is_switch, uint8_t *mad)
{
	int status;

	if (mad[METHOD] == SET && count_down(&node->faults.stall) && !node->faults.stall)
		node->faults.silent = 1;
	if (node->faults.silent)
		return AGENT_SILENCE;
	if (count_down(&node->faults.stray)) {
		memset(mad + LOG, 0, MAD_SIZE - LOG);
		mad[TRANSACTION + 4] ^= 0x80;
		mad[METHOD] = GET_RESPONSE;
		return AGENT_REPLY;
	}
	status = status_for(node, is_switch, mad);
	if (status == DROP)
		return AGENT_TIME_OUT;
	mad[METHOD] = GET_RESPONSE;
	put16(mad + STATUS, status);
	return AGENT_REPLY;
}
