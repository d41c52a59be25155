/* SPDX-License-Identifier: GPL-2.0 */
/* Processes, from /proc. */
#ifndef FABCTL_HOST_PROCESS_H
#define FABCTL_HOST_PROCESS_H

#include "lib/util.h"

/* The process that a @thread belongs to, or the thread itself if that cannot be read */
u64 process_of_thread(u64 thread);
/* To be freed, or NULL */
char *process_name(u64 pid);
bool process_runs(const char *name);

#endif
