/* SPDX-License-Identifier: GPL-2.0 */
/* What each port did between two sweeps. */
#ifndef FABCTL_IB_TOP_LOAD_H
#define FABCTL_IB_TOP_LOAD_H

#include <math.h>

#include "ib/top/perf.h"

/* What became of a counter. Only the first gives a rate. */
enum ib_fate {
	IB_COUNTED, IB_SATURATED, IB_CLEARED, IB_UNSUPPORTED, IB_IMPOSSIBLE, IB_UNREAD, IB_FATES
};

/* What is unknown is NAN, for which every comparison is false. */
struct ib_load {
	u64 grown[IB_COUNTERS];	/* at least, if it was not counted */
	u8 fates[IB_COUNTERS];
	double gbps;		/* that it sent, by its own count or else by its peer's */
	double use;		/* that as a share of the link's rate */
	double wait_ticks;	/* a second */
	double least_wait;	/* the share of the time, with Tick 0 where the tick is unknown */
	double wait;		/* that share, if the tick is known and it is plausible */
	bool tick_known;
};

/* One for each end, to be freed. @tick is that of the nodes whose own is unknown, or NONE. */
struct ib_load *ib_loads(const struct ib_perf *perf, u64 tick);

#endif
