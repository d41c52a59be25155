/* SPDX-License-Identifier: GPL-2.0 */
/* The health check: may a scheduler put a job on this host? */
#ifndef FABCTL_DOCTOR_HEALTH_H
#define FABCTL_DOCTOR_HEALTH_H

#include "doctor/link.h"
#include "kernel/log.h"
#include "lib/finding.h"
#include "roce/config.h"

/* What the operator demands of a host */
struct health_demand {
	u64 ports;				/* how many must be good, or NONE */
	u64 mbits;				/* the rate that each must have, or 0 */
	struct strings chosen, excluded;	/* patterns for ports */
	struct strings unread;			/* the names of ports that were not sampled */
	struct roce_config *configs;		/* one for each port of the sample */
	const struct roce_profile *profile;	/* the source of @configs */
};

struct health {
	struct findings findings;
	size_t good;			/* ports that are up and fast enough */
	u64 slowest, fastest;		/* their rates, or 0 */
};

/* The kinds of finding. The first two drain the host. */
extern const struct rule health_hardware;	/* holds until somebody repairs the fault */
extern const struct rule health_breach;		/* ends as soon as it is no longer found */
extern const struct rule health_warning;
extern const struct rule health_unknown;	/* makes the verdict unknown */
extern const struct rule health_unchecked;	/* does not affect the verdict */

/* @sample has been compared with that of the last run, if there was one. Free the findings. */
struct health health_judge(const struct host_sample *sample, const struct kernel_log *log,
			   const struct health_demand *demand);
bool health_needs_repair(const struct health *health);

enum role {
	ROLE_EXCLUDED,		/* by the operands, by -x or by the profile */
	ROLE_VIRTUAL,
	ROLE_MANAGEMENT,	/* has the default route */
	ROLE_SLOWER,		/* of another model than the ports for jobs, and slower */
	ROLE_JOBS,
};

/* Returns the role of each port of @sample, to be freed. */
enum role *health_roles(const struct host_sample *sample, const struct health_demand *demand);
/* Does the host lack any physical port that a job could use? */
bool health_jobs_use_vfs(const struct host_sample *sample, const struct health_demand *demand);

/* The input of the checks of one port, and the list for their findings */
struct health_context {
	const struct host_sample *sample;
	const struct health_demand *demand;
	const struct kernel_log *log;
	struct findings *findings;
	const struct port *port;
	const struct roce_config *config;
	struct signal_values values;
	struct link_verdict link;
	bool is_for_jobs;	/* if not, its faults are only warnings */
	bool is_needed;		/* if not, enough other ports are good */
};

/* Is the port up, able to carry RDMA, and fast enough? */
bool health_port_is_good(const struct health_context *ctx);
void health_port_judge(const struct health_context *ctx);

#endif
