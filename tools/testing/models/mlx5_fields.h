/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The commands and fields that the mlx5 model knows. The numbers are those of
 * Linux's include/linux/mlx5/mlx5_ifc.h. They are written out, and that header
 * is not included, so that a mistake in a patch to it cannot reach both sides.
 */
#ifndef MLX5_FIELDS_H
#define MLX5_FIELDS_H

/* A big-endian field. Bit 0 is the top bit of byte 0. */
#define IFC(offset, width)	((offset) << 8 | (width))
#define IFC_OFFSET(field)	((field) >> 8)
#define IFC_WIDTH(field)	((field) & 0xff)

static inline uint64_t ifc_get(const uint8_t *buf, unsigned int field)
{
	unsigned int bit = IFC_OFFSET(field), end = bit + IFC_WIDTH(field);
	uint64_t val = 0;

	for (; bit < end; bit++)
		val = val << 1 | extract8(buf[bit / 8], 7 - bit % 8, 1);
	return val;
}

static inline void ifc_set(uint8_t *buf, unsigned int field, uint64_t val)
{
	unsigned int start = IFC_OFFSET(field), bit = start + IFC_WIDTH(field);

	for (; bit-- > start; val >>= 1)
		buf[bit / 8] = deposit32(buf[bit / 8], 7 - bit % 8, 1, val);
}

enum mlx5_opcode {
	OP_QUERY_HCA_CAP		= 0x100,
	OP_QUERY_ADAPTER		= 0x101,
	OP_INIT_HCA			= 0x102,
	OP_TEARDOWN_HCA			= 0x103,
	OP_ENABLE_HCA			= 0x104,
	OP_DISABLE_HCA			= 0x105,
	OP_QUERY_PAGES			= 0x107,
	OP_MANAGE_PAGES			= 0x108,
	OP_SET_HCA_CAP			= 0x109,
	OP_QUERY_ISSI			= 0x10a,
	OP_SET_ISSI			= 0x10b,
	OP_CREATE_MKEY			= 0x200,
	OP_DESTROY_MKEY			= 0x202,
	OP_CREATE_EQ			= 0x301,
	OP_DESTROY_EQ			= 0x302,
	OP_CREATE_CQ			= 0x400,
	OP_DESTROY_CQ			= 0x401,
	OP_MODIFY_CQ			= 0x403,
	OP_CREATE_QP			= 0x500,
	OP_DESTROY_QP			= 0x501,
	OP_RST2INIT_QP			= 0x502,
	OP_INIT2RTR_QP			= 0x503,
	OP_RTR2RTS_QP			= 0x504,
	OP_RTS2RTS_QP			= 0x505,
	OP_2RST_QP			= 0x50a,
	OP_QUERY_QP			= 0x50b,
	OP_CREATE_SRQ			= 0x700,
	OP_DESTROY_SRQ			= 0x701,
	OP_CREATE_XRC_SRQ		= 0x705,
	OP_DESTROY_XRC_SRQ		= 0x706,
	OP_QUERY_VPORT_STATE		= 0x750,
	OP_MODIFY_VPORT_STATE		= 0x751,
	OP_QUERY_NIC_VPORT_CONTEXT	= 0x754,
	OP_MODIFY_NIC_VPORT_CONTEXT	= 0x755,
	OP_SET_ROCE_ADDRESS		= 0x761,
	OP_QUERY_HCA_VPORT_CONTEXT	= 0x762,
	OP_QUERY_HCA_VPORT_GID		= 0x764,
	OP_QUERY_HCA_VPORT_PKEY		= 0x765,
	OP_QUERY_VPORT_COUNTER		= 0x770,
	OP_ALLOC_Q_COUNTER		= 0x771,
	OP_DEALLOC_Q_COUNTER		= 0x772,
	OP_QUERY_Q_COUNTER		= 0x773,
	OP_ALLOC_PD			= 0x800,
	OP_DEALLOC_PD			= 0x801,
	OP_ALLOC_UAR			= 0x802,
	OP_DEALLOC_UAR			= 0x803,
	OP_ACCESS_REG			= 0x805,
	OP_ALLOC_XRCD			= 0x80e,
	OP_DEALLOC_XRCD			= 0x80f,
	OP_ALLOC_TRANSPORT_DOMAIN	= 0x816,
	OP_DEALLOC_TRANSPORT_DOMAIN	= 0x817,
	OP_QUERY_CONG_STATUS		= 0x822,
	OP_QUERY_CONG_PARAMS		= 0x824,
	OP_MODIFY_CONG_PARAMS		= 0x825,
	OP_QUERY_CONG_STATISTICS	= 0x826,
	OP_CREATE_TIR			= 0x900,
	OP_MODIFY_TIR			= 0x901,
	OP_DESTROY_TIR			= 0x902,
	OP_CREATE_SQ			= 0x904,
	OP_MODIFY_SQ			= 0x905,
	OP_DESTROY_SQ			= 0x906,
	OP_CREATE_RQ			= 0x908,
	OP_MODIFY_RQ			= 0x909,
	OP_DESTROY_RQ			= 0x90a,
	OP_CREATE_RMP			= 0x90c,
	OP_DESTROY_RMP			= 0x90e,
	OP_CREATE_TIS			= 0x912,
	OP_DESTROY_TIS			= 0x914,
	OP_CREATE_RQT			= 0x916,
	OP_MODIFY_RQT			= 0x917,
	OP_DESTROY_RQT			= 0x918,
	OP_SET_FLOW_TABLE_ROOT		= 0x92f,
	OP_CREATE_FLOW_TABLE		= 0x930,
	OP_DESTROY_FLOW_TABLE		= 0x931,
	OP_CREATE_FLOW_GROUP		= 0x933,
	OP_DESTROY_FLOW_GROUP		= 0x934,
	OP_SET_FLOW_TABLE_ENTRY		= 0x936,
	OP_DELETE_FLOW_TABLE_ENTRY	= 0x938,
	OP_ALLOC_FLOW_COUNTER		= 0x939,
	OP_DEALLOC_FLOW_COUNTER		= 0x93a,
	OP_QUERY_FLOW_COUNTER		= 0x93b,
	OP_MODIFY_FLOW_TABLE		= 0x93c,
	OP_CREATE_UCTX			= 0xa04,
	OP_DESTROY_UCTX			= 0xa06,
	OP_MAX				= 0x1000,
};

