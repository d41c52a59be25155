// SPDX-License-Identifier: GPL-2.0
/* Giving a lossless priority a class and a buffer of its own, and keeping CNPs out of them. */

#include <string.h>
#include <sys/param.h>

#include "roce/fix.h"

#define CELL_SIZE	128
#define LEAST_MBITS	40000
#define LEAST_MAX_MTU	9216
#define SMALL_BUFFER	16384

/* The best first */
static const u64 cnp_priorities[] = { 6, 7, 5, 4, 3, 2, 1, 0 };

static u64 users_of(const u64 *map, u64 place)
{
	u64 users = 0;

	for (int i = 0; i < PRIORITIES; i++)
		users |= map[i] == place ? BIT(i) : 0;
	return users;
}

u64 lossy_sharers(const struct roce_link *link, const u64 *map, u64 priority)
{
	return users_of(map, map[priority]) & ~(link->pfc.priorities | BIT(priority));
}

bool class_is_starved(const struct roce_link *link, u64 priority)
{
	u64 class = link->ets.prio_tc[priority];

	return link->ets.tsa[class] == TC_ETS && !link->ets.tc_bw[class];
}

/* The sum of calculate_xoff() and update_xoff_threshold() in the driver's port_buffer.c */
u64 least_buffer(const struct roce_link *link)
{
	u64 mbits = link->mbits == NONE ? LEAST_MBITS : MAX(link->mbits, LEAST_MBITS);

	if (link->pfc.cable == NONE || link->mtu == NONE || link->max_mtu == NONE)
		return NONE;
	return (301 + 216 * link->pfc.cable / 100) * mbits / 1000 + 272 * link->mtu / 100 +
	       MAX(link->max_mtu, LEAST_MAX_MTU) + CELL_SIZE;
}

bool buffer_is_small(const struct roce_link *link, u64 priority)
{
	const struct roce_buffers *buffers = &link->buffers;

	return !buffers->unknown && least_buffer(link) != NONE &&
	       buffers->bytes[buffers->buffer_of[priority]] < least_buffer(link);
}

bool looks_like_firmwares(const struct roce_link *link)
{
	const struct roce_buffers *buffers = &link->buffers;

	for (int i = 0; i < PRIORITIES; i++)
		if (buffers->buffer_of[i] != has_pfc(link, i))
			return false;
	return buffers->bytes[1] && buffers->bytes[0] + buffers->bytes[1] >= buffers->total / 4 * 3;
}

bool holds_up_cnps(const struct roce_link *link, const struct roce_target *target, u64 priority)
{
	return priority == target->priority || has_pfc(link, priority);
}

static u64 largest(const u64 *values, u64 except)
{
	u64 best = except ? 0 : 1;

	for (u64 i = 0; i < PRIORITIES; i++)
		if (i != except && values[i] > values[best])
			best = i;
	return best;
}

/* From @first on, one of @count places that no priority has */
static u64 free_place(const u64 *map, u64 first, u64 count)
{
	for (u64 i = 0; i < count; i++)
		if (!users_of(map, (first + i) % count))
			return (first + i) % count;
	return NONE;
}

bool fix_classes(struct roce_link *link, u64 priority)
{
	struct roce_ets *ets = &link->ets;
	u64 class = ets->prio_tc[priority], donor;

	if (lossy_sharers(link, ets->prio_tc, priority))
		class = free_place(ets->prio_tc, priority, ets->classes);
	if (class == NONE)
		return false;
	/* A strict class would put RoCE above all that it has left, CNPs included. */
	if (ets->tsa[ets->prio_tc[priority]] == TC_ETS)
		ets->tsa[class] = TC_ETS;
	ets->prio_tc[priority] = class;
	if (!class_is_starved(link, priority))
		return true;

	donor = largest(ets->tc_bw, class);
	ets->tc_bw[class] = ets->tc_bw[donor] / 2;
	ets->tc_bw[donor] -= ets->tc_bw[class];
	return ets->tc_bw[class];
}

/* One that has room and no lossy priority, or else one that is unused */
static u64 lossless_buffer(const struct roce_link *link)
{
	const struct roce_buffers *buffers = &link->buffers;

	for (u64 i = 0; i < PRIORITIES; i++)
		if (buffers->bytes[i] && !(users_of(buffers->buffer_of, i) & ~link->pfc.priorities))
			return i;
	return free_place(buffers->buffer_of, 1, PRIORITIES);
}

