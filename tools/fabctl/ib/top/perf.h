/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the counters of every linked port, and turning two sweeps into loads. */
#ifndef FABCTL_IB_TOP_PERF_H
#define FABCTL_IB_TOP_PERF_H

#include <math.h>

#include "ib/fabric.h"

/* The errors come last. All but the discards are counted where packets arrive. */
enum ib_counter {
	IB_SENT, IB_RECEIVED, IB_WAIT,
	IB_DISCARDS, IB_SYMBOL_ERRORS, IB_RECOVERIES, IB_LINK_DOWNS, IB_RECEIVE_ERRORS,
	IB_INTEGRITY_ERRORS, IB_OVERRUNS, IB_COUNTERS,
	IB_FIRST_ERROR = IB_DISCARDS
};

/* As perfquery has it */
const char *ib_counter_name(enum ib_counter counter);

/* Of one port */
struct ib_port_sample {
	u64 values[IB_COUNTERS];
	u16 read, saturated;		/* a bit for each counter */
	double data_time, wait_time;	/* of the replies that held those */
};

/* What a node's agent can do, which is asked once, and how it fared in the last sweep */
struct ib_perf_agent {
	bool known;
	bool wide_data, wide_errors;	/* PortCountersExtended has those */
	bool advertises_wait;
	u8 tick_tries;			/* all are used up by a clear answer */
	u8 lane_tick, port_tick;	/* a tick in bytes of a lane, or of the port; or 0 */
	char *cause;			/* of a failure, or NULL */

	u16 attribute;			/* to ask for next, or 0 */
	size_t end;			/* of which of its ends */
	bool extended_failed;
};

struct ib_perf {
	const struct ib_nodes *nodes;
	struct ib_perf_agent *agents;		/* one for each node */
	struct ib_port_sample *before, *now;	/* one for each end, from the last two sweeps */
};

void ib_perf_start(struct ib_perf *perf, const struct ib_nodes *nodes);
void ib_perf_free(struct ib_perf *perf);

/* Begin a sweep, and give the batch that carries it out. Its tasks are the nodes. */
struct ib_batch ib_perf_sweep(struct ib_perf *perf);

/* What became of a counter. Only the first gives a rate. */
enum ib_counter_status {
	IB_COUNTED, IB_SATURATED, IB_CLEARED, IB_UNSUPPORTED, IB_IMPOSSIBLE, IB_UNREAD, IB_STATUSES
};

/* What is unknown is NAN, for which every comparison is false. */
struct ib_load {
	u64 delta[IB_COUNTERS];	/* at least, if it was not counted */
	u8 status[IB_COUNTERS];
	double gbps;		/* that it sent, by its own count or else by its peer's */
	double use;		/* that as a share of the link's rate */
	double wait_ticks;	/* a second */
	double min_wait;	/* the share of the time, with Tick 0 where the tick is unknown */
	double wait;		/* that share, if the tick is known and it is plausible */
	bool tick_known;
};

/* One for each end, to be freed. @tick is that of the nodes whose own is unknown, or NONE. */
struct ib_load *ib_loads(const struct ib_perf *perf, u64 tick);

#endif
