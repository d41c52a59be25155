// SPDX-License-Identifier: GPL-2.0
/* Records of nodes, their groups and their managers */

#include "opa/types.h"

const struct opa_name opa_node_type_names[] = { { 1, "HFI" }, { 2, "switch" }, {} };

static const struct opa_name sm_states[] = {
	{ 0, "inactive" }, { 1, "discovering" }, { 2, "standby" }, { 3, "master" }, {}
};

static const struct opa_name quarantine_reasons[] = {
	{ 0x001, "spoofing" }, { 0x002, "unexpected node GUID" },
	{ 0x004, "unexpected description" }, { 0x008, "unexpected port GUID" },
	{ 0x010, "undefined link" }, { 0x020, "too few VLs" }, { 0x040, "small MTU" },
	{ 0x080, "packet formats" }, { 0x100, "maximum LID" }, {}
};

static const struct opa_field node_info[] = {
	DEC("base_version", 8),
	DEC("class_version", 8),
	ENUM("node_type", 8, opa_node_type_names),
	DEC("num_ports", 8),
	RESERVED(32),
	HEX("system_image_guid", 64),
	HEX("node_guid", 64),
	HEX("port_guid", 64),
	DEC("partition_cap", 16),
	HEX("device_id", 16),
	HEX("revision", 32),
	STRUCT("u1", DEC("local_port_num", 8), HEX("vendor_id", 24)),
	{}
};

static const struct opa_field node[] = {
	STRUCT("rid", DEC("lid", 32)),
	RESERVED(32),
	NESTED("node_info", node_info),
	TEXT("node_desc", 64),
	{}
};

static const struct opa_field switch_info_data[] = {
	DEC("linear_fdb_cap", 32),
	DEC("port_group_fdb_cap", 32),
	DEC("multicast_fdb_cap", 32),
	DEC("linear_fdb_top", 32),
	HEX("multicast_fdb_top", 32),
	DEC("collective_cap", 32),
	HEX("collective_top", 32),
	RESERVED(32),
	IP("ip_addr_ipv6", 128),
	IP("ip_addr_ipv4", 32),
	RESERVED(120),
	STRUCT("u1", DEC("life_time_value", 5), DEC("port_state_change", 1), RESERVED(2)),
	RESERVED(16),
	DEC("partition_enforcement_cap", 16),
	DEC("port_group_cap", 8),
	DEC("port_group_top", 8),
	STRUCT("routing_mode", HEX("supported", 8), HEX("enabled", 8)),
	STRUCT("u2", RESERVED(4), DEC("enhanced_port0", 1), RESERVED(3)),
	STRUCT("multi_collect_mask",
	       RESERVED(2), DEC("collective_mask", 3), DEC("multicast_mask", 3)),
	STRUCT("adaptive_routing",
	       DEC("enable", 1), DEC("pause", 1), DEC("algorithm", 3), DEC("frequency", 3),
	       DEC("lost_routes_only", 1), DEC("threshold", 3), RESERVED(4)),
	STRUCT("capability_mask",
	       RESERVED(12), DEC("is_extended_scsc_supported", 1),
	       DEC("is_addr_range_config_supported", 1), RESERVED(1),
	       DEC("is_adaptive_routing_supported", 1)),
	RESERVED(16),	/* CapabilityMaskCollectives, of which no bit is defined */
	{}
};

static const struct opa_field switch_info[] = {
	STRUCT("rid", DEC("lid", 32)),
	RESERVED(32),
	NESTED("switch_info_data", switch_info_data),
	{}
};

static const struct opa_field sm_info[] = {
	STRUCT("rid", DEC("lid", 32)),
	RESERVED(32),
	STRUCT("sm_info",
	       HEX("port_guid", 64), HEX("sm_key", 64, .secret = true), DEC("act_count", 32),
	       DEC("elapsed_time", 32),
	       STRUCT("u",
		      DEC("priority", 4), DEC("elevated_priority", 4), DEC("initial_priority", 4),
		      ENUM("sm_state_current", 4, sm_states))),
	{}
};

