// SPDX-License-Identifier: GPL-2.0
/* Records of paths, which are requested from the local port to a destination */

#include "opa/types.h"

#define MAX_PATHS	32	/* to one destination */
#define TRACE_XOR	0x55555555

#define PATH_LIMITS \
	DEC("mtu_selector", 2), ENUM("mtu", 6, opa_mtu_names), \
	DEC("rate_selector", 2), DEC("rate", 6), \
	DEC("pkt_life_time_selector", 2), DEC("pkt_life_time", 6)

#define MULTIPATH_HEAD \
	RESERVED(4), HEX("flow_label", 20), DEC("hop_limit", 8), DEC("t_class", 8), \
	DEC("reversible", 1), DEC("numb_path", 7), HEX("p_key", 16), \
	DEC("qos_type", 2), DEC("qos_priority", 8), RESERVED(1), DEC("sl", 5), \
	PATH_LIMITS, DEC("independence_selector", 2)

#define MULTIPATH_L2 \
	DEC("l2_8b", 1), DEC("l2_10b", 1), DEC("l2_9b", 1), DEC("l2_16b", 1), RESERVED(4)

/* Omni-Path defines no component mask for these, so the bits are InfiniBand's. */
#define MULTIPATH_PRESETS(sources, destinations, ...) \
	PRESETS({ "reversible", COMPONENT(5), 1 }, { "numb_path", COMPONENT(6), MAX_PATHS }, \
		{ (sources), COMPONENT(19), 1 }, { (destinations), COMPONENT(20), 1 }, \
		##__VA_ARGS__)

static const struct opa_field path[] = {
	HEX("service_id", 64),
	GID("dgid"),
	GID("sgid"),
	DEC("dlid", 16),
	DEC("slid", 16),
	STRUCT("u1",
	       DEC("raw_traffic", 1), RESERVED(3), HEX("flow_label", 20), DEC("hop_limit", 8)),
	DEC("t_class", 8),
	DEC("reversible", 1),
	DEC("numb_path", 7),
	HEX("p_key", 16),
	STRUCT("u2", DEC("qos_type", 2), RESERVED(2), DEC("qos_priority", 8), DEC("sl", 4)),
	PATH_LIMITS,
	DEC("preference", 8),
	RESERVED(48),
	{}
};

static const struct opa_field trace[] = {
	DEC("id_generation", 16),
	RESERVED(8),
	ENUM("node_type", 8, opa_node_type_names),
	DEC("entry_port", 8),
	DEC("exit_port", 8),
	RESERVED(16),
	/* The manager byte-swaps the other three fields, but sends this in its own order. */
	HEX("node_id", 64, .scrambled = TRACE_XOR, .little_endian = true),
	HEX("chassis_id", 64, .scrambled = TRACE_XOR),
	HEX("entry_port_id", 64, .scrambled = TRACE_XOR),
	HEX("exit_port_id", 64, .scrambled = TRACE_XOR),
	{}
};

static const struct opa_field multipath_gid[] = {
	MULTIPATH_HEAD,
	DEC("sgid_scope", 3),
	DEC("dgid_scope", 3),
	DEC("sgid_count", 8),
	DEC("dgid_count", 8),
	HEX("service_id", 64),
	MULTIPATH_L2,
	RESERVED(56),
	GID("gid_list", .count = OPA_COUNT_CONTROL),
	{}
};

static const struct opa_field multipath_guid[] = {
	MULTIPATH_HEAD,
	DEC("sguid_scope", 3),
	DEC("dguid_scope", 3),
	DEC("sguid_count", 16),
	DEC("dguid_count", 16),
	MULTIPATH_L2,
	RESERVED(40),
	HEX("service_id", 64),
	HEX("subnet_prefix", 64),
	HEX("guid_list", 64, .count = OPA_COUNT_CONTROL),
	{}
};

static const struct opa_field multipath_lid[] = {
	MULTIPATH_HEAD,
	DEC("sguid_scope", 3),
	DEC("dguid_scope", 3),
	DEC("slid_count", 16),
	DEC("dlid_count", 16),
	MULTIPATH_L2,
	RESERVED(40),
	HEX("service_id", 64),
	DEC("lid_list", 32, .count = OPA_COUNT_CONTROL),
	{}
};

const struct opa_type opa_path_types[] = {
	{
		"path", "PathRecord", path, .attribute = OPA_PATH_RECORD, .infiniband = true,
		.filters[OPA_BY_LID] = { "dlid", COMPONENT(4) },
		.filters[OPA_BY_GUID] = { "dgid", COMPONENT(2) },
		.presets = PRESETS({ "sgid", COMPONENT(3), OPA_OWN_PORT },
				   { "reversible", COMPONENT(11), 1 },
				   { "numb_path", COMPONENT(12), MAX_PATHS }),
		.for_limited = true,
	}, {
		"trace", "TraceRecord", trace, .attribute = 0x39, .request = path,
		.method = OPA_GET_TRACE_TABLE,
		.filters[OPA_BY_LID] = { "dlid", COMPONENT(4), "slid", COMPONENT(5) },
		.filters[OPA_BY_GUID] = { "dgid", COMPONENT(2), "sgid", COMPONENT(3) },
		.presets = PRESETS({ "reversible", COMPONENT(11), 1 },
				   { "numb_path", COMPONENT(12), MAX_PATHS }),
	}, {
		"multipath", "MultiPathRecord by GID", multipath_gid, .attribute = 0x3a,
		.method = OPA_GET_MULTI,
		.filters[OPA_BY_GUID] = { "gid_list[1]", COMPONENT(20), "gid_list[0]" },
		.presets = MULTIPATH_PRESETS("sgid_count", "dgid_count"),
		.control = { "sgid_count", "dgid_count" },
		.for_limited = true,
	}, {
		"multipathguid", "MultiPathRecord by GUID", multipath_guid, .attribute = 0x86,
		.method = OPA_GET_MULTI,
		.filters[OPA_BY_GUID] = { "guid_list[1]", COMPONENT(20), "guid_list[0]" },
		.presets = MULTIPATH_PRESETS("sguid_count", "dguid_count",
					     { "subnet_prefix", 0, OPA_OWN_PREFIX }),
		.control = { "sguid_count", "dguid_count" },
	}, {
		"multipathlid", "MultiPathRecord by LID", multipath_lid, .attribute = 0x87,
		.method = OPA_GET_MULTI,
		.filters[OPA_BY_LID] = { "lid_list[1]", COMPONENT(20), "lid_list[0]" },
		.presets = MULTIPATH_PRESETS("slid_count", "dlid_count"),
		.control = { "slid_count", "dlid_count" },
	},
	{}
};
