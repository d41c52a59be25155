// SPDX-License-Identifier: GPL-2.0
/* Giving a lossless priority a class and a buffer of its own, and keeping CNPs out of them. */

#include <string.h>
#include <sys/param.h>

#include "roce/queues.h"

#define CELL_SIZE	128
#define MIN_MBITS	40000
#define MIN_MAX_MTU	9216
#define SMALL_BUFFER	16384

/* In the order of preference */
static const u64 cnp_priorities[] = { 6, 7, 5, 4, 3, 2, 1, 0 };

static u64 priorities_in(const u64 *map, u64 slot)
{
	u64 users = 0;

	for (int i = 0; i < PRIORITIES; i++)
		users |= map[i] == slot ? BIT(i) : 0;
	return users;
}

u64 queue_lossy_sharers(const struct roce_link *link, const u64 *map, u64 priority)
{
	return priorities_in(map, map[priority]) & ~(link->pfc.priorities | BIT(priority));
}

bool queue_class_starved(const struct roce_link *link, u64 priority)
{
	u64 class = link->ets.prio_tc[priority];

	return link->ets.tsa[class] == TC_ETS && !link->ets.tc_bw[class];
}

/* The sum of calculate_xoff() and update_xoff_threshold() in the driver's port_buffer.c */
u64 queue_min_buffer(const struct roce_link *link)
{
	u64 mbits = link->mbits == NONE ? MIN_MBITS : MAX(link->mbits, MIN_MBITS);

	if (link->pfc.cable == NONE || link->mtu == NONE || link->max_mtu == NONE)
		return NONE;
	return (301 + 216 * link->pfc.cable / 100) * mbits / 1000 + 272 * link->mtu / 100 +
	       MAX(link->max_mtu, MIN_MAX_MTU) + CELL_SIZE;
}

bool queue_buffer_small(const struct roce_link *link, u64 priority)
{
	const struct roce_buffers *buffers = &link->buffers;

	return !buffers->unknown && queue_min_buffer(link) != NONE &&
	       buffers->buffer_size[buffers->prio_buffer[priority]] < queue_min_buffer(link);
}

bool queue_firmware_layout(const struct roce_link *link)
{
	const struct roce_buffers *buffers = &link->buffers;

	for (int i = 0; i < PRIORITIES; i++)
		if (buffers->prio_buffer[i] != roce_has_pfc(link, i))
			return false;
	return buffers->buffer_size[1] &&
	       buffers->buffer_size[0] + buffers->buffer_size[1] >= buffers->total_size / 4 * 3;
}

bool queue_delays_cnps(const struct roce_link *link, const struct roce_target *target, u64 priority)
{
	return priority == target->priority || roce_has_pfc(link, priority);
}

static u64 largest(const u64 *values, u64 except)
{
	u64 best = except ? 0 : 1;

	for (u64 i = 0; i < PRIORITIES; i++)
		if (i != except && values[i] > values[best])
			best = i;
	return best;
}

/* Returns one of @count classes or buffers that no priority uses, searching from @first. */
static u64 unused_slot(const u64 *map, u64 first, u64 count)
{
	for (u64 i = 0; i < count; i++)
		if (!priorities_in(map, (first + i) % count))
			return (first + i) % count;
	return NONE;
}

bool queue_fix_classes(struct roce_link *link, u64 priority)
{
	struct roce_ets *ets = &link->ets;
	u64 class = ets->prio_tc[priority], donor;

	if (queue_lossy_sharers(link, ets->prio_tc, priority))
		class = unused_slot(ets->prio_tc, priority, ets->ets_cap);
	if (class == NONE)
		return false;
	/* A strict class would rank RoCE above all traffic in its old class, including CNPs. */
	if (ets->tsa[ets->prio_tc[priority]] == TC_ETS)
		ets->tsa[class] = TC_ETS;
	ets->prio_tc[priority] = class;
	if (!queue_class_starved(link, priority))
		return true;

	donor = largest(ets->tc_bw, class);
	ets->tc_bw[class] = ets->tc_bw[donor] / 2;
	ets->tc_bw[donor] -= ets->tc_bw[class];
	return ets->tc_bw[class];
}

/* Returns a buffer that has room and no lossy priority, or else an unused one, or NONE. */
static u64 lossless_buffer(const struct roce_link *link)
{
	const struct roce_buffers *buffers = &link->buffers;

	for (u64 i = 0; i < PRIORITIES; i++)
		if (buffers->buffer_size[i] &&
		    !(priorities_in(buffers->prio_buffer, i) & ~link->pfc.priorities))
			return i;
	return unused_slot(buffers->prio_buffer, 1, PRIORITIES);
}

