// SPDX-License-Identifier: GPL-2.0
/*
 * The requests to each node's performance agent. All are Gets: every reader of a fabric shares
 * one set of counters, so a reset would corrupt the other readers' rates.
 *
 * A port needs one request if its agent has all counters in one attribute, and otherwise two. A
 * silent node is skipped for the rest of the sweep, and retried in the next.
 */

#include "ib/top/perf.h"
#include "lib/clock.h"

#define CAP_WIDE_DATA		(BIT(9) | BIT(10))
#define CAP_WAIT		BIT(12)
#define CAP2_WIDE_ERRORS	BIT(1)
#define VENDOR_MELLANOX		0x02c9
#define TICK_TRIES		3

/* The number of bytes that are used of each attribute */
#define CLASS_INFO_SIZE		8
#define COUNTERS_SIZE		44
#define WIDE_DATA_SIZE		24
#define WIDE_ERRORS_SIZE	176

#define FIELDS(id)		IB_PC_##id##_F, IB_PC_EXT_##id##_F

static const struct {
	const char *name;
	enum MAD_FIELDS narrow, wide;
	unsigned int narrow_bits;
} counters[IB_COUNTERS] = {
	[IB_SENT] = { "PortXmitData", FIELDS(XMT_BYTES), 32 },
	[IB_RECEIVED] = { "PortRcvData", FIELDS(RCV_BYTES), 32 },
	[IB_WAIT] = { "PortXmitWait", FIELDS(XMT_WAIT), 32 },
	[IB_DISCARDS] = { "PortXmitDiscards", FIELDS(XMT_DISCARDS), 16 },
	[IB_SYMBOL_ERRORS] = { "SymbolErrorCounter", FIELDS(ERR_SYM), 16 },
	[IB_RECOVERIES] = { "LinkErrorRecoveryCounter", FIELDS(LINK_RECOVERS), 8 },
	[IB_LINK_DOWNS] = { "LinkDownedCounter", FIELDS(LINK_DOWNED), 8 },
	[IB_RECEIVE_ERRORS] = { "PortRcvErrors", FIELDS(ERR_RCV), 16 },
	[IB_INTEGRITY_ERRORS] = { "LocalLinkIntegrityErrors", FIELDS(ERR_LOCALINTEG), 4 },
	[IB_OVERRUNS] = { "ExcessiveBufferOverrunErrors", FIELDS(ERR_EXCESS_OVR), 4 },
};

const char *ib_counter_name(enum ib_counter counter)
{
	return counters[counter].name;
}

static u16 first_port_attribute(const struct ib_perf_agent *agent)
{
	return agent->wide_errors ? IB_GSI_PORT_COUNTERS_EXT : IB_GSI_PORT_COUNTERS;
}

/* Only Mellanox switches are asked for their Tick, since only its meaning is published. */
static u16 first_node_attribute(const struct ib_node *node, const struct ib_perf_agent *agent)
{
	if (!agent->known)
		return CLASS_PORT_INFO;
	if (node->is_switch && node->vendor == VENDOR_MELLANOX && agent->tick_tries < TICK_TRIES)
		return IB_GSI_PORT_SAMPLES_CONTROL;
	return first_port_attribute(agent);
}

static bool next_request(void *context, size_t index, struct ib_request *request)
{
	const struct ib_perf *perf = context;
	const struct ib_node *node = &perf->nodes->items[index];
	const struct ib_perf_agent *agent = &perf->agents[index];

	if (!agent->attribute || agent->end == node->ends.count)
		return false;
	request->lid = node->id.lid;
	request->attribute = agent->attribute;
	if (agent->attribute != CLASS_PORT_INFO)
		mad_set_field(request->data, 0, IB_PC_PORT_SELECT_F,
			      node->ends.items[agent->end].port);
	return true;
}

static void take_class_info(struct ib_perf_agent *agent, u8 *data)
{
	u32 mask = mad_get_field(data, 0, IB_CPI_CAPMASK_F);

	agent->known = true;
	agent->wide_errors = mad_get_field(data, 0, IB_CPI_CAPMASK2_F) & CAP2_WIDE_ERRORS;
	agent->wide_data = agent->wide_errors || mask & CAP_WIDE_DATA;
	agent->advertises_wait = mask & CAP_WAIT;
}

/* SwitchX and Switch-IB report 31, per lane as specified. Quantum reports 7, per port. */
static void take_tick(struct ib_perf_agent *agent, u8 *data, bool slow)
{
	u32 tick = data ? mad_get_field(data, 0, IB_PSC_TICK_F) : 0;

	agent->tick_tries = slow ? agent->tick_tries + 1 : TICK_TRIES;
	agent->lane_tick = tick == 31 ? 32 : 0;
	agent->port_tick = tick == 7 ? 8 : 0;
}

