// SPDX-License-Identifier: GPL-2.0
/* Reading the congestion logs. The layouts are libibmad's, so the values match ibccquery's. */

#include "ib/fabric.h"
#include "ib/log.h"

#define LOG_NAME	"CongestionLog"
#define MIN_LOG_SIZE	40
/* The unit that Linux's hfi1 uses for Omni-Path. InfiniBand is inferred to use the same. */
#define STAMP_SECONDS	(1024 / 1e9)

#define SWITCH_EVENT(id)	IB_CC_CONGESTION_LOG_ENTRY_SWITCH_##id##_F
#define ADAPTER_EVENT(id)	IB_CC_CONGESTION_LOG_ENTRY_CA_##id##_F

/* Indexed by is_switch */
static const struct layout {
	u8 log_type;
	enum MAD_FIELDS counter, timestamp;
	size_t first_event, event_size;
	struct ib_event_field fields[IB_EVENT_FIELDS + 1];
} layouts[] = {
	{ 2, IB_CC_CONGESTION_LOG_CA_THRESHOLD_EVENT_COUNTER_F,
	  IB_CC_CONGESTION_LOG_CA_CURRENT_TIMESTAMP_F, 12, 16, {
		{ "local_lid", ADAPTER_EVENT(LOCAL_LID_CN) },
		{ "local_qp", ADAPTER_EVENT(LOCAL_QP_CN_ENTRY) },
		{ "remote_lid", ADAPTER_EVENT(REMOTE_LID_CN_ENTRY), "remote" },
		{ "remote_qp", ADAPTER_EVENT(REMOTE_QP_NUMBER_CN_ENTRY) },
		{ "sl", ADAPTER_EVENT(SL_CN_ENTRY) },
		{ "service_type", ADAPTER_EVENT(SERVICE_TYPE_CN_ENTRY) },
		{ "timestamp", ADAPTER_EVENT(TIMESTAMP_CN_ENTRY) },
	} },
	{ 1, IB_CC_CONGESTION_LOG_SWITCH_LOG_EVENTS_COUNTER_F,
	  IB_CC_CONGESTION_LOG_SWITCH_CURRENT_TIME_STAMP_F, 40, 12, {
		{ "slid", SWITCH_EVENT(SLID), "source" },
		{ "dlid", SWITCH_EVENT(DLID), "destination" },
		{ "sl", SWITCH_EVENT(SL) },
		{ "timestamp", SWITCH_EVENT(TIMESTAMP) },
	} },
};

struct logs {
	struct ib_fabric *fabric;
	struct ib_log *of;
};

static bool all_zero(const u8 *bytes, size_t size)
{
	while (size && !bytes[size - 1])
		size--;
	return !size;
}

/* Fills @mask, big-endian, with a switch's congested ports or a CA's SLs. Returns its size. */
static size_t congested(u8 *data, bool is_switch, u8 mask[IB_MASK_SIZE])
{
	u16 sls;

	if (is_switch) {
		mad_get_array(data, 0, IB_CC_CONGESTION_LOG_SWITCH_PORTMAP_F, mask);
		return IB_MASK_SIZE;
	}
	sls = mad_get_field(data, 0, IB_CC_CONGESTION_LOG_CA_THRESHOLD_CONGESTION_EVENT_MAP_F);
	mask[0] = sls >> 8;
	mask[1] = sls;
	return sizeof(sls);
}

static void add_event(struct ib_log *log, u8 *event)
{
	for (size_t i = 0; log->fields[i].key; i++)
		log->events[log->event_count][i] = mad_get_field(event, 0, log->fields[i].id);
	log->event_count++;
}

static void decode(struct ib_log *log, bool is_switch, u8 *data, size_t size)
{
	const struct layout *layout = &layouts[is_switch];
	size_t at = layout->first_event;
	u8 mask[IB_MASK_SIZE];
	size_t mask_size = congested(data, is_switch, mask);

	log->fields = layout->fields;
	log->counter = mad_get_field(data, 0, layout->counter);
	log->timestamp = mad_get_field(data, 0, layout->timestamp);
	log->empty = !log->counter && all_zero(mask, mask_size) && all_zero(data + at, size - at);
	for (size_t bit = 0; bit < 8 * mask_size; bit++)
		if (mask[mask_size - 1 - bit / 8] >> bit % 8 & 1)
			log->congested[log->congested_count++] = bit;
	for (; at + layout->event_size <= size; at += layout->event_size)
		if (!all_zero(data + at, layout->event_size))
			add_event(log, data + at);
}

void ib_take_log(struct ib_log *log, struct ib_node *node, const struct ib_reply *reply)
{
	u8 *data, type;

	if (reply->error) {
		ib_node_fail_reply(node, reply->error, LOG_NAME, false);
		return;
	}
	data = (u8 *)reply->mad + IB_CC_LOG_DATA_OFFS;
	type = mad_get_field(data, 0, IB_CC_CONGESTION_LOG_LOGTYPE_F);
	if (reply->size < IB_CC_LOG_DATA_OFFS + MIN_LOG_SIZE)
		ib_node_fail(node, "answers with only %zu bytes of %s", reply->size, LOG_NAME);
	else if (type != layouts[node->is_switch].log_type)
		ib_node_fail(node, "answers with a log of type %u, which is not its own", type);
	else
		decode(log, node->is_switch, data, reply->size - IB_CC_LOG_DATA_OFFS);
}

double ib_event_age(const struct ib_log *log, size_t event)
{
	size_t last = 0;

	while (log->fields[last + 1].key)
		last++;
	return (u32)(log->timestamp - log->events[event][last]) * STAMP_SECONDS;
}

static bool next_request(void *context, size_t index, struct ib_request *request)
{
	const struct logs *logs = context;

	request->attribute = IB_CC_ATTR_CONGESTION_LOG;
	return !logs->of[index].fields;
}

static void take_reply(void *context, size_t index, const struct ib_reply *reply)
{
	const struct logs *logs = context;

	ib_take_log(&logs->of[index], &logs->fabric->nodes.items[index], reply);
}

int ib_read_logs(struct ib_fabric *fabric, struct ib_log *logs, char **why)
{
	struct ib_batch batch = {
		"Reading logs", next_request, take_reply, &(struct logs){ fabric, logs }
	};

	return ib_query_nodes(fabric, &batch, why);
}
