/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the counters of every linked port, and turning two sweeps into loads. */
#ifndef FABCTL_IB_TOP_PERF_H
#define FABCTL_IB_TOP_PERF_H

#include <math.h>

#include "ib/fabric.h"

/* Error counters come last. All of them but the discards count at the receiving port. */
enum ib_counter {
	IB_SENT, IB_RECEIVED, IB_WAIT,
	IB_DISCARDS, IB_SYMBOL_ERRORS, IB_RECOVERIES, IB_LINK_DOWNS, IB_RECEIVE_ERRORS,
	IB_INTEGRITY_ERRORS, IB_OVERRUNS, IB_COUNTERS,
	IB_FIRST_ERROR = IB_DISCARDS,
	IB_FIRST_LINK_ERROR = IB_SYMBOL_ERRORS	/* a sound link discards too, if it is congested */
};

/* Returns the name that perfquery uses. */
const char *ib_counter_name(enum ib_counter counter);

/* The counters of one port in one sweep */
struct ib_port_sample {
	u64 values[IB_COUNTERS];
	u16 read, saturated;		/* a bit for each counter */
	double data_time, wait_time;	/* when the replies with these counters arrived */
};

/* The capabilities of a node's agent, which are queried once, and its progress in a sweep */
struct ib_perf_agent {
	bool known;
	bool wide_data, wide_errors;	/* PortCountersExtended has these counters */
	bool advertises_wait;
	u8 tick_tries;			/* a definite answer uses up all tries */
	u8 lane_tick, port_tick;	/* tick length in bytes per lane or per port, or 0 */
	char *cause;			/* why the node failed, or NULL */

	u16 attribute;			/* to request next, or 0 when done */
	size_t end;			/* index of the port being read */
	bool extended_failed;
};

struct ib_perf {
	const struct ib_nodes *nodes;
	struct ib_perf_agent *agents;		/* one for each node */
	struct ib_port_sample *before, *now;	/* one for each end, from the last two sweeps */
};

void ib_perf_start(struct ib_perf *perf, const struct ib_nodes *nodes);
void ib_perf_free(struct ib_perf *perf);

/* Starts a sweep. Returns the batch that performs it, with one task per node. */
struct ib_batch ib_perf_sweep(struct ib_perf *perf);

/* The status of a counter over an interval. Only IB_COUNTED yields a rate. */
enum ib_counter_status {
	IB_COUNTED, IB_SATURATED, IB_CLEARED, IB_UNSUPPORTED, IB_IMPOSSIBLE, IB_UNREAD, IB_STATUSES
};

/* Unknown values are NAN, for which every comparison is false. */
struct ib_load {
	u64 delta[IB_COUNTERS];	/* a lower bound, unless the status is IB_COUNTED */
	u64 total[IB_COUNTERS];	/* at the end of the interval, or 0 if it was not read */
	bool has_error_totals;	/* the error counters were read then */
	u8 status[IB_COUNTERS];
	double gbps;		/* sent, by the port's own counter or else by its peer's */
	double use;		/* @gbps as a share of the link's rate */
	double wait_ticks;	/* per second */
	double min_wait;	/* share of the time; an unknown tick is taken as Tick 0 */
	double wait;		/* that share, if the tick is known and the result plausible */
	bool tick_known;
};

/* Returns an allocated load per end. @tick, or NONE, applies where a node's own is unknown. */
struct ib_load *ib_loads(const struct ib_perf *perf, u64 tick);

#endif
