// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Doorbells, and the slow path's requests to the firmware (ramrods). Each one
 * succeeds at once. Layouts are those of qed_hsi.h, as byte offsets.
 */
#include "qed.h"

/* The protocol, then its command */
enum {
	ETH_RX_QUEUE_START	= 0x0404,
	ETH_RX_QUEUE_STOP	= 0x0405,
	ETH_TX_QUEUE_START	= 0x0406,
	COMMON_PF_START		= 0x0801,
	COMMON_PF_UPDATE	= 0x0805,
};

enum {
	SPQE_CID		= 0x00,
	SPQE_COMMAND		= 0x04,
	SPQE_PROTOCOL		= 0x05,
	SPQE_ECHO		= 0x06,
	SPQE_DATA		= 0x08,
	SPQE_SIZE		= 0x10,

	EQE_PROTOCOL		= 0x00,
	EQE_COMMAND		= 0x01,
	EQE_ECHO		= 0x04,
	EQE_SIZE		= 0x10,

	CQE_TYPE		= 0x00,
	CQE_COMMAND		= 0x01,
	CQE_ECHO		= 0x1c,
	CQE_SIZE		= 0x20,

	PF_START_EQ_PAGES	= 0x00,
	PF_START_EQ_SB		= 0x24,
	PF_START_EQ_NUM_PAGES	= 0x28,
	PF_START_EQ_SB_INDEX	= 0x29,
	PF_UPDATE_ROCE_MODE	= 0x03,
	PF_UPDATE_ROCE_V2_MODE	= 0x04,
	PF_UPDATE_ROCE_PRIO	= 0x1c,
	PF_UPDATE_ROCE_TC	= 0x1d,
	PF_UPDATE_ROCE_V2_PRIO	= 0x22,
	PF_UPDATE_ROCE_V2_TC	= 0x23,
	RX_START_SB		= 0x06,
	RX_START_SB_INDEX	= 0x08,
	RX_START_CQE_PAGES	= 0x20,
	RX_STOP_WANTS_CQE	= 0x02,
	RX_STOP_WANTS_EVENT	= 0x03,
	TX_START_SB		= 0x00,
	TX_START_SB_INDEX	= 0x02,
	RAMROD_DATA_SIZE	= 0x40,

	CONTEXT_SPQ_BASE	= 0x80,
};

#define RING_PAGE_ENTRIES	256
#define CQE_TYPE_SLOW_PATH	2
#define ILT_PAGE_SHIFT		12
#define ILT_ADDR_BITS		52

static uint64_t read_pointer(struct qed *s, uint64_t addr)
{
	uint64_t val;

	ldq_le_pci_dma(&s->pci, addr, &val, MEMTXATTRS_UNSPECIFIED);
	return val;
}

void qed_queues_reset(struct qed *s)
{
	s->spq_known = false;
	s->spq_consumer = 0;
	s->eq_num_pages = 0;
	s->num_queues = 0;
}

static struct qed_queue *find_queue(struct qed *s, uint32_t cid)
{
	unsigned int i;

	for (i = 0; i < s->num_queues; i++)
		if (s->queues[i].cid == cid)
			return &s->queues[i];
	return NULL;
}

static void start_queue(struct qed *s, struct qed_queue new)
{
	struct qed_queue *queue = find_queue(s, new.cid);

	if (queue)
		*queue = new;
	else if (s->num_queues < QED_QUEUES)
		s->queues[s->num_queues++] = new;
}

/* Nothing is ever received, so this is the completion queue's first entry. */
static void post_cqe(struct qed *s, const struct qed_queue *queue, const uint8_t *spqe)
{
	uint8_t cqe[CQE_SIZE] = {
		[CQE_TYPE] = CQE_TYPE_SLOW_PATH,
		[CQE_COMMAND] = spqe[SPQE_COMMAND],
	};

	stw_le_p(cqe + CQE_ECHO, lduw_le_p(spqe + SPQE_ECHO));
	pci_dma_write(&s->pci, read_pointer(s, queue->cqe_pages), cqe, sizeof(cqe));
	qed_post_status(s, queue->sb, queue->sb_index, 1);
}

static void post_event(struct qed *s, const uint8_t *spqe)
{
	uint8_t eqe[EQE_SIZE] = {
		[EQE_PROTOCOL] = spqe[SPQE_PROTOCOL],
		[EQE_COMMAND] = spqe[SPQE_COMMAND],
	};
	uint64_t page;

	if (!s->eq_num_pages)
		return;

	stw_le_p(eqe + EQE_ECHO, lduw_le_p(spqe + SPQE_ECHO));
	page = s->eq_producer / RING_PAGE_ENTRIES % s->eq_num_pages;
	page = read_pointer(s, s->eq_pages + page * sizeof(page));
	pci_dma_write(&s->pci, page + s->eq_producer % RING_PAGE_ENTRIES * sizeof(eqe),
		      eqe, sizeof(eqe));
	qed_post_status(s, s->eq_sb, s->eq_sb_index, ++s->eq_producer);
}

