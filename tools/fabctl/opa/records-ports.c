// SPDX-License-Identifier: GPL-2.0
/* Records of ports, links and cables */

#include "opa/types.h"

const struct opa_name opa_mtu_names[] = {
	{ 1, "256 B" }, { 2, "512 B" }, { 3, "1024 B" }, { 4, "2048 B" }, { 5, "4096 B" },
	{ 6, "8192 B" }, { 7, "10240 B" }, {}
};

static const struct opa_name port_states[] = {
	{ 1, "down" }, { 2, "init" }, { 3, "armed" }, { 4, "active" }, {}
};

static const struct opa_name physical_states[] = {
	{ 2, "polling" }, { 3, "disabled" }, { 4, "training" }, { 5, "link up" },
	{ 6, "error recovery" }, { 9, "offline" }, { 11, "test" }, {}
};

static const struct opa_name port_types[] = {
	{ 1, "disconnected" }, { 2, "fixed" }, { 3, "variable" }, { 4, "standard" },
	{ 5, "silicon photonics" }, {}
};

static const struct opa_name offline_reasons[] = {
	{ 1, "disconnected" }, { 2, "no local media" }, { 3, "not installed" },
	{ 4, "chassis configuration" }, { 6, "not installed end to end" }, { 8, "power policy" },
	{ 9, "speed policy" }, { 10, "width policy" }, { 12, "switch management" },
	{ 13, "disabled by the SMA" }, { 15, "transient" }, {}
};

static const struct opa_name init_reasons[] = {
	{ 1, "link up" }, { 2, "flapping" }, { 8, "outside policy" }, { 9, "quarantined" },
	{ 10, "insufficient capability" }, {}
};

static const struct opa_name down_reasons[] = {
	{ 2, "bad packet length" }, { 3, "packet too long" }, { 4, "packet too short" },
	{ 5, "bad SLID" }, { 6, "bad DLID" }, { 7, "bad L2" }, { 8, "bad SC" },
	{ 10, "bad mid tail" }, { 12, "preemption error" }, { 13, "preemption of VL15" },
	{ 14, "bad VL marker" }, { 17, "bad head distance" }, { 18, "bad tail distance" },
	{ 19, "bad control distance" }, { 20, "bad credit ack" }, { 21, "unsupported VL marker" },
	{ 22, "bad preemption" }, { 23, "bad control flit" }, { 24, "multicast limit" },
	{ 32, "excessive buffer overrun" }, { 33, "unknown" }, { 35, "reboot" },
	{ 36, "neighbor unknown" }, { 39, "bounced by the manager" },
	{ 40, "manager's speed policy" }, { 41, "manager's width policy" },
	{ 49, "disconnected" }, { 50, "no local media" }, { 51, "not installed" },
	{ 52, "chassis configuration" }, { 54, "not installed end to end" },
	{ 56, "power policy" }, { 57, "speed policy" }, { 58, "width policy" },
	{ 60, "switch management" }, { 61, "disabled by the SMA" }, { 63, "transient" }, {}
};

static const struct opa_name speeds[] = { { 1, "12.5G" }, { 2, "25G" }, {} };
static const struct opa_name widths[] = { { 1, "1x" }, { 2, "2x" }, { 4, "3x" }, { 8, "4x" }, {} };
static const struct opa_name neighbor_types[] = { { 0, "HFI" }, { 1, "switch" }, {} };

static const struct opa_field port_error_action[] = {
	DEC("excessive_buffer_overrun", 1),
	RESERVED(7),
	DEC("fm_config_error_exceed_multicast_limit", 1),
	DEC("fm_config_error_bad_control_flit", 1),
	DEC("fm_config_error_bad_preempt", 1),
	DEC("fm_config_error_unsupported_vl_marker", 1),
	DEC("fm_config_error_bad_crdt_ack", 1),
	DEC("fm_config_error_bad_ctrl_dist", 1),
	DEC("fm_config_error_bad_tail_dist", 1),
	DEC("fm_config_error_bad_head_dist", 1),
	RESERVED(2),
	DEC("port_rcv_error_bad_vl_marker", 1),
	DEC("port_rcv_error_preempt_vl15", 1),
	DEC("port_rcv_error_preempt_error", 1),
	RESERVED(1),
	DEC("port_rcv_error_bad_mid_tail", 1),
	RESERVED(1),
	DEC("port_rcv_error_bad_sc", 1),
	DEC("port_rcv_error_bad_l2", 1),
	DEC("port_rcv_error_bad_dlid", 1),
	DEC("port_rcv_error_bad_slid", 1),
	DEC("port_rcv_error_pkt_len_too_short", 1),
	DEC("port_rcv_error_pkt_len_too_long", 1),
	DEC("port_rcv_error_bad_pkt_len", 1),
	RESERVED(1),
	{}
};

