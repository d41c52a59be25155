// SPDX-License-Identifier: GPL-2.0
/* Records of the tables in switches and ports: forwarding, partitions and QoS */

#include "opa/types.h"

#define VLARB_MATRIX_BLOCK	3

/* An SL, SC or VL is five bits in a byte of its own. */
#define MAP(k)			FIELD(k, OPA_DEC, 8, .count = 32, .unused_bits = 3)

static const struct opa_field linear_fdb[] = {
	STRUCT("rid", DEC("lid", 32), RESERVED(14), DEC("block_num", 18)),
	DEC("linear_fdb_data", 8, .count = 64),
	{}
};

static const struct opa_field multicast_fdb[] = {
	STRUCT("rid",
	       DEC("lid", 32),
	       STRUCT("u1", DEC("position", 2), RESERVED(9), DEC("block_num", 21))),
	STRUCT("mft_table", PORTS("mft_block", 64, .count = 8)),
	{}
};

/* The manager does not swap the 16 bits after the LID, so their low byte comes first. */
static const struct opa_field port_group[] = {
	STRUCT("rid",
	       DEC("lid", 32), RESERVED(3), DEC("block_num", 5), DEC("position", 2), RESERVED(6)),
	RESERVED(16),
	PORTS("group_block", 64, .count = 8, .first_port = 1),
	{}
};

static const struct opa_field port_group_fdb[] = {
	STRUCT("rid", DEC("lid", 32), STRUCT("u1", RESERVED(14), DEC("block_num", 18))),
	DEC("pg_fdb_data", 8, .count = 64),
	{}
};

/*
 * The manager's loop swaps the first entry 64 times and the others never, so all
 * are sent in its own byte order, which on x86 is little-endian.
 */
static const struct opa_field switch_cost[] = {
	DEC("slid", 32),
	STRUCTS("cost", 64,
		DEC("dlid", 32, .little_endian = true), DEC("value", 16, .little_endian = true),
		RESERVED(16)),
	{}
};

static const struct opa_field p_key_table[] = {
	STRUCT("rid", DEC("lid", 32), DEC("blocknum", 16), DEC("port_num", 8)),
	RESERVED(8),
	STRUCT("p_key_tbl_data",
	       STRUCTS("partition_table_block", 32,
		       DEC("membership_type", 1), HEX("p_key_base", 15))),
	{}
};

static const struct opa_field sc_to_sc[] = {
	STRUCT("rid", DEC("lid", 32), DEC("input_port", 8), DEC("output_port", 8)),
	DEC("rid_secondary", 1),
	RESERVED(15),
	MAP("map"),
	{}
};

static const struct opa_field sl_to_sc[] = {
	STRUCT("rid", DEC("lid", 32), RESERVED(16)),
	RESERVED(16),
	MAP("slsc_map"),
	{}
};

static const struct opa_field sc_to_sl[] = {
	STRUCT("rid", DEC("lid", 32), RESERVED(16)),
	RESERVED(16),
	MAP("scsl_map"),
	{}
};

static const struct opa_field sc_to_vl[] = {
	STRUCT("rid", DEC("lid", 32), DEC("port", 8)),
	RESERVED(24),
	MAP("scvl_map"),
	{}
};

static const struct opa_field vl_arbitration[] = {
	STRUCT("rid", DEC("lid", 32), DEC("output_port_num", 8), DEC("block_num", 8)),
	RESERVED(16),
	UNION("vl_arb_table", VLARB_MATRIX_BLOCK,
	      HEX("matrix", 32, .count = 32),
	      STRUCTS("elements", 128, RESERVED(3), DEC("vl", 5), DEC("weight", 8))),
	{}
};

static const struct opa_field buffer_control[] = {
	STRUCT("rid", DEC("lid", 32), DEC("port", 8)),
	RESERVED(24),
	STRUCT("buffer_control_table",
	       RESERVED(16), DEC("tx_overall_shared_limit", 16),
	       STRUCTS("vl", 32, DEC("tx_dedicated_limit", 16), DEC("tx_shared_limit", 16))),
	{}
};

const struct opa_type opa_table_types[] = {
	{
		"linfdb", "LinearForwardingTableRecord", linear_fdb, .attribute = 0x15,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
	}, {
		"mcfdb", "MulticastForwardingTableRecord", multicast_fdb, .attribute = 0x17,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.control = { "rid.u1.position" },
	}, {
		"portgroup", "PortGroupTableRecord", port_group, .attribute = 0x8b,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.control = { "rid.position" },
	}, {
		"portgroupfdb", "PortGroupForwardingTableRecord", port_group_fdb, .attribute = 0x85,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
	}, {
		"swcost", "SwitchCostRecord", switch_cost, .attribute = 0xa3,
		.filters[OPA_BY_LID] = { "slid", COMPONENT(0) },
	}, {
		"pkey", "P_KeyTableRecord", p_key_table, .attribute = 0x33,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port_num", COMPONENT(2) },
	}, {
		"scsc", "SCMappingTableRecord", sc_to_sc, .attribute = 0x13,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.input_port", COMPONENT(1) },
	}, {
		"slsc", "SL2SCMappingTableRecord", sl_to_sc, .attribute = 0x80,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
	}, {
		"scsl", "SC2SLMappingTableRecord", sc_to_sl, .attribute = 0x81,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
	}, {
		"scvlnt", "SC2VLntMappingTableRecord", sc_to_vl, .attribute = 0x82,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port", COMPONENT(1) },
	}, {
		"scvlt", "SC2VLtMappingTableRecord", sc_to_vl, .attribute = 0x83,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port", COMPONENT(1) },
	}, {
		"scvlr", "SC2VLrMappingTableRecord", sc_to_vl, .attribute = 0x84,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port", COMPONENT(1) },
	}, {
		"vlarb", "VLArbitrationRecord", vl_arbitration, .attribute = 0x36,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.output_port_num", COMPONENT(1) },
		.control = { "rid.block_num" },
	}, {
		"bfrctrl", "BufferControlTableRecord", buffer_control, .attribute = 0x8c,
		.filters[OPA_BY_LID] = { "rid.lid", COMPONENT(0) },
		.filters[OPA_BY_PORT] = { "rid.port", COMPONENT(1) },
	},
	{}
};
