/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a host's ports the health check holds to its demands. */
#ifndef FABCTL_CHECK_HEALTH_ROLES_H
#define FABCTL_CHECK_HEALTH_ROLES_H

#include "check/health.h"

enum role {
	ROLE_EXCLUDED,		/* by the operands, by -x or by the profile */
	ROLE_VIRTUAL,
	ROLE_MANAGEMENT,	/* it has the default route */
	ROLE_SLOWER,		/* than the ports for jobs, and of another model */
	ROLE_JOBS,
};

/* Returns the role of each port of the @view, to be freed. */
enum role *roles_of(const struct host_view *view, const struct health_demand *demand);

/* Has it no physical port that a job could use? */
bool jobs_use_functions(const struct host_view *view, const struct health_demand *demand);

#endif
