/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The smallest change that gives a lossless priority what it needs. Each function
 * that takes a link which is not const changes nothing but numbers in it.
 */
#ifndef FABCTL_ROCE_QUEUES_H
#define FABCTL_ROCE_QUEUES_H

#include "roce/path.h"

#define DEFAULT_WATCHDOG	100	/* milliseconds */

/* The priorities without PFC that the @map puts where it puts this @priority */
u64 queue_lossy_sharers(const struct roce_link *link, const u64 *map, u64 priority);
bool queue_class_starved(const struct roce_link *link, u64 priority);
/* The least that mlx5 takes for a lossless buffer, or NONE */
u64 queue_min_buffer(const struct roce_link *link);
bool queue_buffer_small(const struct roce_link *link, u64 priority);
/* The driver hides who divides the buffers. Firmware hands out all, and buffer 1 is for PFC. */
bool queue_firmware_layout(const struct roce_link *link);
/* Would CNPs on this priority be paused, or wait behind RoCE's data? */
bool queue_delays_cnps(const struct roce_link *link, const struct roce_target *target,
		       u64 priority);

/* These fail if they see no way. */
bool queue_fix_classes(struct roce_link *link, u64 priority);
bool queue_fix_buffers(struct roce_link *link, u64 priority);
bool queue_fix_cnp(const struct roce_port *port, struct roce_link *link,
		   const struct roce_target *target, bool may_remap);

/* Move any of the @priorities that lack both PFC and room to the largest buffer. */
bool queue_park_priorities(struct roce_link *link, u64 priorities);

/* The settings to write in turn, since mlx5 checks a new map against the old sizes */
#define MAX_BUFFER_STAGES	3
size_t queue_buffer_stages(const struct roce_link *link, const struct roce_buffers *desired,
			   struct roce_buffers stages[MAX_BUFFER_STAGES]);

#endif
