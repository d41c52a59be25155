/* SPDX-License-Identifier: GPL-2.0 */
/* What mlx5 has told the kernel's log of a card's health. */
#ifndef FABCTL_HOST_KERNEL_LOG_H
#define FABCTL_HOST_KERNEL_LOG_H

#include "lib/util.h"

struct log_event {
	char *line;		/* which names the card's PCI address */
	const char *meaning;
	bool is_fatal;
};

struct kernel_log {
	char *unknown;
	struct log_event *items;
	size_t count;
	u64 end;		/* the number of the next message, or NONE */
};

/* Those from the message of that number on, which may be NONE */
struct kernel_log kernel_log_read(u64 start);
void kernel_log_free(struct kernel_log *log);

#endif