/* At the minimum size a buffer pauses after one packet, so it gets up to twice that size. */
bool queue_fix_buffers(struct roce_link *link, u64 priority)
{
	struct roce_buffers *buffers = &link->buffers;
	u64 buffer = buffers->prio_buffer[priority], min_size = queue_min_buffer(link);
	u64 used = 0, spare, donor, pool, size;

	if (queue_lossy_sharers(link, buffers->prio_buffer, priority))
		buffer = lossless_buffer(link);
	if (buffer == NONE || min_size == NONE)
		return false;
	buffers->prio_buffer[priority] = buffer;
	if (buffers->buffer_size[buffer] >= min_size)
		return true;

	for (int i = 0; i < PRIORITIES; i++)
		used += buffers->buffer_size[i];
	spare = buffers->total_size > used ? buffers->total_size - used : 0;
	donor = largest(buffers->buffer_size, buffer);
	pool = spare + buffers->buffer_size[buffer] + buffers->buffer_size[donor];
	size = MIN(2 * min_size, pool / 2) / CELL_SIZE * CELL_SIZE;

	buffers->buffer_size[buffer] = size;
	buffers->buffer_size[donor] = MIN(buffers->buffer_size[donor],
					  (pool - size) / CELL_SIZE * CELL_SIZE);
	return size >= min_size;
}

bool queue_park_priorities(struct roce_link *link, u64 priorities)
{
	bool any = false;

	for (int i = 0; i < PRIORITIES; i++) {
		if (!(priorities & BIT(i)) || roce_has_pfc(link, i) || !queue_buffer_small(link, i))
			continue;
		link->buffers.prio_buffer[i] = largest(link->buffers.buffer_size, NONE);
		any = true;
	}
	return any;
}

static bool suits_cnps(const struct roce_port *port, const struct roce_link *link,
		       const struct roce_target *target, u64 dscp)
{
	return !queue_delays_cnps(link, target, roce_path_of(port, link, dscp << 2).priority);
}

/* Switches recognize CNPs by their DSCP, so the DSCP changes only if its priority cannot. */
static bool fix_cnp_dscp(const struct roce_port *port, struct roce_link *link,
			 const struct roce_target *target, bool may_remap)
{
	u64 *dscp = &link->cnp.dscp;

	if (roce_trust(link) != TRUST_DSCP || suits_cnps(port, link, target, *dscp))
		return true;
	if (may_remap && *dscp != target->dscp &&
	    !queue_delays_cnps(link, target, default_priority(*dscp))) {
		link->app.dscp[*dscp] = default_priority(*dscp);
		return true;
	}
	for (int i = 0; i < PRIORITIES; i++) {
		if (suits_cnps(port, link, target, cnp_priorities[i] << 3)) {
			*dscp = cnp_priorities[i] << 3;
			return true;
		}
	}
	return false;
}

bool queue_fix_cnp(const struct roce_port *port, struct roce_link *link,
		   const struct roce_target *target, bool may_remap)
{
	u64 *priority = &link->cnp.priority;

	if (!fix_cnp_dscp(port, link, target, may_remap))
		return false;
	if (*priority == NONE ? !roce_is_on_vlan(port) :
				!queue_delays_cnps(link, target, *priority))
		return true;
	for (int i = 0; i < PRIORITIES; i++) {
		if (!queue_delays_cnps(link, target, cnp_priorities[i])) {
			*priority = cnp_priorities[i];
			return true;
		}
	}
	return false;
}

/* Returns the buffers for which the driver enforces its minimum size under this map. */
static u64 lossless_buffers(const struct roce_link *link, const struct roce_buffers *buffers)
{
	u64 set = 0;

	for (int i = 0; i < PRIORITIES; i++)
		if (roce_has_pfc(link, i) || roce_has_pause(link))
			set |= BIT(buffers->prio_buffer[i]);
	return set;
}

/* Finds sizes that suit both maps: a little for each lossy buffer, the rest in equal parts. */
static void share_out(const struct roce_link *link, const struct roce_buffers *desired, u64 *bytes)
{
	u64 lossless = lossless_buffers(link, &link->buffers) | lossless_buffers(link, desired);
	u64 rest = 0;

	for (int i = 0; i < PRIORITIES; i++)
		rest += desired->buffer_size[i];
	for (int i = 0; i < PRIORITIES; i++) {
		bool in_use = priorities_in(link->buffers.prio_buffer, i) ||
			      priorities_in(desired->prio_buffer, i);

		bytes[i] = in_use && !(lossless & BIT(i)) ? MIN(SMALL_BUFFER, rest) : 0;
		rest -= bytes[i];
	}
	for (int i = 0; i < PRIORITIES; i++)
		if (lossless & BIT(i))
			bytes[i] = rest / __builtin_popcountll(lossless) / CELL_SIZE * CELL_SIZE;
}

size_t queue_buffer_stages(const struct roce_link *link, const struct roce_buffers *desired,
			   struct roce_buffers stages[MAX_BUFFER_STAGES])
{
	const struct roce_buffers *now = &link->buffers;
	u64 lossless = lossless_buffers(link, now), min_size = queue_min_buffer(link);
	bool squeezes = false;

	stages[0] = *desired;
	if (!memcmp(now->prio_buffer, desired->prio_buffer, sizeof(now->prio_buffer)) ||
	    !memcmp(now->buffer_size, desired->buffer_size, sizeof(now->buffer_size)))
		return 1;

	for (int i = 0; i < PRIORITIES && min_size != NONE; i++)
		squeezes |= lossless & BIT(i) && desired->buffer_size[i] < min_size;
	if (squeezes)
		share_out(link, desired, stages[0].buffer_size);
	stages[1] = stages[0];
	stages[2] = *desired;
	memcpy(stages[0].prio_buffer, now->prio_buffer, sizeof(now->prio_buffer));
	return squeezes ? 3 : 2;
}
