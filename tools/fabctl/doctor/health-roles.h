/* SPDX-License-Identifier: GPL-2.0 */
/* What the operator demands of a host, and which of its ports are held to that. */
#ifndef FABCTL_DOCTOR_HEALTH_ROLES_H
#define FABCTL_DOCTOR_HEALTH_ROLES_H

#include "host/port.h"
#include "roce/config.h"

struct health_demand {
	u64 ports;			/* that must be good, or NONE */
	u64 mbits;			/* of each, or 0 */
	struct strings chosen, excluded;	/* patterns */
	struct strings unread;		/* the names of ports that the view leaves out */
	const struct roce_config *configs;	/* one for each port of the view */
	const struct roce_profile *profile;	/* that those are from */
};

enum role {
	ROLE_EXCLUDED,		/* by the operands, by -x or by the profile */
	ROLE_VIRTUAL,
	ROLE_MANAGEMENT,	/* it has the default route */
	ROLE_SLOWER,		/* than the ports for jobs, and of another model */
	ROLE_JOBS,
};

/* Returns the role of each port of the @sample, to be freed. */
enum role *health_roles(const struct host_sample *sample, const struct health_demand *demand);

/* Has it no physical port that a job could use? */
bool health_jobs_use_vfs(const struct host_sample *sample, const struct health_demand *demand);

#endif
