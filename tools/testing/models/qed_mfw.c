// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The management firmware: its shared memory, its mailbox and its events.
 * Layouts and codes are those of qed_mfw_hsi.h.
 */
#include "qed.h"

/* Where the sections stand is the model's choice. */
enum {
	PUBLIC_DIRECTORY	= MCP_SCRATCH + 0x100,
	PUBLIC_MFW_MB		= MCP_SCRATCH + 0x600,
	PUBLIC_GLOBAL		= MCP_SCRATCH + 0xa00,
	PUBLIC_PATH		= MCP_SCRATCH + 0xb00,
	PUBLIC_FUNC		= MCP_SCRATCH + 0x1000,
	NVM_DIRECTORY		= MCP_SCRATCH + 0x5ff0,
	NVM_CFG1		= MCP_SCRATCH + 0x6000,
};

#define MCP_BASE		0xe00000
#define EVENT_BYTES		ROUND_UP(QED_EVENT_MAX, 4)

enum {
	DRV_MB_PARAM		= PUBLIC_DRV_MB + 0x04,
	FW_MB_HEADER		= PUBLIC_DRV_MB + 0x08,
	FW_MB_PARAM		= PUBLIC_DRV_MB + 0x0c,
	DRV_MB_DATA		= PUBLIC_DRV_MB + 0x18,
	MFW_MB_EVENTS		= PUBLIC_MFW_MB + 0x04,
	MFW_MB_ACKS		= MFW_MB_EVENTS + EVENT_BYTES,
	GLOBAL_MAX_PORTS	= PUBLIC_GLOBAL + 0x04,
	GLOBAL_MFW_VERSION	= PUBLIC_GLOBAL + 0x18,
	PATH_PROCESS_KILL	= PUBLIC_PATH + 0x24,
	PORT_LINK_STATUS	= PUBLIC_PORT + 0x04,
	PORT_MEDIA_TYPE		= PUBLIC_PORT + 0x210,
	FUNC_MTU		= PUBLIC_FUNC + 0x08,
	FUNC_CONFIG		= PUBLIC_FUNC + 0x28,
	FUNC_MAC_UPPER		= PUBLIC_FUNC + 0x30,
	FUNC_MAC_LOWER		= PUBLIC_FUNC + 0x34,
	FUNC_OVLAN_STAG		= PUBLIC_FUNC + 0x48,
	NVM_CFG1_OFFSET		= NVM_DIRECTORY + 0x04,
	NVM_GENERIC_CONT0	= NVM_CFG1,
	NVM_CORE_CFG		= NVM_CFG1 + 0x2c,
	NVM_DEVICE_CAPABILITIES	= NVM_CFG1 + 0x88,
	NVM_PORT_SPEED_CAPS	= NVM_CFG1 + 0x244,
};

/* The top half of a mailbox header. The bottom half is a sequence number. */
enum {
	DRV_MSG_MCP_HALT		= 0x0010,
	DRV_MSG_GET_PF_RDMA_PROTOCOL	= 0x002b,
	DRV_MSG_LOAD_REQ		= 0x1000,
	DRV_MSG_LOAD_DONE		= 0x1100,
	DRV_MSG_UNLOAD_REQ		= 0x2000,
	DRV_MSG_UNLOAD_DONE		= 0x2100,
	DRV_MSG_INIT_PHY		= 0x2200,
	DRV_MSG_LINK_RESET		= 0x2300,
	DRV_MSG_SET_DCBX		= 0x2500,
	DRV_MSG_CFG_PF_VFS_MSIX		= 0xc002,

	FW_MSG_UNSUPPORTED		= 0x0000,
	FW_MSG_OK			= 0x0016,
	FW_MSG_PF_VFS_MSIX_DONE		= 0x0087,
	FW_MSG_LOAD_ENGINE		= 0x1010,
	FW_MSG_LOAD_FUNCTION		= 0x1012,
	FW_MSG_LOAD_DONE		= 0x1110,
	FW_MSG_UNLOAD_ENGINE		= 0x2011,
	FW_MSG_UNLOAD_DONE		= 0x2110,
};

#define DRV_MB_DATA_SIZE	32
#define DCBX_LLDP_SEND		BIT(0)
#define DCBX_NOTIFY		BIT(3)
#define LINK_UP_25G		0x11
#define CPU_SOFT_HALTED		BIT(10)

/* In the order of enum public_sections */
static const struct {
	uint32_t addr;
	uint32_t size;
} sections[] = {
	{ PUBLIC_DRV_MB, 0x38 },
	{ PUBLIC_MFW_MB, 0x3c },
	{ PUBLIC_GLOBAL, 0x68 },
	{ PUBLIC_PATH, 0x28 },
	{ PUBLIC_PORT, 0xda0 },
	{ PUBLIC_FUNC, 0x88 },
};

