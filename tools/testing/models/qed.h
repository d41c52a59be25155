/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * -device qed-model: one physical function of a FastLinQ QL41000, as far as
 * the control paths of qed, qede and qedr use it.
 *
 * It is written from what the Linux drivers do and was never compared with a
 * NIC. No packet moves. Register names are those of qed_reg_addr.h. It works
 * on little-endian hosts only.
 */
#ifndef QED_H
#define QED_H

#include "qemu/osdep.h"
#include "hw/pci/pci_device.h"
#include "qemu/units.h"
#include "qed_ctl.h"

enum qed_reg {
	MISC_REG_AEU_GENERAL_ATTN_0	= 0x008400,
	MISC_REG_AEU_GENERAL_ATTN_35	= 0x00848c,
	MISC_REG_SHARED_MEM_ADDR	= 0x008c20,
	MISC_REG_GEN_PURP_CR0		= 0x008c80,
	MISCS_REG_FUNCTION_HIDE		= 0x0096f0,
	MISCS_REG_CHIP_NUM		= 0x00976c,
	DMAE_REG_GO_C0			= 0x00c048,
	DMAE_REG_CMD_MEM		= 0x00c800,
	IGU_REG_PF_CONFIGURATION	= 0x180800,
	IGU_REG_ATTN_MSG_ADDR_L		= 0x180820,
	IGU_REG_COMMAND_REG_32LSB_DATA	= 0x180840,
	IGU_REG_COMMAND_REG_CTRL	= 0x180848,
	IGU_REG_CLEANUP_STATUS_0	= 0x180980,
	IGU_REG_MAPPING_MEMORY		= 0x184000,
	CAU_REG_SB_ADDR_MEMORY		= 0x1c8000,
	PSWRQ2_REG_CDUC_P_SIZE		= 0x240010,
	PSWRQ2_REG_ILT_MEMORY		= 0x260000,
	PGLUE_B_REG_PF_BAR1_SIZE	= 0x2aae64,
	CDU_REG_CID_ADDR_PARAMS		= 0x580900,
	MCP_REG_CPU_STATE		= 0xe05004,
	XSDM_REG_OPERATION_GEN		= 0xf80408,
	USTORM_FLR_FINAL_ACK		= 0x1d80a80,
};

/* Where the driver posts to the management firmware: the model's choice */
#define PUBLIC_DRV_MB		(MCP_SCRATCH + 0x200)

#define GRC_SIZE		(32 * MiB)
#define QED_WINDOW_SIZE		0x1000
#define QED_STATUS_BLOCKS	9
#define QED_QUEUES		64

/* VF 0 is left out: the IGU's empty lines read as its status blocks. */
#define QED_FIRST_VF		1
#define QED_VFS			2

struct qed_queue {
	uint32_t cid;
	uint16_t sb;
	uint8_t sb_index;
	bool tx;
	uint64_t cqe_pages;
};

struct qed {
	PCIDevice pci;
	MemoryRegion reg_bar;
	MemoryRegion doorbell_bar;

	/* Options */
	uint32_t rdma;
	uint32_t edpm_reset;
	uint32_t doorbell_order;
	bool notify;
	bool first_pf;
	bool sriov;
	bool trace;
	uint32_t power_on_mode;	/* as for QED_CTL_MODE */

	/* Registers, and the table that maps BAR 0's windows onto them */
	uint32_t *grc;
	uint32_t admin[QED_WINDOW_SIZE / 4];

	/* Interrupts. A reset clears all from here on. */
	uint32_t attn_bits;
	uint32_t attn_ack;
	uint16_t attn_index;
	uint32_t sb_producer[QED_STATUS_BLOCKS];

	/* Slow path queue, event queue and Ethernet queues */
	bool spq_known;
	uint32_t spq_cid;
	uint16_t spq_consumer;
	uint64_t eq_pages;
	uint32_t eq_num_pages;
	uint32_t eq_producer;
	uint16_t eq_sb;
	uint8_t eq_sb_index;
	struct qed_queue queues[QED_QUEUES];
	unsigned int num_queues;

	/* Test controls */
	uint32_t ctl_addr;
	uint32_t edpm_writes;
	uint32_t pf_updates;
	uint32_t loads;
};

/* A register's storage, without the side effects of an access */
#define REG(s, addr)		((s)->grc[(addr) % GRC_SIZE / 4])

static inline uint64_t qed_reg64(struct qed *s, uint32_t addr)
{
	return REG(s, addr) | (uint64_t)REG(s, addr + 4) << 32;
}

void qed_trace(struct qed *s, const char *fmt, ...) G_GNUC_PRINTF(2, 3);

void qed_grc_reset(struct qed *s);
uint64_t qed_bar0_read(void *opaque, hwaddr addr, unsigned int size);
void qed_bar0_write(void *opaque, hwaddr addr, uint64_t val, unsigned int size);

void qed_irq_reset(struct qed *s);
void qed_post_status(struct qed *s, unsigned int sb, unsigned int index, uint16_t val);
void qed_step_attention(struct qed *s);
void qed_igu_cleanup(struct qed *s, uint32_t ctrl);

void qed_mfw_reset(struct qed *s);
void qed_mfw_command(struct qed *s, uint32_t header);
void qed_mfw_event(struct qed *s, unsigned int event);
void qed_mfw_start_recovery(struct qed *s);
bool qed_mfw_event_pending(struct qed *s);

void qed_queues_reset(struct qed *s);
void qed_doorbell(void *opaque, hwaddr addr, uint64_t val, unsigned int size);

#endif
