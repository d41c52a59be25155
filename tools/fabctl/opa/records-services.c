// SPDX-License-Identifier: GPL-2.0
/* Records of the SA itself, its subscribers, services, multicast and virtual fabrics */

#include "opa/types.h"

#define SERVICE_DATA \
	HEX("service_key", 8, .count = 16, .secret = true), TEXT("service_name", 64), \
	HEX("service_data8", 8, .count = 16), HEX("service_data16", 16, .count = 8), \
	HEX("service_data32", 32, .count = 4), HEX("service_data64", 64, .count = 2)

#define MEMBER_CLASS \
	DEC("mtu_selector", 2), ENUM("mtu", 6, opa_mtu_names), DEC("t_class", 8), \
	HEX("p_key", 16), DEC("rate_selector", 2), DEC("rate", 6), \
	DEC("pkt_life_time_selector", 2), DEC("pkt_life_time", 6)

#define MEMBER_JOIN \
	DEC("scope", 4), RESERVED(1), DEC("join_send_only_member", 1), \
	DEC("join_non_member", 1), DEC("join_full_member", 1), DEC("proxy_join", 1), RESERVED(23)

static const struct opa_name capabilities[] = {
	{ 0x0001, "traps" }, { 0x0002, "notices" }, { 0x0004, "second mask" },
	{ 0x0200, "multicast" }, { 0x0400, "multipath" }, { 0x2000, "PortInfo mask match" },
	{ 0x8000, "partition services" }, {}
};

static const struct opa_name capabilities2[] = {
	{ 0x0000002, "QoS" }, { 0x0000008, "MFT top" }, { 0x0000040, "full PortInfo" },
	{ 0x0000080, "extended speeds" }, { 0x1000000, "device groups and trees" },
	{ 0x2000000, "switch costs" }, {}
};

static const struct opa_name vf_selects[] = { { 1, "P_Key" }, { 2, "SL" }, {} };

static const struct opa_name vf_options[] = {
	{ 1, "security" }, { 2, "QoS" }, { 4, "flow control disabled" }, {}
};

static const struct opa_field class_port_info[] = {
	DEC("base_version", 8),
	DEC("class_version", 8),
	FLAGS("cap_mask", 16, capabilities),
	STRUCT("u1", FLAGS("cap_mask2", 27, capabilities2), DEC("resp_time_value", 5)),
	GID("redirect_gid"),
	STRUCT("u2", DEC("redirect_t_class", 8), RESERVED(4), HEX("redirect_flow_label", 20)),
	DEC("redirect_lid", 32),
	STRUCT("u3", DEC("redirect_sl", 5), RESERVED(3), DEC("redirect_qp", 24)),
	HEX("redirect_q_key", 32),
	GID("trap_gid"),
	STRUCT("u4", DEC("trap_t_class", 8), RESERVED(4), HEX("trap_flow_label", 20)),
	DEC("trap_lid", 32),
	STRUCT("u5", DEC("trap_hop_limit", 8), DEC("trap_qp", 24)),
	HEX("trap_q_key", 32),
	HEX("trap_p_key", 16),
	HEX("redirect_p_key", 16),
	STRUCT("u6", DEC("trap_sl", 5), RESERVED(3)),
	RESERVED(24),
	{}
};

static const struct opa_field notice[] = {
	UNION("attributes", 0,
	      STRUCT("vendor",
		     STRUCT("u", DEC("is_generic", 1), DEC("type", 7), HEX("vendor_id", 24)),
		     HEX("device_id", 16)),
	      STRUCT("generic",
		     STRUCT("u", DEC("is_generic", 1), DEC("type", 7), DEC("producer_type", 24)),
		     DEC("trap_number", 16))),
	STRUCT("stats", DEC("toggle", 1), DEC("count", 15)),
	DEC("issuer_lid", 32),
	RESERVED(32),
	GID("issuer_gid"),
	HEX("data", 8, .count = 64, .secret = true),	/* a bad-key trap contains the key */
	HEX("class_data", 8, .count = OPA_COUNT_REST),
	{}
};

static const struct opa_field inform_qp[] = {
	DEC("qp_number", 24), RESERVED(3), DEC("resp_time_value", 5), {}
};

static const struct opa_field inform_info[] = {
	GID("gid"),
	DEC("lid_range_begin", 32),
	DEC("lid_range_end", 32),
	DEC("is_generic", 8),
	DEC("subscribe", 8),
	HEX("type", 16),
	RESERVED(16),
	UNION("u", 0,
	      STRUCT("vendor",
		     HEX("device_id", 16), NESTED("u1", inform_qp),
		     STRUCT("u2", RESERVED(8), HEX("vendor_id", 24))),
	      STRUCT("generic",
		     DEC("trap_number", 16), NESTED("u1", inform_qp),
		     STRUCT("u2", RESERVED(8), DEC("producer_type", 24)))),
	{}
};

static const struct opa_field subscription[] = {
	STRUCT("rid", DEC("subscriber_lid", 32), DEC("enum", 16)),
	RESERVED(16),
	NESTED("inform_info_data", inform_info),
	{}
};

