/* SPDX-License-Identifier: GPL-2.0 */
/* Processes, from /proc. */
#ifndef FABCTL_KERNEL_PROCESS_H
#define FABCTL_KERNEL_PROCESS_H

#include "lib/util.h"

/* A text is NULL if there is no such thing, or if it cannot be read. */
struct process {
	u64 pid;
	char *command;
	char *job;		/* Slurm's number, or from 26.05 its opaque id */
	char *pod;		/* the UID; the kernel does not know the name */
};

struct processes {
	struct process *items;
	size_t count;
};

/* The process that a @thread belongs to, or the thread itself if that cannot be read */
u64 process_of_thread(u64 thread);
/* To be freed, or NULL */
char *process_name(u64 pid);
/* Does root run a process of that name that may configure the netdevs of this namespace? */
bool network_daemon_runs(const char *name);

struct process process_read(u64 pid);
/* Take any job and pod from a line of /proc/PID/cgroup. */
void process_place(struct process *process, const char *cgroup);
/* Or NULL */
const struct process *process_find(const struct processes *processes, u64 pid);

#endif