static const struct {
	uint32_t addr;
	uint32_t val;
} power_on[] = {
	{ MISC_REG_SHARED_MEM_ADDR, PUBLIC_DIRECTORY - MCP_BASE },
	{ PUBLIC_DIRECTORY, ARRAY_SIZE(sections) },
	{ PUBLIC_MFW_MB, QED_EVENT_MAX },
	{ GLOBAL_MAX_PORTS, 1 },
	{ GLOBAL_MFW_VERSION, 0x08340000 },	/* 8.52.0.0 */
	{ PORT_MEDIA_TYPE, 3 },			/* direct attach */
	{ ADMIN_MIB, MIB_VERSION_IEEE },
	{ FUNC_MTU, 1500 },
	{ FUNC_CONFIG, 100 << 16 | 1 << 8 },	/* Ethernet, 1 to 100 % of the link */
	{ FUNC_MAC_UPPER, 0x5254 },
	{ FUNC_MAC_LOWER, 0x00ed0001 },
	{ FUNC_OVLAN_STAG, 0xffff },		/* none */
	{ MISC_REG_GEN_PURP_CR0, NVM_DIRECTORY },
	{ NVM_CFG1_OFFSET, NVM_CFG1 - MCP_SCRATCH },
	{ NVM_GENERIC_CONT0, 1 << 4 },		/* the default function mode */
	{ NVM_CORE_CFG, 0xd },			/* one 25G port */
	{ NVM_DEVICE_CAPABILITIES, 0x9 },	/* Ethernet and RoCE */
	{ NVM_PORT_SPEED_CAPS, 0x8 },		/* 25G */
};

void qed_mfw_reset(struct qed *s)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(power_on); i++)
		REG(s, power_on[i].addr) = power_on[i].val;

	for (i = 0; i < ARRAY_SIZE(sections); i++)
		REG(s, PUBLIC_DIRECTORY + 4 + i * 4) =
			(sections[i].addr - MCP_SCRATCH) / 4 | sections[i].size / 4 << 16;
}

bool qed_mfw_event_pending(struct qed *s)
{
	return memcmp(&REG(s, MFW_MB_EVENTS), &REG(s, MFW_MB_ACKS), EVENT_BYTES) != 0;
}

/* Each event has a counter of one byte, in big-endian words. */
void qed_mfw_event(struct qed *s, unsigned int event)
{
	uint8_t *counters = (uint8_t *)&REG(s, MFW_MB_EVENTS);

	counters[(event % QED_EVENT_MAX) ^ 3]++;
	qed_step_attention(s);
}

void qed_mfw_start_recovery(struct qed *s)
{
	REG(s, PATH_PROCESS_KILL)++;
	qed_mfw_event(s, QED_EVENT_RECOVERY);
}

static uint16_t load_request(struct qed *s)
{
	memset(&REG(s, DRV_MB_DATA), 0, DRV_MB_DATA_SIZE);
	memcpy(&REG(s, MFW_MB_ACKS), &REG(s, MFW_MB_EVENTS), EVENT_BYTES);
	memset(s->sb_producer, 0, sizeof(s->sb_producer));
	qed_queues_reset(s);
	if (!s->first_pf)
		return FW_MSG_LOAD_FUNCTION;

	/* Inferred: the engine is reset for its first function. */
	REG(s, NIG_REG_TX_EDPM_CTRL) = s->edpm_reset;
	REG(s, DORQ_REG_PF_DPM_ENABLE) = 0;
	return FW_MSG_LOAD_ENGINE;
}

static void set_dcbx(struct qed *s, uint32_t param)
{
	/* There is no peer, so the admin settings become operational. */
	if (param & DCBX_LLDP_SEND) {
		REG(s, OPERATIONAL_MIB + MIB_VERSION) = REG(s, ADMIN_MIB) & MIB_VERSION_MASK;
		memcpy(&REG(s, OPERATIONAL_MIB + MIB_FEATURES), &REG(s, ADMIN_MIB + MIB_FEATURES),
		       MIB_SUFFIX_SEQ - MIB_FEATURES);
		REG(s, OPERATIONAL_MIB + MIB_SUFFIX_SEQ) =
			++REG(s, OPERATIONAL_MIB + MIB_PREFIX_SEQ);
	}
	if ((param & DCBX_LLDP_SEND) || ((param & DCBX_NOTIFY) && s->notify))
		qed_mfw_event(s, QED_EVENT_OPERATIONAL_MIB);
}

static uint16_t execute(struct qed *s, uint16_t command, uint32_t param)
{
	switch (command) {
	case DRV_MSG_LOAD_REQ:
		return load_request(s);
	case DRV_MSG_LOAD_DONE:
		s->loads++;
		return FW_MSG_LOAD_DONE;
	case DRV_MSG_UNLOAD_REQ:
		return FW_MSG_UNLOAD_ENGINE;
	case DRV_MSG_UNLOAD_DONE:
		return FW_MSG_UNLOAD_DONE;
	case DRV_MSG_INIT_PHY:
		REG(s, PORT_LINK_STATUS) = LINK_UP_25G;
		return FW_MSG_OK;
	case DRV_MSG_LINK_RESET:
		REG(s, PORT_LINK_STATUS) = 0;
		return FW_MSG_OK;
	case DRV_MSG_GET_PF_RDMA_PROTOCOL:
		REG(s, FW_MB_PARAM) = s->rdma;
		return FW_MSG_OK;
	case DRV_MSG_MCP_HALT:
		REG(s, MCP_REG_CPU_STATE) = CPU_SOFT_HALTED;
		return FW_MSG_OK;
	case DRV_MSG_SET_DCBX:
		set_dcbx(s, param);
		return FW_MSG_OK;
	case DRV_MSG_CFG_PF_VFS_MSIX:
		return FW_MSG_PF_VFS_MSIX_DONE;
	}
	return FW_MSG_UNSUPPORTED;
}

void qed_mfw_command(struct qed *s, uint32_t header)
{
	uint32_t param = REG(s, DRV_MB_PARAM);
	uint16_t response;

	REG(s, FW_MB_PARAM) = 0;
	response = execute(s, header >> 16, param);
	qed_trace(s, "mailbox %04x param %08x -> %04x\n", header >> 16, param, response);
	REG(s, FW_MB_HEADER) = deposit32(header, 16, 16, response);
}
