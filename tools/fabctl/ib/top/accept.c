// SPDX-License-Identifier: GPL-2.0
/*
 * Whether the links are sound. A total of unknown age proves nothing, since every reboot of a
 * host takes its link down. So only a counter that is seen to rise counts against a link.
 */

#include <sys/param.h>

#include "ib/top/accept.h"

const char *const ib_flaw_names[IB_FLAWS] = {
	[IB_FLAW_MISSING] = "missing ports",
	[IB_FLAW_SLOW] = "links below their rate",
	[IB_FLAW_INACTIVE] = "links that the subnet manager has not set up",
	[IB_FLAW_ERRORS] = "ports with new link errors",
	[IB_FLAW_RISEN] = "ports with link errors since the saved result",
	[IB_FLAW_SATURATED] = "ports with a saturated link error counter",
};

/* A port that is not listed had no errors, or had no link. With fewer links, either may be so. */
static const u64 *totals_before(const struct ib_saved_top *before, const struct ib_saved_top *now,
				const struct ib_saved_port *port)
{
	const struct ib_saved_port *same = NULL;
	static const u64 zeros[IB_COUNTERS];

	if (before->ports.count)
		same = bsearch(port, before->ports.items, before->ports.count, sizeof(*port),
			       identity_order);
	if (same)
		return same->unread ? NULL : same->totals;
	return before->totals[IB_PORTS] < now->totals[IB_PORTS] ? NULL : zeros;
}

/* A counter that fell was cleared, and adds nothing. */
static u64 increase(const struct ib_rise *rise, enum ib_counter first)
{
	u64 sum = 0;

	for (enum ib_counter i = first; i < IB_COUNTERS; i++) {
		u64 from = rise->before ? rise->before[i] : 0, to = rise->now->totals[i];

		if (to > from)
			sum += MIN(to - from, NONE - sum);
	}
	return sum;
}

static int by_increase(const void *left, const void *right)
{
	const struct ib_rise *a = left, *b = right;

	return ORDER(!a->before, !b->before) ?:
	       ORDER(increase(b, IB_FIRST_LINK_ERROR), increase(a, IB_FIRST_LINK_ERROR)) ?:
	       identity_order(a->now, b->now);
}

struct ib_rises ib_find_rises(const struct ib_saved_top *before, const struct ib_saved_top *now,
			      enum ib_counter first)
{
	struct ib_rises rises = {};

	if (!before->has_error_totals)
		return rises;
	for_each(port, &now->ports) {
		struct ib_rise rise = { port, totals_before(before, now, port) };

		if (increase(&rise, first) > 0)
			*list_add(&rises) = rise;
	}
	list_sort(&rises, by_increase);
	return rises;
}

static size_t count_risen(const struct ib_saved_top *before, const struct ib_top *top)
{
	struct ib_saved_top now = ib_saved_top_of(top);
	struct ib_rises rises = ib_find_rises(before, &now, IB_FIRST_LINK_ERROR);
	size_t count = 0;

	for_each(rise, &rises)
		count += !!rise->before;
	free(rises.items);
	ib_saved_top_free(&now);
	return count;
}

void ib_count_flaws(size_t worst[IB_FLAWS], const struct ib_top *top,
		    const struct ib_saved_top *before, u64 ports)
{
	size_t counts[IB_FLAWS] = {
		[IB_FLAW_MISSING] = ports - MIN(ports, top->ports),
		[IB_FLAW_SLOW] = top->slow.count,
		[IB_FLAW_INACTIVE] = top->inactive.count,
		[IB_FLAW_RISEN] = count_risen(before, top),
	};

	for_each(port, &top->error_totals) {
		bool rose = false, saturated = false;

		for (enum ib_counter i = IB_FIRST_LINK_ERROR; i < IB_COUNTERS; i++) {
			rose |= port->load->delta[i] > 0;
			saturated |= port->load->status[i] == IB_SATURATED;
		}
		counts[IB_FLAW_ERRORS] += rose;
		counts[IB_FLAW_SATURATED] += saturated;
	}
	for (enum ib_flaw i = 0; i < IB_FLAWS; i++)
		worst[i] = MAX(worst[i], counts[i]);
}