enum mlx5_status {
	STATUS_OK			= 0x00,
	STATUS_INTERNAL_ERROR		= 0x01,
	STATUS_BAD_OP			= 0x02,
	STATUS_BAD_PARAM		= 0x03,
	STATUS_BAD_RESOURCE		= 0x05,
	STATUS_NO_RESOURCES		= 0x0f,
};

#define OP_MOD_WRITE			0	/* of ACCESS_REG */

/* Most commands carry their context after a header of this many bytes. */
#define CMD_HEADER_SIZE			16
#define IFC_CTX(offset, width)		IFC(CMD_HEADER_SIZE * 8 + (offset), width)

enum mlx5_field {
	IN_OPCODE			= IFC(0x00, 16),
	IN_OP_MOD			= IFC(0x30, 16),
	IN_ARGUMENT			= IFC(0x40, 64),
	IN_OTHER_VPORT			= IFC(0x40, 1),
	IN_FUNCTION			= IFC(0x50, 16),	/* or vport */
	IN_OBJECT			= IFC(0x58, 8),	/* the number's low byte */
	OUT_STATUS			= IFC(0x00, 8),
	OUT_SYNDROME			= IFC(0x20, 32),
	OUT_OBJECT			= IFC(0x40, 32),

	HCA_CAP_VHCA_ID			= IFC_CTX(0x30, 16),
	ADAPTER_IEEE_VENDOR_ID		= IFC_CTX(0xc8, 24),
	ADAPTER_PSID			= IFC_CTX(0x780, 128),
	ISSI_SUPPORTED			= IFC(0x360, 32),

	EQ_LOG_SIZE			= IFC_CTX(0x63, 5),
	EQ_VECTOR			= IFC_CTX(0xb4, 12),
	EQ_LOG_PAGE_SIZE		= IFC_CTX(0xc3, 5),
	EQ_EVENT_MASK			= IFC(0x2c0, 64),
	EQ_FIRST_PAGE			= IFC(0x880, 64),
	CQ_EQN				= IFC_CTX(0xb8, 8),
	SQ_CQN				= IFC(0x100 + 0x48, 24),
	QP_OPT_PARAM_MASK		= IFC(0x80, 32),
	QP_STATE			= IFC(0xc0, 4),
	QP_COUNTER_SET_ID		= IFC(0xc0 + 0x60, 8),

