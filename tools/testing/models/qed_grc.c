// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The register file (GRC), and the two ways to it: the windows of BAR 0 and the
 * DMA engine. A register that is not named here is plain memory.
 */
#include "qed.h"

/* BAR 0 is a table of windows, 12 windows of the function's, and 19 global. */
enum {
	BAR_PF_WINDOWS		= 0x01000,
	BAR_GLOBAL_WINDOWS	= 0x0d000,
	BAR_IGU_WINDOW		= 0x0f000,
	BAR_ATTN_ACK_SET	= 0x0ff88,
	BAR_ATTN_ACK_CLEAR	= 0x0ff90,
};

#define ADMIN_GLOBAL_WINDOWS	0x80	/* an index into admin[] */
#define USTORM_WINDOW		7

/* Byte offsets in struct dmae_cmd */
enum {
	DMAE_OPCODE		= 0x00,
	DMAE_SOURCE		= 0x04,
	DMAE_DESTINATION	= 0x0c,
	DMAE_LENGTH		= 0x14,
	DMAE_COMPLETION_ADDR	= 0x18,
	DMAE_COMPLETION_VALUE	= 0x20,
	DMAE_CMD_SIZE		= 0x38,
};

#define DMAE_CHANNELS		32
#define DMAE_FROM_GRC		BIT(0)
#define DMAE_TO_GRC		2	/* in bits 1 and 2 */

#define TWO_FUNCTIONS		0xfffd	/* the driver sizes its resources by this */
#define LOG_BAR1_SIZE_UNIT	15

void qed_grc_reset(struct qed *s)
{
	g_free(s->grc);
	s->grc = g_malloc0(GRC_SIZE);
	REG(s, MISCS_REG_CHIP_NUM) = QED_DEVICE_ID;
	REG(s, MISCS_REG_FUNCTION_HIDE) = TWO_FUNCTIONS;
	REG(s, PGLUE_B_REG_PF_BAR1_SIZE) = s->doorbell_order - LOG_BAR1_SIZE_UNIT;
	REG(s, NIG_REG_TX_EDPM_CTRL) = s->edpm_reset;

	/* A function that is not the first reads this window and never sets it. */
	memset(s->admin, 0, sizeof(s->admin));
	s->admin[ADMIN_GLOBAL_WINDOWS + USTORM_WINDOW] = USTORM_FLR_FINAL_ACK / QED_WINDOW_SIZE;
}

static uint32_t grc_read(struct qed *s, uint32_t addr)
{
	/*
	 * The flags that the firmware file's init program and the driver poll,
	 * with the values that they wait for. Linux has no names for most.
	 */
	switch (addr) {
	case 0x180000: case 0x1c0410: case 0x238804: case 0x144065c:
	case 0x154065c: case 0x164065c: case 0x174065c: case 0x184065c:
	case 0x194065c:
		return 0;
	case 0x1f0008: case 0x29d004: case 0x2a0004: case 0x2c0010:
	case 0x2d0004: case 0x2d0008: case 0x2d000c: case 0x2d0010:
	case 0x2e0004: case 0x2e0008: case 0x2e000c: case 0x2e0010:
	case 0x2f1e10: case 0x2f5d80: case 0x560004: case 0x560084:
	case 0x1000008: case 0x1000ac0: case 0x1080ab8: case 0x1100ab0:
	case 0x1180ab8: case 0x1200abc: case 0x1280acc:
		return 1;
	case 0x2a8004: case 0x2a8014: case 0x340008: case 0xdb0008:
		return 3;
	case 0x164a03c: case 0x174a03c:
		return 7;
	}
	return REG(s, addr);
}