static const struct opa_field capability_mask[] = {
	RESERVED(9),
	DEC("is_capability_mask_notice_supported", 1),
	RESERVED(1),
	DEC("is_vendor_class_supported", 1),
	DEC("is_device_management_supported", 1),
	RESERVED(2),
	DEC("is_connection_management_supported", 1),
	RESERVED(10),
	DEC("is_automatic_migration_supported", 1),
	RESERVED(3),
	DEC("is_sm", 1),
	RESERVED(1),
	{}
};

static const struct opa_field capability_mask3[] = {
	RESERVED(3),
	DEC("is_maxlid_supported", 1),
	RESERVED(2),
	DEC("vl_scheduling_config", 2),
	DEC("is_snoop_supported", 1),
	DEC("is_async_sc2vl_supported", 1),
	DEC("is_addr_range_config_supported", 1),
	DEC("is_pass_through_supported", 1),
	DEC("is_shared_space_supported", 1),
	DEC("is_shared_group_space_supported", 1),
	DEC("is_vl_marker_supported", 1),
	DEC("is_vlr_supported", 1),
	{}
};

static const struct opa_field port_info_data[] = {
	DEC("lid", 32),
	HEX("flow_control_mask", 32),
	STRUCT("vl",
	       DEC("preempt_cap", 8), STRUCT("s2", RESERVED(3), DEC("cap", 5)),
	       DEC("high_limit", 16), DEC("preempting_limit", 16),
	       DEC("arbitration_high_cap", 8), DEC("arbitration_low_cap", 8)),
	STRUCT("port_states",
	       RESERVED(9), DEC("led_enabled", 1), DEC("is_sm_configuration_started", 1),
	       DEC("neighbor_normal", 1), ENUM("offline_disabled_reason", 4, offline_reasons),
	       RESERVED(8), ENUM("port_physical_state", 4, physical_states),
	       ENUM("port_state", 4, port_states)),
	STRUCT("port_phys_config", RESERVED(4), ENUM("port_type", 4, port_types)),
	STRUCT("multi_collect_mask",
	       RESERVED(2), DEC("collective_mask", 3), DEC("multicast_mask", 3)),
	STRUCT("s1", DEC("m_key_protect_bits", 2), RESERVED(2), DEC("lmc", 4)),
	STRUCT("s2", RESERVED(3), DEC("master_sm_sl", 5)),
	STRUCT("s3",
	       ENUM("link_init_reason", 4, init_reasons), DEC("partition_enforcement_inbound", 1),
	       DEC("partition_enforcement_outbound", 1), RESERVED(2)),
	STRUCT("s4", RESERVED(3), DEC("operational_vl", 5)),
	STRUCT("p_keys", HEX("p_key_8b", 16), HEX("p_key_10b", 16)),
	STRUCT("violations", DEC("m_key", 16), DEC("p_key", 16), DEC("q_key", 16)),
	STRUCT("sm_trap_qp", RESERVED(8), DEC("queue_pair", 24)),
	STRUCT("sa_qp", RESERVED(8), DEC("queue_pair", 24)),
	DEC("neighbor_port_num", 8),
	ENUM("link_down_reason", 8, down_reasons),
	ENUM("neighbor_link_down_reason", 8, down_reasons),
	STRUCT("subnet",
	       DEC("client_reregister", 1), DEC("multicast_p_key_trap_suppression_enabled", 2),
	       DEC("timeout", 5)),
	STRUCT("link_speed",
	       FLAGS("supported", 16, speeds), FLAGS("enabled", 16, speeds),
	       FLAGS("active", 16, speeds)),
	STRUCT("link_width",
	       FLAGS("supported", 16, widths), FLAGS("enabled", 16, widths),
	       FLAGS("active", 16, widths)),
	STRUCT("link_width_downgrade",
	       FLAGS("supported", 16, widths), FLAGS("enabled", 16, widths),
	       FLAGS("tx_active", 16, widths), FLAGS("rx_active", 16, widths)),
	STRUCT("port_link_mode",
	       RESERVED(1), HEX("supported", 5), HEX("enabled", 5), HEX("active", 5)),
	STRUCT("port_ltp_crc_mode",
	       RESERVED(4), HEX("supported", 4), HEX("enabled", 4), HEX("active", 4)),
	STRUCT("port_mode",
	       RESERVED(9), DEC("is_active_optimize_enabled", 1),
	       DEC("is_pass_through_enabled", 1), DEC("is_vl_marker_enabled", 1), RESERVED(2),
	       DEC("is_16b_trap_query_enabled", 1), RESERVED(1)),
	STRUCT("port_packet_formats", HEX("supported", 16), HEX("enabled", 16)),
	STRUCT("flit_control",
	       STRUCT("interleave",
		      RESERVED(2), DEC("distance_supported", 2), DEC("distance_enabled", 2),
		      DEC("max_nest_level_tx_enabled", 5), DEC("max_nest_level_rx_supported", 5)),
	       STRUCT("preemption",
		      DEC("min_initial", 16), DEC("min_tail", 16), DEC("large_pkt_limit", 8),
		      DEC("small_pkt_limit", 8), DEC("max_small_pkt_limit", 8),
		      DEC("preemption_limit", 8))),
	DEC("max_lid", 32),
	NESTED("port_error_action", port_error_action),
	STRUCT("pass_through_control", DEC("egress_port", 8), RESERVED(7), DEC("dr_control", 1)),
	DEC("m_key_lease_period", 16),
	STRUCT("buffer_units",
	       RESERVED(9), DEC("vl15_init", 12), DEC("vl15_credit_rate", 5),
	       DEC("credit_ack", 3), DEC("buffer_alloc", 3)),
	RESERVED(16),
	DEC("bundle_next_port", 8),
	DEC("bundle_lane", 8),
	DEC("master_sm_lid", 32),
	HEX("m_key", 64, .secret = true),
	HEX("subnet_prefix", 64),
	STRUCTS("neighbor_mtu", 16,
		ENUM("vl0_to_mtu", 4, opa_mtu_names), ENUM("vl1_to_mtu", 4, opa_mtu_names)),
	STRUCTS("xmit_q", 32, DEC("vl_stall_count", 3), DEC("hoq_life", 5)),
	IP("ip_addr_ipv6", 128),
	IP("ip_addr_ipv4", 32),
	RESERVED(96),
	HEX("neighbor_node_guid", 64),
	NESTED("capability_mask", capability_mask),
	RESERVED(16),
	NESTED("capability_mask3", capability_mask3),
	RESERVED(32),
	DEC("overall_buffer_space", 16),
	STRUCT("replay_depth_h", DEC("buffer_depth_h", 8), DEC("wire_depth_h", 8)),
	STRUCT("diag_code",
	       DEC("universal_diag_code", 4), DEC("vendor_diag_code", 11), DEC("chain", 1)),
	STRUCT("replay_depth", DEC("buffer_depth", 8), DEC("wire_depth", 8)),
	STRUCT("port_neighbor_mode",
	       RESERVED(4), DEC("mgmt_allowed", 1), DEC("neighbor_fw_authen_bypass", 1),
	       ENUM("neighbor_node_type", 2, neighbor_types)),
	STRUCT("mtu", RESERVED(4), ENUM("cap", 4, opa_mtu_names)),
	STRUCT("resp", RESERVED(3), DEC("time_value", 5)),
	DEC("local_port_num", 8),
	RESERVED(16),
	{}
};

