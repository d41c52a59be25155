/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Readings that may never come back. A firmware command can sleep for a minute, and no
 * signal ends that, so not even a thread would let the program exit. A child process does.
 * It is killed when its parent ends.
 */
#ifndef FABCTL_HOST_ERRAND_H
#define FABCTL_HOST_ERRAND_H

#include <sys/types.h>

#include "lib/record.h"

#define HELD_UP		"a lock of the kernel or the card held that up"
#define OUT_OF_TIME	"there was no time left for that"
#define NOT_ASKED	"an earlier request got no answer"

/* Seconds for which a child may sleep without waking once */
#define ERRAND_PATIENCE	2.0

/* It fills the reading at @offset of the subject, and sees what earlier steps have read. */
struct errand_step {
	const struct record *record;	/* NULL ends a table */
	size_t offset;
	void (*read)(void *subject, const void *context);
};

struct errand {
	void *subject;
	const struct errand_step *steps;
	const void *context;
	const struct errand_step *end;	/* the first not to take, or NULL */
	/* The result */
	size_t done;		/* steps */
	bool held_up;		/* the next one never woke */
	pid_t left_behind;	/* or 0 */
};

struct errands {
	struct errand *items;
	size_t count;
};

/*
 * Run them side by side until the monotonic @deadline at most. Each step's reading
 * replaces the subject's, or says why it is unknown.
 */
void errands_run(struct errands *errands, double deadline);

/* Say of that step and all later ones @why they were not taken. */
void errand_skip(void *subject, const struct errand_step *steps, const char *why);

/* Is that the reason of a reading that did not come back? */
bool errand_failed(const char *why);

/* Is a child that was left behind still there? */
bool errand_lingers(pid_t child);

#endif
