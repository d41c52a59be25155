/* SPDX-License-Identifier: GPL-2.0 */
/* mlx5's messages about a NIC's health in the kernel's log. */
#ifndef FABCTL_KERNEL_LOG_H
#define FABCTL_KERNEL_LOG_H

#include "lib/util.h"

struct log_event {
	char *pci;
	const char *meaning;
	bool is_fatal;
};

/* The list has each event of a NIC once. */
struct kernel_log {
	char *unknown;
	struct log_event *items;
	size_t count;
	u64 end;		/* the number of the next message, or NONE */
	bool has_gap;		/* some messages were overwritten before they were read */
};

/* Reads the events from message number @start on. With NONE it only finds the end. */
struct kernel_log kernel_log_read(u64 start);
/* Adds the event that the @text of one message reports, if any. */
void kernel_log_add(struct kernel_log *log, const char *text);
void kernel_log_free(struct kernel_log *log);

#endif