static const struct opa_field port_info[] = {
	STRUCT("rid", DEC("end_port_lid", 32), DEC("port_num", 8), RESERVED(8)),
	RESERVED(16),
	NESTED("port_info", port_info_data),
	STRUCTS("link_down_reasons", 8,
		RESERVED(48), ENUM("neighbor_link_down_reason", 8, down_reasons),
		ENUM("link_down_reason", 8, down_reasons), HEX("timestamp", 64)),
	{}
};

static const struct opa_field link_record[] = {
	STRUCT("rid", DEC("from_lid", 32), DEC("from_port", 8)),
	DEC("to_port", 8),
	RESERVED(16),
	DEC("to_lid", 32),
	{}
};

static const struct opa_field cable_info[] = {
	DEC("lid", 32),
	DEC("port", 8),
	DEC("length", 7),
	RESERVED(1),
	STRUCT("u1", DEC("address", 12), ENUM("port_type", 4, port_types)),
	HEX("data", 8, .count = 64),
	{}
};

const struct opa_type opa_port_types[] = {
	{
		"portinfo", "PortInfoRecord", port_info, .attribute = 0x12,
		.filters[OPA_BY_LID] = { "rid.end_port_lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port_num", COMPONENT(1) },
	}, {
		"link", "LinkRecord", link_record, .attribute = 0x20,
		.filters[OPA_BY_LID] = { "rid.from_lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.from_port", COMPONENT(1) },
	}, {
		"cableinfo", "CableInfoRecord", cable_info, .attribute = OPA_CABLE_INFO_RECORD,
		.filters[OPA_BY_LID] = { "lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "port", COMPONENT(1) },
		/* The upper page, which is all that the manager keeps. Lengths count from 0. */
		.presets = PRESETS({ "length", COMPONENT(2), 127 },
				   { "u1.address", COMPONENT(4), 128 }),
	},
	{ "portstateinfo", "PortStateInfoRecord", .attribute = 0x8a },
	{ "linkspeedwidthpairs", "LinkSpeedWidthPairsRecord", .attribute = 0x19 },
	{}
};
