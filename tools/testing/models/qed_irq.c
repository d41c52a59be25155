// SPDX-License-Identifier: GPL-2.0-or-later
/* Status blocks, attentions and the interrupts that announce them */
#include "qed.h"
#include "hw/pci/msix.h"

#define IGU_PF_ENABLED		BIT(0)
#define IGU_MAP_VALID		BIT(0)
#define IGU_MAP_VECTOR_SHIFT	1
#define IGU_MAP_FUNCTION_SHIFT	9
#define IGU_MAP_PF		BIT(17)
#define IGU_CMD_INT_ACK_BASE	0x400
#define IGU_CLEANUP_SET_SHIFT	27

#define SB_INDICES		12
#define SB_PRODUCER		0x1c	/* a byte offset */
#define SB_PRODUCER_MASK	0xffffff
#define ATTN_MFW		BIT(8)

void qed_irq_reset(struct qed *s)
{
	unsigned int sb, vf;

	for (sb = 0; sb < QED_STATUS_BLOCKS; sb++)
		REG(s, IGU_REG_MAPPING_MEMORY + sb * 4) =
			IGU_MAP_VALID | IGU_MAP_PF | sb << IGU_MAP_VECTOR_SHIFT;

	for (vf = 0; s->sriov && vf < QED_VFS; vf++)
		REG(s, IGU_REG_MAPPING_MEMORY + (QED_STATUS_BLOCKS + vf) * 4) =
			(QED_FIRST_VF + vf) << IGU_MAP_FUNCTION_SHIFT;
}

static bool igu_enabled(struct qed *s)
{
	return REG(s, IGU_REG_PF_CONFIGURATION) & IGU_PF_ENABLED;
}

static void interrupt(struct qed *s, unsigned int sb)
{
	uint32_t map = REG(s, IGU_REG_MAPPING_MEMORY + sb * 4);

	if (igu_enabled(s))
		msix_notify(&s->pci, extract32(map, IGU_MAP_VECTOR_SHIFT, 8) % QED_STATUS_BLOCKS);
}

void qed_post_status(struct qed *s, unsigned int sb, unsigned int index, uint16_t val)
{
	uint64_t addr;

	if (sb >= QED_STATUS_BLOCKS || index >= SB_INDICES)
		return;

	addr = qed_reg64(s, CAU_REG_SB_ADDR_MEMORY + sb * 8);
	s->sb_producer[sb] = (s->sb_producer[sb] + 1) & SB_PRODUCER_MASK;
	pci_dma_write(&s->pci, addr + index * sizeof(val), &val, sizeof(val));
	pci_dma_write(&s->pci, addr + SB_PRODUCER, &s->sb_producer[sb], sizeof(uint32_t));
	interrupt(s, sb);
}

/*
 * Each batch of firmware events takes one cycle: we assert, the driver
 * acknowledges, we deassert, the driver clears. Take our next step, if any.
 */
void qed_step_attention(struct qed *s)
{
	uint32_t block[3];

	if (!igu_enabled(s))
		return;

	if (!s->attn_bits && !s->attn_ack && qed_mfw_event_pending(s)) {
		REG(s, MISC_REG_AEU_GENERAL_ATTN_0) = 1;
		s->attn_bits = ATTN_MFW;
	} else if (s->attn_bits && s->attn_ack && !REG(s, MISC_REG_AEU_GENERAL_ATTN_0)) {
		s->attn_bits = 0;
	} else {
		return;
	}

	s->attn_index++;
	block[0] = s->attn_bits;
	block[1] = s->attn_ack;
	block[2] = (uint32_t)s->attn_index << 16;
	pci_dma_write(&s->pci, qed_reg64(s, IGU_REG_ATTN_MSG_ADDR_L), block, sizeof(block));
	interrupt(s, 0);
}

/* A status block's clean-up is done as soon as it is asked for. */
void qed_igu_cleanup(struct qed *s, uint32_t ctrl)
{
	unsigned int sb = extract32(extract32(ctrl, 16, 12) - IGU_CMD_INT_ACK_BASE, 0, 9);
	uint32_t *status = &REG(s, IGU_REG_CLEANUP_STATUS_0 + sb / 32 * 4);
	uint32_t data = REG(s, IGU_REG_COMMAND_REG_32LSB_DATA);

	*status = deposit32(*status, sb % 32, 1, data >> IGU_CLEANUP_SET_SHIFT);
}