static void grc_write(struct qed *s, uint32_t addr, uint32_t val)
{
	REG(s, addr) = val;

	switch (addr) {
	case PUBLIC_DRV_MB:
		qed_mfw_command(s, val);
		break;
	case NIG_REG_TX_EDPM_CTRL:
		s->edpm_writes++;
		qed_trace(s, "NIG_REG_TX_EDPM_CTRL <- %#x\n", val);
		break;
	case DORQ_REG_PF_DPM_ENABLE:
		qed_trace(s, "DORQ_REG_PF_DPM_ENABLE <- %#x\n", val);
		break;
	case IGU_REG_ATTN_MSG_ADDR_L:
		s->attn_bits = 0;
		s->attn_ack = 0;
		s->attn_index = 0;
		break;
	case IGU_REG_PF_CONFIGURATION:
	case MISC_REG_AEU_GENERAL_ATTN_0:
		qed_step_attention(s);
		break;
	case IGU_REG_COMMAND_REG_CTRL:
		qed_igu_cleanup(s, val);
		break;
	case XSDM_REG_OPERATION_GEN:
		REG(s, USTORM_FLR_FINAL_ACK) = 1;
		break;
	case MCP_REG_CPU_STATE:
		REG(s, addr) = 0;
		break;
	case MISC_REG_AEU_GENERAL_ATTN_35:
		REG(s, addr) = 0;
		if (val)
			qed_mfw_start_recovery(s);
		break;
	}
}

/* Addresses on the GRC side count in dwords. */
static void run_dmae(struct qed *s, unsigned int channel)
{
	uint32_t cmd = DMAE_REG_CMD_MEM + channel * DMAE_CMD_SIZE;
	size_t len = extract32(REG(s, cmd + DMAE_LENGTH), 0, 16), i;
	uint64_t dst = qed_reg64(s, cmd + DMAE_DESTINATION);
	uint64_t src = qed_reg64(s, cmd + DMAE_SOURCE);
	uint32_t opcode = REG(s, cmd + DMAE_OPCODE);
	uint32_t *buf = g_new(uint32_t, len);

	if (opcode & DMAE_FROM_GRC)
		for (i = 0; i < len; i++)
			buf[i] = grc_read(s, (src + i) * 4);
	else
		pci_dma_read(&s->pci, src, buf, len * 4);

	if (extract32(opcode, 1, 2) == DMAE_TO_GRC)
		for (i = 0; i < len; i++)
			grc_write(s, (dst + i) * 4 % GRC_SIZE, buf[i]);
	else
		pci_dma_write(&s->pci, dst, buf, len * 4);
	g_free(buf);

	pci_dma_write(&s->pci, qed_reg64(s, cmd + DMAE_COMPLETION_ADDR),
		      &REG(s, cmd + DMAE_COMPLETION_VALUE), sizeof(uint32_t));
}

/* The register behind an address in BAR 0 */
static uint32_t through_window(struct qed *s, hwaddr addr)
{
	uint32_t base;

	if (addr < BAR_GLOBAL_WINDOWS)
		base = s->admin[(addr - BAR_PF_WINDOWS) / QED_WINDOW_SIZE * 2] * 4;
	else
		base = s->admin[ADMIN_GLOBAL_WINDOWS +
				(addr - BAR_GLOBAL_WINDOWS) / QED_WINDOW_SIZE] * QED_WINDOW_SIZE;
	return (base + ROUND_DOWN(addr, 4) % QED_WINDOW_SIZE) % GRC_SIZE;
}

uint64_t qed_bar0_read(void *opaque, hwaddr addr, unsigned int size)
{
	struct qed *s = opaque;
	uint32_t word;

	if (addr < BAR_PF_WINDOWS)
		word = s->admin[addr / 4];
	else
		word = grc_read(s, through_window(s, addr));
	return extract32(word, addr % 4 * 8, size * 8);
}

void qed_bar0_write(void *opaque, hwaddr addr, uint64_t val, unsigned int size)
{
	struct qed *s = opaque;

	if (addr < BAR_PF_WINDOWS) {
		s->admin[addr / 4] = val;
	} else if (addr == BAR_ATTN_ACK_SET) {
		s->attn_ack |= val;
		qed_step_attention(s);
	} else if (addr == BAR_ATTN_ACK_CLEAR) {
		s->attn_ack &= val;
		qed_step_attention(s);
	} else if (ROUND_DOWN(addr, QED_WINDOW_SIZE) != BAR_IGU_WINDOW) {
		uint32_t reg = through_window(s, addr);
		uint32_t channel = (reg - DMAE_REG_GO_C0) / 4;

		grc_write(s, reg, deposit32(REG(s, reg), addr % 4 * 8, size * 8, val));
		if (channel < DMAE_CHANNELS && val)
			run_dmae(s, channel);
	}
}