/* At its least size a buffer pauses after one packet, so it gets up to twice that. */
bool fix_buffers(struct roce_link *link, u64 priority)
{
	struct roce_buffers *buffers = &link->buffers;
	u64 buffer = buffers->buffer_of[priority], least = least_buffer(link);
	u64 used = 0, spare, donor, pool, size;

	if (lossy_sharers(link, buffers->buffer_of, priority))
		buffer = lossless_buffer(link);
	if (buffer == NONE || least == NONE)
		return false;
	buffers->buffer_of[priority] = buffer;
	if (buffers->bytes[buffer] >= least)
		return true;

	for (int i = 0; i < PRIORITIES; i++)
		used += buffers->bytes[i];
	spare = buffers->total > used ? buffers->total - used : 0;
	donor = largest(buffers->bytes, buffer);
	pool = spare + buffers->bytes[buffer] + buffers->bytes[donor];
	size = MIN(2 * least, pool / 2) / CELL_SIZE * CELL_SIZE;

	buffers->bytes[buffer] = size;
	buffers->bytes[donor] = MIN(buffers->bytes[donor], (pool - size) / CELL_SIZE * CELL_SIZE);
	return size >= least;
}

bool park_priorities(struct roce_link *link, u64 priorities)
{
	bool any = false;

	for (int i = 0; i < PRIORITIES; i++) {
		if (!(priorities & BIT(i)) || has_pfc(link, i) || !buffer_is_small(link, i))
			continue;
		link->buffers.buffer_of[i] = largest(link->buffers.bytes, NONE);
		any = true;
	}
	return any;
}

static bool suits_cnps(const struct roce_port *port, const struct roce_link *link,
		       const struct roce_target *target, u64 dscp)
{
	return !holds_up_cnps(link, target, path_of(port, link, dscp << 2).priority);
}

/* Switches know the CNPs by their DSCP, so that changes only if its priority cannot. */
static bool fix_cnp_dscp(const struct roce_port *port, struct roce_link *link,
			 const struct roce_target *target, bool may_remap)
{
	u64 *dscp = &link->cnp.dscp;

	if (trust_of(link) != TRUST_DSCP || suits_cnps(port, link, target, *dscp))
		return true;
	if (may_remap && *dscp != target->dscp &&
	    !holds_up_cnps(link, target, usual_priority(*dscp))) {
		link->app.dscp[*dscp] = usual_priority(*dscp);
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

bool fix_cnp(const struct roce_port *port, struct roce_link *link,
	     const struct roce_target *target, bool may_remap)
{
	u64 *priority = &link->cnp.priority;

	if (!fix_cnp_dscp(port, link, target, may_remap))
		return false;
	if (*priority == NONE ? !is_on_vlan(port) : !holds_up_cnps(link, target, *priority))
		return true;
	for (int i = 0; i < PRIORITIES; i++) {
		if (!holds_up_cnps(link, target, cnp_priorities[i])) {
			*priority = cnp_priorities[i];
			return true;
		}
	}
	return false;
}

/* The buffers that the driver holds to its least size, with this map */
static u64 lossless_buffers(const struct roce_link *link, const struct roce_buffers *buffers)
{
	u64 set = 0;

	for (int i = 0; i < PRIORITIES; i++)
		set |= has_pfc(link, i) || has_pause(link) ? BIT(buffers->buffer_of[i]) : 0;
	return set;
}

/* Sizes that suit both maps: a little for each lossy buffer in use, and equal parts of the rest */
static void share_out(const struct roce_link *link, const struct roce_buffers *goal, u64 *bytes)
{
	u64 lossless = lossless_buffers(link, &link->buffers) | lossless_buffers(link, goal);
	u64 rest = 0;

	for (int i = 0; i < PRIORITIES; i++)
		rest += goal->bytes[i];
	for (int i = 0; i < PRIORITIES; i++) {
		bool in_use = users_of(link->buffers.buffer_of, i) || users_of(goal->buffer_of, i);

		bytes[i] = in_use && !(lossless & BIT(i)) ? MIN(SMALL_BUFFER, rest) : 0;
		rest -= bytes[i];
	}
	for (int i = 0; i < PRIORITIES; i++)
		if (lossless & BIT(i))
			bytes[i] = rest / __builtin_popcountll(lossless) / CELL_SIZE * CELL_SIZE;
}

size_t buffer_stages(const struct roce_link *link, const struct roce_buffers *goal,
		     struct roce_buffers stages[MAX_BUFFER_STAGES])
{
	const struct roce_buffers *now = &link->buffers;
	u64 lossless = lossless_buffers(link, now), least = least_buffer(link);
	bool squeezes = false;

	stages[0] = *goal;
	if (!memcmp(now->buffer_of, goal->buffer_of, sizeof(now->buffer_of)) ||
	    !memcmp(now->bytes, goal->bytes, sizeof(now->bytes)))
		return 1;

	for (int i = 0; i < PRIORITIES; i++)
		squeezes |= lossless & BIT(i) && least != NONE && goal->bytes[i] < least;
	if (squeezes)
		share_out(link, goal, stages[0].bytes);
	stages[1] = stages[0];
	stages[2] = *goal;
	memcpy(stages[0].buffer_of, now->buffer_of, sizeof(now->buffer_of));
	return squeezes ? 3 : 2;
}
