/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The smallest change that gives a lossless priority what it needs. Each function
 * that takes a link which is not const changes nothing but numbers in it.
 */
#ifndef FABCTL_ROCE_FIX_H
#define FABCTL_ROCE_FIX_H

#include "roce/path.h"

#define USUAL_WATCHDOG	100	/* milliseconds */

/* The priorities without PFC that the @map puts where it puts this @priority */
u64 lossy_sharers(const struct roce_link *link, const u64 *map, u64 priority);
bool class_is_starved(const struct roce_link *link, u64 priority);
/* The least that mlx5 takes for a lossless buffer, or NONE */
u64 least_buffer(const struct roce_link *link);
bool buffer_is_small(const struct roce_link *link, u64 priority);
/* The driver hides who divides the buffers. Firmware hands out all, and buffer 1 is for PFC. */
bool looks_like_firmwares(const struct roce_link *link);
/* Would CNPs on this priority be paused, or wait behind RoCE's data? */
bool holds_up_cnps(const struct roce_link *link, const struct roce_target *target, u64 priority);

/* These fail if they see no way. */
bool fix_classes(struct roce_link *link, u64 priority);
bool fix_buffers(struct roce_link *link, u64 priority);
bool fix_cnp(const struct roce_port *port, struct roce_link *link,
	     const struct roce_target *target, bool may_remap);

/* Move any of the @priorities that lack both PFC and room to the largest buffer. */
bool park_priorities(struct roce_link *link, u64 priorities);

/* The settings to write in turn, since mlx5 checks a new map against the old sizes */
#define MAX_BUFFER_STAGES	3
size_t buffer_stages(const struct roce_link *link, const struct roce_buffers *goal,
		     struct roce_buffers stages[MAX_BUFFER_STAGES]);

#endif
