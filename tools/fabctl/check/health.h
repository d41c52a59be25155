/* SPDX-License-Identifier: GPL-2.0 */
/* May a scheduler put a job on this host? */
#ifndef FABCTL_CHECK_HEALTH_H
#define FABCTL_CHECK_HEALTH_H

#include "check/finding.h"
#include "host/kernel-log.h"
#include "host/view.h"
#include "roce/profile.h"

struct health_demand {
	u64 ports;			/* that must be good, or NONE */
	u64 mbits;			/* of each, or 0 */
	struct strings chosen, excluded;	/* patterns */
	const struct roce_wish *wishes;	/* one for each port of the view */
	const struct roce_profile *profile;	/* that those are from */
};

/* What a finding can be. The first two drain the host. */
extern const struct rule health_hardware;	/* it stays true until somebody repairs it */
extern const struct rule health_breach;		/* it is over once it is no longer found */
extern const struct rule health_warning;
extern const struct rule health_unknown;	/* it leaves the host in doubt */
extern const struct rule health_unchecked;	/* it does not */

struct health {
	struct findings findings;
	size_t good;			/* ports that are up, and fast enough */
	u64 slowest, fastest;		/* their rates, or 0 */
};

/* The @view has been compared with that of the last run, if there was one. Free the findings. */
struct health health_judge(const struct host_view *view, const struct kernel_log *log,
			   const struct health_demand *demand);
bool health_needs_repair(const struct health *health);

#endif
