/* SPDX-License-Identifier: GPL-2.0 */
/* What has changed from one round of --watch to the next. */
#ifndef FABCTL_IB_HISTORY_H
#define FABCTL_IB_HISTORY_H

#include "ib/rules-verdict.h"

struct ib_past {
	struct identity id;
	bool is_gap;
	u64 trouble;		/* a digest, or 0 */
	u64 round;		/* the last that found it */
};

struct ib_history {
	struct ib_past *nodes;	/* all that were ever found */
	size_t count;
	u64 round;
	u64 remarks;		/* a digest of what a report says besides the nodes */

	/* The news of the last round */
	bool *changed;		/* for each node of its sweep */
	bool remarks_changed;
};

/* Take in a round. Returns whether it has any news. */
bool ib_history_add(struct ib_history *history, const struct ib_sweep *sweep,
		    const struct ib_verdict *verdict);
void ib_history_free(struct ib_history *history);

/* Was it there in the round before the last, and is now gone? */
static inline bool ib_just_lost(const struct ib_history *history, const struct ib_past *past)
{
	return !past->is_gap && past->round + 1 == history->round;
}

#endif
