/* SPDX-License-Identifier: GPL-2.0 */
/* Hardware counters, and how they differ from an earlier reading. */
#ifndef FABCTL_HOST_COUNTERS_H
#define FABCTL_HOST_COUNTERS_H

#include "catalogue/catalogue.h"
#include "lib/record.h"

struct counter {
	char *name;		/* after "NETDEV/" for a member of a bond */
	u64 total;
	/* These are NONE until a comparison tells. */
	u64 change;
	u64 age;		/* milliseconds since it was last seen to move */
	u64 previous;		/* the total in the earlier reading; not saved */
	u64 peak;		/* a higher total that it has not regained, or 0; not saved */
};

/* One reading of one source */
struct counters {
	char *unknown;
	struct counter *items;
	size_t count;
	u64 time;		/* milliseconds since boot, or 0 if nothing was read */
	u64 span;		/* milliseconds since the earlier reading, or 0 */
	char *refused;		/* why some counters are missing, or NULL */
	enum cause cause;
	/* Not saved: */
	double exact_time, exact_span;	/* in seconds */
	bool unsupported;	/* the driver has no such counters */
};

/* A set of counters to which some of a port's QPs are bound */
struct counter_set {
	u64 id;
	u64 pid;		/* NONE unless the set is known to belong to one process */
	char *command;		/* or NULL */
	bool by_hand;		/* its QPs were bound with "rdma statistic qp bind" */
	struct {
		u32 *items;
		size_t count;
	} qps;
	struct counters counters;
};

struct counter_sets {
	char *unknown;
	bool is_auto;		/* the kernel binds new QPs, and nobody else may */
	bool auto_pid;		/* it gives each thread a set */
	struct counter_set *items;
	size_t count;
	double time;
};

extern const struct record counters_record, counter_sets_record;

/* Copies the @name. The list is a void pointer so that this can serve as a reader's callback. */
void counters_add(const char *name, u64 total, void *counters);
/* Notes that the counters were read at that monotonic time. */
void counters_set_time(struct counters *counters, double time);
/* Returns NULL if there is no such counter, or if @name is NULL. */
const struct counter *counter_named(const struct counters *counters, const char *name);
/* Returns the name without any "NETDEV/". */
const char *counter_name(const struct counter *counter);

/* Is the counter at its maximum, where it stays until it is cleared? */
bool counter_is_saturated(enum counter_source source, const struct counter *counter);

static inline bool counter_fell(const struct counter *counter)
{
	return counter->previous != NONE && counter->total < counter->previous;
}

/*
 * Gives each counter its change and age. A reading that failed takes over the last totals,
 * so that the next good one has something to be compared with.
 */
void counters_compare(struct counters *counters, const struct counters *before,
		      enum counter_source source);
void counter_sets_compare(struct counter_sets *sets, const struct counter_sets *before);

#endif
