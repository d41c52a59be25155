// SPDX-License-Identifier: GPL-2.0
/*
 * The lower half of a transaction id is a slot's number and a serial number of
 * that slot; the kernel uses the upper half. Each try has a new serial number,
 * since the kernel refuses an id that is in flight. An answer to any try counts.
 *
 * The kernel reports a try that timed out. In case it does not, slots have a
 * deadline too. That is looked at only when no reply waits to be read.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/progress.h"
#include "ib/transport.h"

#define CC_CLASS_VERSION	2
#define SLOT_BITS		7	/* the kernel's send queue holds 128 MADs */
#define MAX_SLOTS		(1U << SLOT_BITS)
#define SERIAL_MASK		(~0U >> SLOT_BITS)
#define TICK_MS			10
#define MAX_BUSY		8	/* with pauses that double from a tick, 2.6 s in all */

#define STATUS_REDIRECT		0x02
#define STATUS_CODE		0x1c
#define CODE_BAD_FIELD		0x1c

struct slot {
	bool used;
	bool pausing;		/* until the deadline, after a busy reply */
	size_t node;
	struct ib_request request;
	u32 first_serial, serial;
	unsigned int lost, busy;
	double deadline;
};

struct transport {
	struct ib_fabric *fabric;
	const struct ib_job *job;
	int agent;
	void *umad;
	struct slot *slots;
	size_t slot_count;
	size_t started, finished;	/* nodes */
	int error;			/* of the port, as an errno */
};

static void send_try(struct transport *t, struct slot *slot)
{
	const struct ib_config *config = t->fabric->config;
	const struct ib_request *request = &slot->request;
	u8 *mad = umad_get_mad(t->umad);

	slot->serial = (slot->serial + 1) & SERIAL_MASK;
	slot->pausing = false;
	slot->deadline = monotonic_time() + 2 * config->access.timeout_ms / 1000.0;

	memset(t->umad, 0, umad_size() + IB_MAD_SIZE);
	mad_set_field(mad, 0, IB_MAD_BASEVER_F, 1);
	mad_set_field(mad, 0, IB_MAD_MGMTCLASS_F, IB_CC_CLASS);
	mad_set_field(mad, 0, IB_MAD_CLASSVER_F, CC_CLASS_VERSION);
	mad_set_field(mad, 0, IB_MAD_METHOD_F,
		      request->set ? IB_MAD_METHOD_SET : IB_MAD_METHOD_GET);
	mad_set_field64(mad, 0, IB_MAD_TRID_F, (u64)slot->serial << SLOT_BITS | (slot - t->slots));
	mad_set_field(mad, 0, IB_MAD_ATTRID_F, request->attribute);
	mad_set_field(mad, 0, IB_MAD_ATTRMOD_F, request->modifier);
	mad_set_field64(mad, 0, IB_CC_CCKEY_F, config->access.cc_key);
	memcpy(mad + IB_CC_DATA_OFFS, request->data, sizeof(request->data));
	umad_set_addr(t->umad, request->lid, 1, 0, IB_DEFAULT_QP1_QKEY);

	if (umad_send(t->fabric->fd, t->agent, t->umad, IB_MAD_SIZE, config->access.timeout_ms, 0) < 0)
		t->error = errno ?: EIO;
}

static bool next_request(struct transport *t, struct slot *slot)
{
	const struct ib_node *node = &t->fabric->nodes[slot->node];

	slot->request = (struct ib_request){ node->id.lid };
	return !node->cause && t->job->next(t->job->context, slot->node, &slot->request);
}

/* Send the next request of the slot's node, or of the next node that has one. */
static void advance(struct transport *t, struct slot *slot)
{
	while (!slot->used || !next_request(t, slot)) {
		t->finished += slot->used;
		slot->used = t->started < t->fabric->count;
		if (!slot->used)
			return;
		slot->node = t->started++;
	}
	slot->first_serial = slot->serial + 1;
	slot->lost = 0;
	slot->busy = 0;
	send_try(t, slot);
}

static void conclude(struct transport *t, struct slot *slot, const struct ib_reply *reply)
{
	t->job->take(t->job->context, slot->node, reply);
	advance(t, slot);
	progress(t->job->title, t->finished, t->fabric->count);
}

static void lose_try(struct transport *t, struct slot *slot)
{
	if (slot->lost++ < t->fabric->config->access.retries)
		send_try(t, slot);
	else
		conclude(t, slot, &(struct ib_reply){ IB_NO_ANSWER });
}

