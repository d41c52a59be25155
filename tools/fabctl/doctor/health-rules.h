/* SPDX-License-Identifier: GPL-2.0 */
/* What the rules of the health check share. */
#ifndef FABCTL_DOCTOR_HEALTH_RULES_H
#define FABCTL_DOCTOR_HEALTH_RULES_H

#include "doctor/health-roles.h"
#include "doctor/link.h"
#include "kernel/log.h"
#include "lib/finding.h"

/* What a finding can be. The first two drain the host. */
extern const struct rule health_hardware;	/* it stays true until somebody repairs it */
extern const struct rule health_breach;		/* it is over once it is no longer found */
extern const struct rule health_warning;
extern const struct rule health_unknown;	/* it leaves the host in doubt */
extern const struct rule health_unchecked;	/* it does not */

/* The port that is being judged */
struct health_context {
	const struct host_sample *sample;
	const struct health_demand *demand;
	const struct kernel_log *log;
	const struct port *port;
	const struct roce_config *config;
	struct signal_values values;
	struct link_verdict link;
	bool is_needed;		/* or else enough others are good */
	bool is_for_jobs;	/* or else its faults only warn */
};

__printf(4, 5)
void add_finding(struct findings *findings, const struct rule *rule,
		 const struct health_context *ctx,
		 const char *format, ...);

/* Is it up, able to carry RDMA, and fast enough? */
bool health_port_is_good(const struct health_context *ctx);

void health_port_judge(const struct health_context *ctx, struct findings *findings);
void health_audit(const struct health_context *ctx, struct findings *findings);

#endif
