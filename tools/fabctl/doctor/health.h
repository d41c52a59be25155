/* SPDX-License-Identifier: GPL-2.0 */
/* May a scheduler put a job on this host? */
#ifndef FABCTL_DOCTOR_HEALTH_H
#define FABCTL_DOCTOR_HEALTH_H

#include "doctor/health-rules.h"

struct health {
	struct findings findings;
	size_t good;			/* ports that are up, and fast enough */
	u64 slowest, fastest;		/* their rates, or 0 */
};

/* The @sample has been compared with that of the last run, if there was one. Free the findings. */
struct health health_judge(const struct host_sample *sample, const struct kernel_log *log,
			   const struct health_demand *demand);
bool health_needs_repair(const struct health *health);

#endif
