// SPDX-License-Identifier: GPL-2.0
/* fabctl ib log. The layouts are libibmad's, so the values are those of ibccquery. */

#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/ib-log.h"
#include "cmd/ib-target.h"
#include "ib/ask.h"
#include "lib/complain.h"
#include "lib/print.h"

#define LOG_NAME	"CongestionLog"
#define MIN_LOG_SIZE	40

struct event_field {
	const char *key;
	enum MAD_FIELDS id;
	const char *name_key;	/* for a LID */
};

#define SWITCH_EVENT(id)	IB_CC_CONGESTION_LOG_ENTRY_SWITCH_##id##_F
#define ADAPTER_EVENT(id)	IB_CC_CONGESTION_LOG_ENTRY_CA_##id##_F

/* Indexed by is_switch */
static const struct layout {
	const char *kind;
	u8 log_type;
	enum MAD_FIELDS counter, timestamp;
	size_t first_event, event_size;
	struct event_field fields[8];
} layouts[] = {
	{ "adapter", 2, IB_CC_CONGESTION_LOG_CA_THRESHOLD_EVENT_COUNTER_F,
	  IB_CC_CONGESTION_LOG_CA_CURRENT_TIMESTAMP_F, 12, 16, {
		{ "local_lid", ADAPTER_EVENT(LOCAL_LID_CN) },
		{ "local_qp", ADAPTER_EVENT(LOCAL_QP_CN_ENTRY) },
		{ "remote_lid", ADAPTER_EVENT(REMOTE_LID_CN_ENTRY), "remote" },
		{ "remote_qp", ADAPTER_EVENT(REMOTE_QP_NUMBER_CN_ENTRY) },
		{ "sl", ADAPTER_EVENT(SL_CN_ENTRY) },
		{ "service_type", ADAPTER_EVENT(SERVICE_TYPE_CN_ENTRY) },
		{ "timestamp", ADAPTER_EVENT(TIMESTAMP_CN_ENTRY) },
	} },
	{ "switch", 1, IB_CC_CONGESTION_LOG_SWITCH_LOG_EVENTS_COUNTER_F,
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

static const char *config_path;
static struct ib_target target;

static bool all_zero(const u8 *bytes, size_t size)
{
	while (size && !bytes[size - 1])
		size--;
	return !size;
}

static void print_event(const struct ib_nodes *nodes, const struct layout *layout, u8 *event)
{
	open_row(NULL);
	for (const struct event_field *field = layout->fields; field->key; field++) {
		u32 value = mad_get_field(event, 0, field->id);
		const struct ib_node *node = field->name_key ? ib_node_at(nodes, value) : NULL;

		print_uint(field->key, NULL, value);
		if (node) {
			print_string(field->name_key, " \"%s\"", node->id.name);
		} else if (field->name_key) {
			print_null(field->name_key, NO_TEXT);
		}
	}
	print_close();
}

/* The ports of a switch or the SLs of an adapter, as a big-endian mask. Returns its size. */
static size_t congested(struct ib_log *log, bool is_switch, u8 mask[IB_MASK_SIZE])
{
	u16 sls;

	if (is_switch) {
		mad_get_array(log->data, 0, IB_CC_CONGESTION_LOG_SWITCH_PORTMAP_F, mask);
		return IB_MASK_SIZE;
	}
	sls = mad_get_field(log->data, 0, IB_CC_CONGESTION_LOG_CA_THRESHOLD_CONGESTION_EVENT_MAP_F);
	mask[0] = sls >> 8;
	mask[1] = sls;
	return sizeof(sls);
}

bool ib_print_log(const struct ib_nodes *nodes, const struct ib_node *node, struct ib_log *log)
{
	const struct layout *layout = &layouts[node->is_switch];
	u32 counter = mad_get_field(log->data, 0, layout->counter);
	size_t at = layout->first_event;
	u8 mask[IB_MASK_SIZE];
	size_t mask_size = congested(log, node->is_switch, mask);

	if (!counter && all_zero(mask, mask_size) && all_zero(log->data + at, log->size - at))
		return false;

	open_object(NULL, NO_TEXT);
	print_string("kind", "%s ", layout->kind);
	survey_print_node(&node->id);
	print_newline();
	print_uint("event_counter", NULL, counter);
	print_uint("timestamp", NULL, mad_get_field(log->data, 0, layout->timestamp));
	open_list(node->is_switch ? "ports" : "sls");
	for (size_t bit = 0; bit < 8 * mask_size; bit++)
		if (mask[mask_size - 1 - bit / 8] >> bit % 8 & 1)
			print_uint(NULL, NULL, bit);
	print_close();
	open_array("events", NULL);
	for (; at + layout->event_size <= log->size; at += layout->event_size)
		if (!all_zero(log->data + at, layout->event_size))
			print_event(nodes, layout, log->data + at);
	print_close();
	print_newline();
	print_close();
	return true;
}

static bool next_request(void *context, size_t index, struct ib_request *request)
{
	const struct logs *logs = context;

	request->attribute = IB_CC_ATTR_CONGESTION_LOG;
	return !logs->of[index].size;
}

static void take_reply(void *context, size_t index, const struct ib_reply *reply)
{
	const struct logs *logs = context;
	struct ib_node *node = &logs->fabric->nodes.items[index];
	struct ib_log *log = &logs->of[index];
	u8 type;

	if (reply->error) {
		ib_node_fail_by(node, reply->error, LOG_NAME, false);
	} else if (reply->size < IB_CC_LOG_DATA_OFFS + MIN_LOG_SIZE) {
		ib_node_fail(node, "answers with only %zu bytes of %s", reply->size, LOG_NAME);
	} else {
		log->size = reply->size - IB_CC_LOG_DATA_OFFS;
		memcpy(log->data, reply->mad + IB_CC_LOG_DATA_OFFS, log->size);
		type = mad_get_field(log->data, 0, IB_CC_CONGESTION_LOG_LOGTYPE_F);
		if (type != layouts[node->is_switch].log_type)
			ib_node_fail(node, "answers with a log of type %u, which is not its own",
				     type);
	}
}

static int print_logs(const struct logs *logs)
{
	struct survey *unread = ib_fabric_survey(logs->fabric);
	const struct ib_nodes *nodes = &logs->fabric->nodes;
	bool complete = survey_complete(unread);
	size_t quiet = 0, count = 0;

	open_object(NULL, NULL);
	survey_print_origin(survey_origin(unread));
	open_array("logs", NO_TEXT);
	for (size_t i = 0; i < nodes->count; i++) {
		count += !nodes->items[i].passed_over;
		if (ib_node_is_open(&nodes->items[i]))
			quiet += !ib_print_log(nodes, &nodes->items[i], &logs->of[i]);
	}
	print_close();
	survey_print_passed_over(unread);
	survey_print_failed(unread);
	print_uint("quiet", "%s", quiet);
	print_uint("nodes", " of %s nodes have an empty log\n", count);
	print_close();

	survey_free(unread);
	return complete ? STATUS_OK : STATUS_FAILED;
}

static int show_logs(struct ib_fabric *fabric)
{
	struct logs logs = { fabric, xcalloc(fabric->nodes.count, sizeof(*logs.of)) };
	struct ib_batch batch = { "Reading logs", next_request, take_reply, &logs };
	char *why;
	int status = ib_ask_nodes(fabric, &batch, &why);

	status = status ? fail_with(status, why) : print_logs(&logs);
	free(logs.of);
	return status;
}

static int run_log(const struct args *args)
{
	return ib_with_fabric(args, &target, config_path, show_logs);
}

static const struct opt log_opts[] = {
	IB_KEYS_OPTION(&config_path),
	IB_TARGET_OPTIONS(&target),
	{}
};

const struct command ib_log_command = {
	.name = "ib log",
	.summary = "Show the congestion logs, which resets their counts",
	.example = "-c /etc/opensm/opensm.conf",
	.run = run_log,
	.opts = log_opts,
	.uses_port = true,
};
