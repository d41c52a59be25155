/* SPDX-License-Identifier: GPL-2.0 */
/* May a scheduler put a job on this host? */
#ifndef FABCTL_CHECK_HEALTH_H
#define FABCTL_CHECK_HEALTH_H

#include "check/finding.h"
#include "host/kernel-log.h"
#include "host/view.h"
#include "roce/wish.h"

struct health_demand {
	u64 ports;			/* that must be good, or NONE */
	u64 mbits;			/* of each, or 0 */
	struct strings chosen, excluded;	/* patterns */
	const struct roce_wish *wishes;	/* one for each port of the view */
	const char *profile;		/* that those are from, or NULL */
};

struct health {
	/* An error drains the host. What is "unknown" leaves it in doubt, and a note does not. */
	struct findings findings;
	size_t good;			/* ports that are up, and fast enough */
	u64 slowest, fastest;		/* their rates, or 0 */
};

/* The @view has been compared with that of the last run, if there was one. Free the findings. */
struct health health_judge(const struct host_view *view, const struct kernel_log *log,
			   const struct health_demand *demand);

#endif