static bool answers(const struct slot *slot, u32 serial, u8 *mad)
{
	return ((serial - slot->first_serial) & SERIAL_MASK) <=
	       ((slot->serial - slot->first_serial) & SERIAL_MASK) &&
	       mad_get_field(mad, 0, IB_MAD_RESPONSE_F) &&
	       mad_get_field(mad, 0, IB_MAD_ATTRID_F) == slot->request.attribute;
}

static void take_mad(struct transport *t, size_t size)
{
	u8 *mad = umad_get_mad(t->umad);
	u32 id = mad_get_field64(mad, 0, IB_MAD_TRID_F), serial = id >> SLOT_BITS;
	struct ib_reply reply = { mad_get_field(mad, 0, IB_MAD_STATUS_F), mad, size };
	struct slot *slot = id % MAX_SLOTS < t->slot_count ? &t->slots[id % MAX_SLOTS] : NULL;

	if (!slot || !slot->used)
		return;
	if (umad_status(t->umad)) {
		if (serial == slot->serial && !slot->pausing)
			lose_try(t, slot);
	} else if (!answers(slot, serial, mad)) {
		return;
	} else if (reply.error & IB_STATUS_BUSY && slot->busy < MAX_BUSY) {
		slot->pausing = true;
		slot->deadline = monotonic_time() + (TICK_MS << slot->busy++) / 1000.0;
	} else {
		conclude(t, slot, &reply);
	}
}

static void check_deadlines(struct transport *t)
{
	double now = monotonic_time();

	for (struct slot *slot = t->slots; slot < t->slots + t->slot_count; slot++) {
		if (!slot->used || now < slot->deadline)
			continue;
		if (slot->pausing)
			send_try(t, slot);
		else
			lose_try(t, slot);
	}
	progress(t->job->title, t->finished, t->fabric->count);
}

static void receive(struct transport *t)
{
	int size = IB_MAD_SIZE, result;

	memset(t->umad, 0, umad_size() + IB_MAD_SIZE);
	result = umad_recv(t->fabric->fd, t->umad, &size, TICK_MS);
	if (result >= 0)
		take_mad(t, MIN(size, IB_MAD_SIZE));
	else if (result == -ETIMEDOUT)
		check_deadlines(t);
	else
		t->error = -result;
}

int ib_run(struct ib_fabric *fabric, const struct ib_job *job)
{
	struct transport t = { fabric, job };

	t.agent = umad_register(fabric->fd, IB_CC_CLASS, CC_CLASS_VERSION, 0, NULL);
	if (t.agent < 0)
		return fail(STATUS_NO_FABRIC, "cannot register an agent on %s port %d: %s",
			    fabric->ca, fabric->port, strerror(-t.agent));
	t.slot_count = MIN(fabric->config->access.max_outstanding ?: 1, MAX_SLOTS);
	t.slots = xcalloc(t.slot_count, sizeof(*t.slots));
	t.umad = xcalloc(1, umad_size() + IB_MAD_SIZE);

	for (size_t i = 0; i < t.slot_count && !t.error; i++)
		advance(&t, &t.slots[i]);
	while (t.finished < fabric->count && !t.error)
		receive(&t);

	progress_end();
	umad_unregister(fabric->fd, t.agent);
	free(t.slots);
	free(t.umad);
	if (t.error)
		return fail(STATUS_NO_FABRIC, "%s port %d failed: %s", fabric->ca, fabric->port,
			    strerror(t.error));
	return STATUS_OK;
}

void ib_node_fail_by(struct ib_node *node, int error, const char *what, bool set)
{
	const char *method = set ? "Set" : "Get";

	if (error == IB_NO_ANSWER && set)
		ib_node_fail(node, "answers Gets but no Set of %s; it may want another cc_key",
			     what);
	else if (error == IB_NO_ANSWER)
		ib_node_fail(node,
			     "does not answer a Get of %s; it may lack congestion control or want another cc_key",
			     what);
	else if (error & IB_STATUS_BUSY)
		ib_node_fail(node, "stays busy for a %s of %s", method, what);
	else if (error & STATUS_REDIRECT)
		ib_node_fail(node, "redirects a %s of %s, which fabctl cannot follow", method,
			     what);
	else if ((error & STATUS_CODE) == CODE_BAD_FIELD)
		ib_node_fail(node, "rejects a value in a %s of %s (status %#x)", method, what,
			     error);
	else if (error & STATUS_CODE)
		ib_node_fail(node, "does not support a %s of %s (status %#x)", method, what, error);
	else
		ib_node_fail(node, "refuses a %s of %s (status %#x)", method, what, error);
}
