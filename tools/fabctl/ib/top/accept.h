/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the links are sound: errors since a saved result, and the verdict of --strict. */
#ifndef FABCTL_IB_TOP_ACCEPT_H
#define FABCTL_IB_TOP_ACCEPT_H

#include "ib/top/saved.h"

/* A port with an error counter that is higher than in an earlier result */
struct ib_rise {
	const struct ib_saved_port *now;
	const u64 *before;	/* its totals, or NULL if they are unknown */
};

struct ib_rises {
	struct ib_rise *items;	/* those with a known @before first */
	size_t count;
};

/* Looks at the counters from @first on. The caller frees the items. */
struct ib_rises ib_find_rises(const struct ib_saved_top *before, const struct ib_saved_top *now,
			      enum ib_counter first);

/* What --strict objects to */
enum ib_flaw {
	IB_FLAW_MISSING, IB_FLAW_SLOW, IB_FLAW_INACTIVE, IB_FLAW_ERRORS, IB_FLAW_RISEN,
	IB_FLAW_SATURATED, IB_FLAWS
};

extern const char *const ib_flaw_names[IB_FLAWS];

/* Raises each of @worst to its count in @top, which should have @ports. @before may be empty. */
void ib_count_flaws(size_t worst[IB_FLAWS], const struct ib_top *top,
		    const struct ib_saved_top *before, u64 ports);

#endif
