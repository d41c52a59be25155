/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Readings that may never come back. A firmware command can sleep for a minute, and no
 * signal ends that, so not even a thread would let the program exit. A child process does.
 * It is killed when its parent ends.
 *
 * While such a worker is stuck in the kernel, no run of fabctl takes a step that would wait
 * for the same thing. That step gets the stuck worker's result at once.
 */
#ifndef FABCTL_KERNEL_WORKER_H
#define FABCTL_KERNEL_WORKER_H

#include "lib/record.h"

#define HELD_UP		"a lock of the kernel or the card held that up"
#define OUT_OF_TIME	"there was no time left for that"
#define NOT_ASKED	"an earlier request got no answer"

/* Seconds for which a child may sleep without waking once */
#define WORKER_TIMEOUT	2.0

/*
 * What a step may wait for. Any other word of up to 15 letters, such as "devlink", stands for
 * a lock or a request of the worker's NIC, and blocks only that NIC's steps with that word.
 */
/* Only the NIC's firmware. If this is held up the NIC is hung, and all its steps are blocked. */
#define WAITS_FOR_NIC	"nic"
/* The RTNL lock, which all netdevs share. Only for a step that is certain to take it. */
#define WAITS_FOR_RTNL	"rtnl"

/* It fills the reading at @offset of the subject, and sees what earlier steps have read. */
struct worker_step {
	const struct record *record;	/* NULL ends a table */
	size_t offset;
	void (*read)(void *subject, const void *context);
	const char *waits_for;		/* NULL is a word like any other */
};

struct worker {
	void *subject;
	const struct worker_step *steps;
	const void *context;
	/* The PCI address, or the name of a device in software. NULL for the whole host. */
	const char *nic;
	bool without_rtnl;	/* its WAITS_FOR_RTNL steps do not take it, as on InfiniBand */
	/* The result */
	size_t done;		/* steps */
	bool unfinished;	/* the next one was given up on, or is blocked by a stuck worker */
	bool timed_out;		/* and that never woke, though its NIC was not busy */
};

struct workers {
	struct worker *items;
	size_t count;
	double timeout;	/* seconds, if more than WORKER_TIMEOUT */
};

/*
 * Run them side by side until the monotonic @deadline at most. Each step's reading
 * replaces the subject's, or says why it is unknown.
 */
void workers_run(struct workers *workers, double deadline);

/* Say of that step and all later ones @why they were not taken. */
void worker_skip(void *subject, const struct worker_step *steps, const char *why);

/* Is that the reason of a reading that did not come back? */
bool worker_failed(const char *why);

/* Did it end at a step of WAITS_FOR_NIC that was held up? */
bool worker_found_hung(const struct worker *worker);

/*
 * Returns HELD_UP or OUT_OF_TIME if a stuck worker blocks such a step, or NULL. This is for
 * a caller that must leave a NIC out of a worker for the whole host, or is about to write.
 */
const char *worker_blocked(const char *nic, const char *waits_for);

#endif
