/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The smallest changes that give a lossless priority what it needs. Functions that take a
 * non-const link change only numbers in it, so a shallow copy of the link is enough.
 */
#ifndef FABCTL_ROCE_QUEUES_H
#define FABCTL_ROCE_QUEUES_H

#include "roce/path.h"

#define DEFAULT_WATCHDOG	100	/* milliseconds */

/* Returns the priorities without PFC that @map puts in the same class or buffer as @priority. */
u64 queue_lossy_sharers(const struct roce_link *link, const u64 *map, u64 priority);
bool queue_class_starved(const struct roce_link *link, u64 priority);
/* Returns the smallest size that mlx5 accepts for a lossless buffer, or NONE. */
u64 queue_min_buffer(const struct roce_link *link);
bool queue_buffer_small(const struct roce_link *link, u64 priority);
/* The driver hides who laid the buffers out. Firmware uses all space, with buffer 1 for PFC. */
bool queue_firmware_layout(const struct roce_link *link);
/* Returns true if CNPs on @priority would be paused, or wait behind RoCE's data. */
bool queue_delays_cnps(const struct roce_link *link, const struct roce_target *target,
		       u64 priority);

/* These return false if they find no fix. */
bool queue_fix_classes(struct roce_link *link, u64 priority);
bool queue_fix_buffers(struct roce_link *link, u64 priority);
bool queue_fix_cnp(const struct roce_port *port, struct roce_link *link,
		   const struct roce_target *target, bool may_remap);

/* Moves the @priorities that lack both PFC and room to the largest buffer. True if any moved. */
bool queue_park_priorities(struct roce_link *link, u64 priorities);

/* mlx5 checks a new map against the old sizes, so buffers change in stages. Returns how many. */
#define MAX_BUFFER_STAGES	3
size_t queue_buffer_stages(const struct roce_link *link, const struct roce_buffers *desired,
			   struct roce_buffers stages[MAX_BUFFER_STAGES]);

#endif
