/* SPDX-License-Identifier: GPL-2.0 */
/* The workers that were killed, by this run or an earlier one, and are still in the kernel. */
#ifndef FABCTL_KERNEL_STUCK_H
#define FABCTL_KERNEL_STUCK_H

#include <sys/types.h>

#include "lib/util.h"

struct stuck_worker {
	pid_t pid;
	u64 started;		/* in clock ticks since boot, since pids are reused */
	char nic[64];		/* empty for the host */
	char waits_for[16];
	bool timed_out;		/* if false, the deadline came first */
	/* When it was killed: */
	double time;
	u64 sleeps;		/* its voluntary context switches */
	u64 irqs;		/* its NIC's command interrupts */
};

struct stuck_workers {
	struct stuck_worker *items;
	size_t count;
};

/* Records a child of this process. Its start time is filled in. */
void stuck_add(struct stuck_worker worker);

/* Returns those that have not exited yet, and forgets the others. Free the items. */
struct stuck_workers stuck_list(void);

#endif
