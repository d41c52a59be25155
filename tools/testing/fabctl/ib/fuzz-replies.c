// SPDX-License-Identifier: GPL-2.0
/* The input is a byte of choices, and then the replies of one node, which loop. */

#include <json-c/json.h>

#include "ib/log.h"
#include "ib/opensm/conf.h"
#include "ib/report.h"
#include "unit.h"

/* Two readings of the largest table, and the writes between them */
#define MAX_REQUESTS	(2 * 256 + 4)

struct input {
	const u8 *data;
	size_t size, at;
};

static void take(struct input *input, u8 *to, size_t size)
{
	while (size--)
		*to++ = input->data[input->at++ % input->size];
}

static void answer(const struct ib_batch *batch, struct input *input)
{
	u8 mad[IB_MAD_SIZE] = {}, outcome;
	struct ib_reply reply = { 0, mad, sizeof(mad) };

	take(input, &outcome, 1);
	take(input, mad + IB_CC_DATA_OFFS, IB_SETTING_SIZE);
	if (outcome >= 0xe0)
		reply.error = outcome - 0xe1;
	else if (outcome >= 0xc0)
		reply.size = outcome;
	batch->take(batch->context, 0, &reply);
}

static void check_json(const char *text)
{
	struct json_object *json = json_tokener_parse(text);

	CHECK(json);
	json_object_put(json);
}

static void sweep_node(struct ib_fabric *fabric, const struct ib_config *conf, struct input *input,
		       u8 choices)
{
	struct ib_sweep_mode mode = { conf, choices & 2, choices & 4, choices & 8, choices & 16 };
	const struct ib_node *node = fabric->nodes.items;
	struct ib_request request;
	struct ib_verdict verdict;
	struct ib_sweep sweep;
	struct ib_batch batch = ib_sweep_start(&sweep, fabric, mode);

	for (int i = 0; !node->cause && batch.next(batch.context, 0, &request); i++) {
		CHECK(i < MAX_REQUESTS);
		CHECK(mode.write || !request.set);
		answer(&batch, input);
	}
	capture_begin(true);
	verdict = ib_judge(&sweep, NULL);
	ib_report(&sweep, &verdict, NULL);
	check_json(capture_end());
	ib_verdict_free(&verdict);
	ib_sweep_free(&sweep);
}

static void take_log(struct ib_node *node, struct input *input)
{
	u8 mad[IB_MAD_SIZE] = {};
	struct ib_reply reply = { 0, mad, sizeof(mad) - input->size % 64 };
	struct ib_log log = {};

	take(input, mad, reply.size);
	mad[IB_CC_LOG_DATA_OFFS] = node->is_switch ? 1 : 2;
	ib_take_log(&log, node, &reply);
	CHECK(log.fields && log.event_count <= IB_LOG_EVENTS);
	CHECK(!log.empty || !(log.event_count || log.congested_count));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char text[] = "cc_sw_cong_setting_control_map 31\n"
		      "cc_ca_cong_setting_control_map 3\ncc_cct 1:2";
	struct ib_node node = { { 1, 1, 1, "node" }, .ports = 65 };
	struct input input = { data, size, 1 };
	struct opensm_conf conf;
	struct ib_fabric fabric = { .nodes = { &node, 1 } };

	if (!size)
		return 0;
	node.is_switch = data[0] & 1;
	opensm_parse(&conf, text);
	if (data[0] & 32) {
		conf.wanted.adapters.limit = OPENSM_MAX_ENTRIES - 1;
		conf.wanted.adapters.blocks = OPENSM_MAX_ENTRIES / IB_BLOCK_ENTRIES;
	}
	sweep_node(&fabric, &conf.wanted, &input, data[0]);
	take_log(&node, &input);
	free(node.cause);
	opensm_free(&conf);
	return 0;
}