static void take_counters(const struct ib_perf_agent *agent, struct ib_port_sample *sample,
			  u8 *data)
{
	bool wide = agent->attribute == IB_GSI_PORT_COUNTERS_EXT;
	double now = monotonic_time();

	for (enum ib_counter i = 0; i < IB_COUNTERS; i++) {
		if (wide != (i < IB_WAIT ? agent->wide_data : agent->wide_errors))
			continue;
		sample->values[i] = wide ? mad_get_field64(data, 0, counters[i].wide) :
					    mad_get_field(data, 0, counters[i].narrow);
		sample->read |= BIT(i);
		if (sample->values[i] == (wide ? ~0ULL : BIT(counters[i].narrow_bits) - 1))
			sample->saturated |= BIT(i);
	}
	if (wide == agent->wide_data)
		sample->data_time = now;
	if (wide == agent->wide_errors)
		sample->wait_time = now;
}

static size_t size_needed(const struct ib_perf_agent *agent)
{
	if (agent->attribute == IB_GSI_PORT_COUNTERS_EXT)
		return agent->wide_errors ? WIDE_ERRORS_SIZE : WIDE_DATA_SIZE;
	return agent->attribute == IB_GSI_PORT_COUNTERS ? COUNTERS_SIZE : CLASS_INFO_SIZE;
}

static char *cause_of(u16 attribute, const struct ib_reply *reply)
{
	const char *what = attribute == CLASS_PORT_INFO ? "ClassPortInfo" :
			   attribute == IB_GSI_PORT_COUNTERS ? "PortCounters" :
			   "PortCountersExtended";

	if (reply->error == IB_NO_ANSWER)
		return xasprintf("does not answer a Get of %s", what);
	if (!reply->error)
		return xasprintf("answers with only %zu bytes of %s", reply->size, what);
	return ib_status_text(reply->error, what, false);
}

/* @data is NULL if there was no valid reply. Returns the next attribute to request. */
static u16 take_port(struct ib_perf *perf, const struct ib_node *node, struct ib_perf_agent *agent,
		     u8 *data)
{
	if (data)
		take_counters(agent, &perf->now[node->ends.items + agent->end -
						perf->nodes->ends.items], data);
	if (agent->attribute == IB_GSI_PORT_COUNTERS && agent->wide_data && !agent->extended_failed)
		return IB_GSI_PORT_COUNTERS_EXT;
	agent->end++;
	return first_port_attribute(agent);
}

static void take_reply(void *context, size_t index, const struct ib_reply *reply)
{
	struct ib_perf *perf = context;
	const struct ib_node *node = &perf->nodes->items[index];
	struct ib_perf_agent *agent = &perf->agents[index];
	bool good = !reply->error && reply->size >= IB_PC_DATA_OFFS + size_needed(agent);
	bool slow = reply->error == IB_NO_ANSWER || reply->error & IB_STATUS_BUSY;
	u8 *data = good ? (u8 *)reply->mad + IB_PC_DATA_OFFS : NULL;

	if (agent->attribute == IB_GSI_PORT_SAMPLES_CONTROL) {
		take_tick(agent, data, slow);
		agent->attribute = first_port_attribute(agent);
		return;
	}
	if (!good && !agent->cause)
		agent->cause = cause_of(agent->attribute, reply);

	if (agent->attribute == CLASS_PORT_INFO) {
		if (good)
			take_class_info(agent, data);
		agent->attribute = good ? first_node_attribute(node, agent) : 0;
	} else if (slow && agent->attribute == first_port_attribute(agent)) {
		agent->attribute = 0;
	} else {
		agent->extended_failed |= slow;
		agent->attribute = take_port(perf, node, agent, data);
	}
}

struct ib_batch ib_perf_sweep(struct ib_perf *perf)
{
	struct ib_port_sample *oldest = perf->before;

	perf->before = perf->now;
	perf->now = memset(oldest, 0, perf->nodes->ends.count * sizeof(*oldest));
	for (size_t i = 0; i < perf->nodes->count; i++) {
		const struct ib_node *node = &perf->nodes->items[i];
		struct ib_perf_agent *agent = &perf->agents[i];

		free(agent->cause);
		agent->cause = NULL;
		agent->attribute = ib_node_is_usable(node) ? first_node_attribute(node, agent) : 0;
		agent->end = 0;
		agent->extended_failed = false;
	}
	return (struct ib_batch){ "Reading counters", next_request, take_reply, perf };
}

void ib_perf_start(struct ib_perf *perf, const struct ib_nodes *nodes)
{
	*perf = (struct ib_perf){
		nodes, xcalloc(nodes->count, sizeof(*perf->agents)),
		xcalloc(nodes->ends.count + 1, sizeof(*perf->before)),
		xcalloc(nodes->ends.count + 1, sizeof(*perf->now)),
	};
}

void ib_perf_free(struct ib_perf *perf)
{
	for (size_t i = 0; i < perf->nodes->count; i++)
		free(perf->agents[i].cause);
	free(perf->agents);
	free(perf->before);
	free(perf->now);
}