	VPORT_ADMIN_STATE		= IFC(0x78, 4),
	VPORT_STATE			= IFC(0x7c, 4),
	VPORT_SYSTEM_IMAGE_GUID		= IFC_CTX(0x140, 64),
	VPORT_NODE_GUID			= IFC_CTX(0x1c0, 64),
	NIC_VPORT_MAC			= IFC_CTX(0x7b0, 48),
	HCA_VPORT_PHYSICAL_STATE	= IFC_CTX(0x110, 4),
	HCA_VPORT_PORT_STATE		= IFC_CTX(0x118, 4),
	HCA_VPORT_STATE			= IFC_CTX(0x11c, 4),
	HCA_VPORT_LID			= IFC_CTX(0x300, 16),
	PKEY_INDEX			= IFC(0x70, 16),
	PKEY_VALUE			= IFC(0x90, 16),

	Q_COUNTER_CLEAR			= IFC(0xc0, 1),
	Q_COUNTER_SET_ID		= IFC(0xf8, 8),
	CONG_RP_CNP_IGNORED		= IFC(0xc0, 64),
	CONG_RP_CNP_HANDLED		= IFC(0x100, 64),
	CONG_NP_ECN_MARKED		= IFC(0x2a0, 64),
	CONG_NP_CNP_SENT		= IFC(0x2e0, 64),
	VPORT_RX_RDMA_BYTES		= IFC_CTX(0x140, 64),
	VPORT_TX_RDMA_BYTES		= IFC_CTX(0x1c0, 64),
	FLOW_COUNTER_ID			= IFC(0xe0, 32),
	FLOW_COUNTER_PACKETS		= IFC(0x80, 64),

	REG_ID				= IFC(0x50, 16),
	PMTU_MAX			= IFC_CTX(0x20, 16),
	PMTU_ADMIN			= IFC_CTX(0x40, 16),
	PMTU_OPER			= IFC_CTX(0x60, 16),
	PTYS_ETH_CAPABILITY		= IFC_CTX(0x60, 32),
	PTYS_ETH_ADMIN			= IFC_CTX(0xc0, 32),
	PTYS_ETH_OPER			= IFC_CTX(0x120, 32),
	PTYS_IB_WIDTH_OPER		= IFC_CTX(0x140, 16),
	PTYS_IB_SPEED_OPER		= IFC_CTX(0x150, 16),
	PPCNT_GROUP			= IFC_CTX(0x1a, 6),
	PPCNT_PRIO			= IFC_CTX(0x3d, 3),
	PPCNT_PRIO_RX_BYTES		= IFC_CTX(0x40, 64),
	PPCNT_PRIO_TX_BYTES		= IFC_CTX(0x40 + 0x140, 64),
	PPCNT_PRIO_RX_PAUSE_DURATION	= IFC_CTX(0x40 + 0x2c0, 64),
	PPCNT_PRIO_DISCARDS		= IFC_CTX(0x40 + 0x3c0, 64),
	PPCNT_RX_ICRC_ENCAPSULATED	= IFC_CTX(0x40 + 0x1c0, 64),
	PVLC_VL_HW_CAP			= IFC_CTX(0x3c, 4),
	PCAM_PBMC			= IFC_CTX(0x40 + 0x73, 1),
	PCAM_PPTB			= IFC_CTX(0x40 + 0x74, 1),
	PCAM_PPCNT			= IFC_CTX(0x40 + 0x77, 1),
	PCAM_BUFFER_OWNERSHIP		= IFC_CTX(0x140 + 0x53, 1),
	PCAM_PFCC_MASK			= IFC_CTX(0x140 + 0x76, 1),
	PCAM_RX_ICRC_COUNTER		= IFC_CTX(0x140 + 0x6d, 1),
	MCAM_REG_GROUP			= IFC_CTX(0x18, 8),
	MCAM_MCQI			= IFC_CTX(0x40 + 0x1e, 1),
	MCAM_MCQS			= IFC_CTX(0x40 + 0x1f, 1),
	MCQS_LAST_INDEX			= IFC_CTX(0x00, 1),
	MCQS_IDENTIFIER			= IFC_CTX(0x30, 16),
	MCQI_VERSION			= IFC_CTX(0xc0 + 0x20, 32),
};

#endif
