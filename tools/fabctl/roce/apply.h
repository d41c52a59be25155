/* SPDX-License-Identifier: GPL-2.0 */
/* Carrying out the plan for a port: all of it, or none. */
#ifndef FABCTL_ROCE_APPLY_H
#define FABCTL_ROCE_APPLY_H

#include "roce/plan.h"

struct roce_outcome {
	size_t written;		/* settings */
	char *refusal;		/* why none was tried, or NULL */
	char *failure;		/* or NULL, if all has been read back as planned */
	struct strings lost;	/* after a failure, what is not as it was before */
};

struct roce_outcome plan_apply(const struct roce_plan *plan);
void plan_outcome_free(struct roce_outcome *outcome);

#endif
