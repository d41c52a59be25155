/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of RoCE's rules share. */
#ifndef FABCTL_ROCE_RULES_H
#define FABCTL_ROCE_RULES_H

#include "lib/finding.h"
#include "roce/path.h"

/* The data of a rule. One for the whole port is given the first link. */
struct audit {
	const struct roce_host *host;
	const struct roce_port *port;
	const struct roce_link *link;
	const struct roce_config *config;
	const char *profile;
	struct roce_target target;
	struct roce_path path;		/* of the target's ToS on this link */
	const char *name;		/* of the link */
	const char *dev;		/* the same, for a shell */
};

/* For each link */
extern const struct rule roce_path_rules[], roce_queue_rules[], roce_live_rules[];
/* For the port */
extern const struct rule roce_port_rules[];

/* The result lasts until the next finding. */
__printf(4, 5)
struct finding *found(struct findings *findings, const struct rule *rule, const char *subject,
		      const char *format, ...);
__printf(2, 3) void run(struct finding *finding, const char *format, ...);
/* "dcb OBJECT dev LINK ...". Where DCBX would undo that, it points to the switch instead. */
__printf(4, 5)
void audit_add_dcb(const struct audit *audit, struct finding *finding, const char *object,
		   const char *format, ...);

/* For a setting that is as the profile states. A command would only be undone by it. */
void audit_blame_profile(struct finding *finding);

/* The command that forces the target's ToS, on a driver that already forces one */
void audit_fix_forced_tos(const struct audit *audit, struct finding *finding);
/* The variables that put NCCL and UCX on the target, as far as the driver lets them */
void audit_fix_verbs(const struct audit *audit, struct finding *finding);

static inline bool wants_pfc(const struct audit *audit)
{
	return audit->target.flow_control == FLOW_PFC;
}

/* Lossy RoCE may use any priority, unless one was asked for. */
static inline bool priority_matters(const struct audit *audit)
{
	return wants_pfc(audit) || audit->config->priority != NONE;
}

/* Is RoCE meant to be lossless, and its priority so? */
static inline bool is_lossless(const struct audit *audit)
{
	return wants_pfc(audit) && roce_has_pfc(audit->link, audit->target.priority);
}

#endif
