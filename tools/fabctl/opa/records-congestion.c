// SPDX-License-Identifier: GPL-2.0
/* Records of congestion control */

#include "opa/types.h"

static const struct opa_name capabilities[] = { { 1, "credit starvation" }, {} };
static const struct opa_name control_types[] = { { 0, "marking" }, { 1, "starvation" }, {} };
static const struct opa_name thresholds[] = { { 0, "off" }, {} };
static const struct opa_name port_controls[] = { { 1, "by SL" }, {} };

static const struct opa_name valid_settings[] = {
	{ 0x01, "victim mask" }, { 0x02, "credit mask" }, { 0x04, "threshold" },
	{ 0x08, "starvation" }, { 0x10, "marking rate" }, {}
};

static const struct opa_field congestion_info[] = {
	DEC("lid", 32),
	RESERVED(32),
	STRUCT("congestion_info",
	       FLAGS("congestion_info", 16, capabilities), DEC("control_table_cap", 8),
	       DEC("congestion_log_length", 8)),
	{}
};

static const struct opa_field switch_setting[] = {
	DEC("lid", 32),
	RESERVED(32),
	STRUCT("switch_congestion_setting",
	       FLAGS("control_map", 32, valid_settings),
	       PORTS("victim_mask", 256), PORTS("credit_mask", 256),
	       ENUM("threshold", 4, thresholds), RESERVED(4), DEC("packet_size", 8),
	       DEC("cs_threshold", 4), RESERVED(12), DEC("cs_return_delay", 16),
	       DEC("marking_rate", 16)),
	{}
};

static const struct opa_field switch_port_setting[] = {
	STRUCT("rid", DEC("lid", 32), DEC("port", 8)),
	RESERVED(24),
	STRUCT("switch_port_congestion_setting",
	       STRUCTS("elements", 1,
		       DEC("valid", 1), ENUM("control_type", 1, control_types), RESERVED(2),
		       ENUM("threshold", 4, thresholds), DEC("packet_size", 8),
		       DEC("marking_rate", 16))),
	{}
};

static const struct opa_field hfi_setting[] = {
	DEC("lid", 32),
	RESERVED(32),
	STRUCT("hfi_congestion_setting",
	       HEX("control_map", 32), FLAGS("port_control", 16, port_controls),
	       STRUCTS("hfi_congestion_entry_list", 32,
		       DEC("ccti_increase", 8), RESERVED(8), DEC("ccti_timer", 16),
		       DEC("trigger_threshold", 8), DEC("ccti_min", 8))),
	{}
};

static const struct opa_field hfi_table[] = {
	STRUCT("rid", DEC("lid", 32), DEC("block_num", 16)),
	RESERVED(16),
	STRUCT("hfi_congestion_control_table",
	       DEC("ccti_limit", 16),
	       STRUCTS("cct_block_list", 1,
		       STRUCTS("cct_entry_list", 64,
			       DEC("cct_shift", 2), DEC("cct_multiplier", 14)))),
	{}
};

const struct opa_type opa_congestion_types[] = {
	{
		"conginfo", "CongestionInfoRecord", congestion_info, .attribute = 0x91,
		.filters[OPA_BY_LID] = { "lid", COMPONENT(0) },
	}, {
		"swcongset", "SwitchCongestionSettingRecord", switch_setting, .attribute = 0x92,
		.filters[OPA_BY_LID] = { "lid", COMPONENT(0) },
	}, {
		"swportcong", "SwitchPortCongestionSettingRecord", switch_port_setting,
		.attribute = 0x93,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port", COMPONENT(1) },
	}, {
		"hficongset", "HFICongestionSettingRecord", hfi_setting, .attribute = 0x94,
		.filters[OPA_BY_LID] = { "lid", COMPONENT(0) },
	}, {
		"hficongcon", "HFICongestionControlTableRecord", hfi_table, .attribute = 0x95,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
	},
	{}
};
