/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Workers: child processes for readings that may never return. A firmware command can sleep
 * for a minute and no signal ends it, so a thread would keep the program from exiting.
 * A worker is killed when its parent ends.
 *
 * While a worker is stuck in the kernel, no run of fabctl takes a step that would wait for
 * the same thing. Such a step fails at once, with the stuck worker's cause.
 */
#ifndef FABCTL_KERNEL_WORKER_H
#define FABCTL_KERNEL_WORKER_H

#include "lib/record.h"

/* Seconds for which a worker may sleep without waking once */
#define WORKER_TIMEOUT	2.0
/* A hang is seen within seconds. This limit is for a host with many ports that do answer. */
#define WORKER_DEADLINE	45

/*
 * What a step may wait for. Any other word of up to 15 letters, such as "devlink", stands for
 * a lock or a request of the worker's NIC, and blocks only that NIC's steps with that word.
 */
/* Only the NIC's firmware. If the step times out the NIC is hung, and all its steps are blocked. */
#define WAITS_FOR_NIC	"nic"
/* The RTNL lock, which all netdevs share. Use it only for a step that is certain to take it. */
#define WAITS_FOR_RTNL	"rtnl"

/* A step fills the reading at @offset of the subject, and sees what earlier steps have read. */
struct worker_step {
	const struct record *record;	/* NULL ends a table */
	size_t offset;
	void (*read)(void *subject, const void *context);
	const char *waits_for;		/* NULL stands for "driver" */
};

struct worker {
	void *subject;
	const struct worker_step *steps;
	const void *context;
	/* The PCI address, or the name of a software device. NULL for the whole host. */
	const char *nic;
	bool without_rtnl;	/* its WAITS_FOR_RTNL steps do not take the lock: InfiniBand */
	/* The result */
	size_t done;		/* the number of steps that returned */
	enum cause cause;	/* why the next step did not */
};

struct workers {
	struct worker *items;
	size_t count;
	double timeout;		/* seconds, if more than WORKER_TIMEOUT */
};

/*
 * Runs the workers in parallel, at most until the monotonic time @deadline. Each step's
 * reading replaces the subject's, or says why it is unknown.
 */
void workers_run(struct workers *workers, double deadline);
void worker_run(struct worker worker, double deadline);

/* Makes the readings of all these @steps unknown. See record_fail(). */
void worker_skip(void *subject, const struct worker_step *steps, enum cause cause, const char *why);

/* Was it given up on, or blocked by a stuck worker? */
bool worker_is_stuck(const struct worker *worker);
/* Did a step of WAITS_FOR_NIC time out? */
bool worker_found_hung(const struct worker *worker);

/* Would a stuck worker block a step that waits for the RTNL lock? */
bool worker_blocks_rtnl(void);

#endif