static void run_ramrod(struct qed *s, const uint8_t *spqe)
{
	struct qed_queue new = { .cid = lduw_le_p(spqe + SPQE_CID) };
	unsigned int op = spqe[SPQE_PROTOCOL] << 8 | spqe[SPQE_COMMAND];
	struct qed_queue *queue = find_queue(s, new.cid);
	uint8_t data[RAMROD_DATA_SIZE];

	pci_dma_read(&s->pci, ldq_le_p(spqe + SPQE_DATA), data, sizeof(data));
	qed_trace(s, "ramrod %04x cid %#x\n", op, new.cid);

	switch (op) {
	case COMMON_PF_START:
		s->eq_pages = ldq_le_p(data + PF_START_EQ_PAGES);
		s->eq_num_pages = data[PF_START_EQ_NUM_PAGES];
		s->eq_sb = lduw_le_p(data + PF_START_EQ_SB);
		s->eq_sb_index = data[PF_START_EQ_SB_INDEX];
		s->eq_producer = 0;
		break;
	case COMMON_PF_UPDATE:
		s->pf_updates++;
		qed_trace(s, "  roce mode %u prio %u tc %u, v2 mode %u prio %u tc %u\n",
			  data[PF_UPDATE_ROCE_MODE], data[PF_UPDATE_ROCE_PRIO],
			  data[PF_UPDATE_ROCE_TC], data[PF_UPDATE_ROCE_V2_MODE],
			  data[PF_UPDATE_ROCE_V2_PRIO], data[PF_UPDATE_ROCE_V2_TC]);
		break;
	case ETH_RX_QUEUE_START:
		new.sb = lduw_le_p(data + RX_START_SB);
		new.sb_index = data[RX_START_SB_INDEX];
		new.cqe_pages = ldq_le_p(data + RX_START_CQE_PAGES);
		start_queue(s, new);
		break;
	case ETH_TX_QUEUE_START:
		new.sb = lduw_le_p(data + TX_START_SB);
		new.sb_index = data[TX_START_SB_INDEX];
		new.tx = true;
		start_queue(s, new);
		break;
	case ETH_RX_QUEUE_STOP:
		if (queue && data[RX_STOP_WANTS_CQE])
			post_cqe(s, queue, spqe);
		if (!data[RX_STOP_WANTS_EVENT])
			return;
		break;
	}
	post_event(s, spqe);
}

/* The ring's address is in the connection's context, which the ILT maps. */
static uint64_t find_spq(struct qed *s)
{
	uint64_t size = extract32(REG(s, CDU_REG_CID_ADDR_PARAMS), 0, 12);
	uint64_t per_page, page;

	if (!size)
		return 0;

	per_page = BIT_ULL(ILT_PAGE_SHIFT + extract32(REG(s, PSWRQ2_REG_CDUC_P_SIZE), 0, 4)) / size;
	page = qed_reg64(s, PSWRQ2_REG_ILT_MEMORY + s->spq_cid / per_page * sizeof(page));
	page = extract64(page, 0, ILT_ADDR_BITS) << ILT_PAGE_SHIFT;
	return read_pointer(s, page + s->spq_cid % per_page * size + CONTEXT_SPQ_BASE);
}

void qed_doorbell(void *opaque, hwaddr addr, uint64_t val, unsigned int size)
{
	uint16_t producer = val >> 16;
	struct qed_queue *queue;
	uint32_t cid = addr / 4;
	uint8_t spqe[SPQE_SIZE];
	struct qed *s = opaque;
	uint64_t ring;

	/* Frames are dropped, and completed at once. */
	queue = find_queue(s, cid);
	if (queue && queue->tx) {
		qed_post_status(s, queue->sb, queue->sb_index, producer);
		return;
	}

	/* The first doorbell after a load is the slow path's, with PF_START. */
	if (!s->spq_known) {
		s->spq_known = true;
		s->spq_cid = cid;
	}
	if (cid != s->spq_cid)
		return;

	ring = find_spq(s);
	while (ring && s->spq_consumer != producer) {
		pci_dma_read(&s->pci, ring + s->spq_consumer++ % RING_PAGE_ENTRIES * sizeof(spqe),
			     spqe, sizeof(spqe));
		run_ramrod(s, spqe);
	}
}