static const struct opa_field fabric_info[] = {
	DEC("num_hfis", 32),
	DEC("num_switches", 32),
	DEC("num_internal_hfi_links", 32),
	DEC("num_external_hfi_links", 32),
	DEC("num_internal_isls", 32),
	DEC("num_external_isls", 32),
	DEC("num_degraded_hfi_links", 32),
	DEC("num_degraded_isls", 32),
	DEC("num_omitted_hfi_links", 32),
	DEC("num_omitted_isls", 32),
	RESERVED(92 * 32),
	{}
};

static const struct opa_field quarantined_node[] = {
	DEC("trusted_lid", 32),
	DEC("trusted_port_num", 8),
	RESERVED(24),
	HEX("trusted_node_guid", 64),
	HEX("trusted_neighbor_node_guid", 64),
	TEXT("node_desc", 64),
	NESTED("node_info", node_info),
	FLAGS("quarantine_reasons", 32, quarantine_reasons),
	STRUCT("expected_node_info",
	       TEXT("node_desc", 64), HEX("node_guid", 64), HEX("port_guid", 64)),
	{}
};

static const struct opa_field group_name[] = {
	TEXT("device_group_name", 64),
	{}
};

static const struct opa_field group_member[] = {
	DEC("lid", 32),
	DEC("port", 8),
	RESERVED(24),
	TEXT("device_group_name", 64),
	HEX("guid", 64),
	TEXT("node_description", 64),
	{}
};

static const struct opa_field tree_member[] = {
	DEC("lid", 32),
	DEC("num_ports", 8),
	ENUM("node_type", 8, opa_node_type_names),
	RESERVED(16),
	PORTS("port_mask_act", 256),
	RESERVED(256),
	PORTS("port_mask_port_link_mode", 256),
	HEX("guid", 64),
	HEX("system_image_guid", 64),
	TEXT("node_description", 64),
	RESERVED(256),
	{}
};

const struct opa_type opa_node_types[] = {
	{
		"node", "NodeRecord", node, .attribute = 0x11,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_GUID] = { "node_info.node_guid", COMPONENT(8) },
		.filters[OPA_BY_PORT] = { "node_info.u1.local_port_num", COMPONENT(13) },
		.filters[OPA_BY_NAME] = { "node_desc", COMPONENT(15) },
		.for_limited = true,
	}, {
		"swinfo", "SwitchInfoRecord", switch_info, .attribute = 0x14,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
	}, {
		"sminfo", "SMInfoRecord", sm_info, .attribute = 0x18,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_GUID] = { "sm_info.port_guid", COMPONENT(2) },
	}, {
		"fabricinfo", "FabricInfoRecord", fabric_info, .attribute = 0x8d,
		.method = OPA_GET,
	}, {
		"quarantine", "QuarantinedNodeRecord", quarantined_node, .attribute = 0x90,
		.filters[OPA_BY_LID] = { "trusted_lid" },
		.filters[OPA_BY_PORT] = { "trusted_port_num" },
		.filters[OPA_BY_GUID] = { "node_info.node_guid" },
		.filters[OPA_BY_NAME] = { "node_desc" },
	}, {
		"dglist", "DeviceGroupNameRecord", group_name, .attribute = 0x9c,
		.filters[OPA_BY_NAME] = { "device_group_name" },
	}, {
		"dgmember", "DeviceGroupMemberRecord", group_member, .attribute = 0x9b,
		.filters[OPA_BY_LID] = { "lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "port", COMPONENT(1) },
		.filters[OPA_BY_GUID] = { "guid", COMPONENT(4) },
		.filters[OPA_BY_NAME] = { "node_description", COMPONENT(5) },
	}, {
		"dtree", "DeviceTreeMemberRecord", tree_member, .attribute = 0x9d,
		.filters[OPA_BY_LID] = { "lid", COMPONENT(0) },
		.filters[OPA_BY_GUID] = { "guid", COMPONENT(6) },
		.filters[OPA_BY_NAME] = { "node_description", COMPONENT(8) },
	},
	{}
};