static const struct opa_field ib_service[] = {
	STRUCT("rid", HEX("service_id", 64), GID("service_gid"), HEX("service_p_key", 16)),
	RESERVED(16),
	DEC("service_lease", 32),
	SERVICE_DATA,
	{}
};

static const struct opa_field opa_service[] = {
	STRUCT("rid",
	       HEX("service_id", 64), DEC("service_lid", 32), HEX("service_p_key", 16),
	       RESERVED(16), GID("service_gid")),
	DEC("service_lease", 32),
	RESERVED(32),
	SERVICE_DATA,
	{}
};

static const struct opa_field service_association[] = {
	HEX("service_key", 8, .count = 16, .secret = true),
	TEXT("service_name", 16),
	{}
};

static const struct opa_field ib_member[] = {
	STRUCT("rid", GID("mgid"), GID("port_gid")),
	HEX("q_key", 32),
	HEX("mlid", 16),
	MEMBER_CLASS,
	STRUCT("u1", DEC("sl", 4), HEX("flow_label", 20), DEC("hop_limit", 8)),
	MEMBER_JOIN,
	{}
};

static const struct opa_field opa_member[] = {
	STRUCT("rid", GID("mgid"), GID("port_gid")),
	HEX("q_key", 32),
	RESERVED(16),
	MEMBER_CLASS,
	DEC("sl", 5),
	RESERVED(19),
	DEC("hop_limit", 8),
	MEMBER_JOIN,
	HEX("mlid", 32),
	{}
};

static const struct opa_field virtual_fabric[] = {
	DEC("vf_index", 16),
	HEX("p_key", 16),
	RESERVED(32),
	TEXT("vf_name", 64),
	HEX("service_id", 64),
	GID("mgid"),
	STRUCT("s1",
	       FLAGS("select_flags", 2, vf_selects), RESERVED(1), DEC("sl_base", 5),
	       DEC("mtu_specified", 1), RESERVED(1), ENUM("mtu", 6, opa_mtu_names),
	       DEC("rate_specified", 1), RESERVED(1), DEC("rate", 6),
	       DEC("pkt_life_specified", 1), RESERVED(4), DEC("pkt_life_time_inc", 3)),
	FLAGS("option_flags", 8, vf_options),
	DEC("bandwidth_percent", 8),
	RESERVED(7),
	DEC("priority", 1),
	DEC("routing_sls", 8),
	RESERVED(1),
	DEC("preemption_rank", 7),
	RESERVED(3),
	DEC("hoq_life", 5),
	DEC("sl_response_specified", 1),
	RESERVED(2),
	DEC("sl_response", 5),
	DEC("sl_multicast_specified", 1),
	RESERVED(2),
	DEC("sl_multicast", 5),
	RESERVED(20 * 8),
	{}
};

/*
 * The manager serves services and multicast members in InfiniBand's form only.
 * Omni-Path's own form of each comes second, for a reply that has its version.
 */
const struct opa_type opa_service_types[] = {
	{
		"classportinfo", "ClassPortInfo", class_port_info, .attribute = 0x01,
		.method = OPA_GET,
		.for_limited = true,
	}, {
		"notice", "Notice", notice, .attribute = 0x02, .method = OPA_GET,
		.control = { "attributes.generic.u.is_generic" },
		.for_limited = true,
	}, {
		"informinfo", "InformInfo", inform_info, .attribute = 0x03, .method = OPA_GET,
		.control = { "is_generic" },
		.for_limited = true,
	}, {
		"inform", "InformInfoRecord", subscription, .attribute = 0xf3,
		.filters[OPA_BY_LID] = { "rid.subscriber_lid", COMPONENT(0) },
		.control = { "inform_info_data.is_generic" },
		.for_limited = true,
	}, {
		"service", "ServiceRecord", ib_service, .attribute = 0x31, .infiniband = true,
		.filters[OPA_BY_GUID] = { "rid.service_gid", COMPONENT(1) },
		.filters[OPA_BY_NAME] = { "service_name", COMPONENT(6) },
		.for_limited = true,
	}, {
		"service", "ServiceRecord", opa_service, .attribute = 0x31,
	}, {
		"serviceassoc", "ServiceAssociationRecord", service_association, .attribute = 0x3b,
		.filters[OPA_BY_NAME] = { "service_name" },
	}, {
		"mcmember", "MCMemberRecord", ib_member, .attribute = 0x38, .infiniband = true,
		.filters[OPA_BY_LID] = { "mlid", COMPONENT(3) },
		.filters[OPA_BY_GUID] = { "rid.port_gid", COMPONENT(1) },
		.for_limited = true,
	}, {
		"mcmember", "MCMemberRecord", opa_member, .attribute = 0x38,
	}, {
		"vfinfo", "VFInfoRecord", virtual_fabric, .attribute = 0x89,
		.filters[OPA_BY_NAME] = { "vf_name", COMPONENT(3) },
		.for_limited = true,
	},
	{}
};
