/* SPDX-License-Identifier: GPL-2.0 */
/* The context and the helpers that RoCE's rules share. */
#ifndef FABCTL_ROCE_RULES_H
#define FABCTL_ROCE_RULES_H

#include "lib/finding.h"
#include "lib/text.h"
#include "roce/path.h"
#include "roce/settings.h"

/* The context of a rule. A rule reads it, and changes nothing but the list of findings. */
struct audit {
	const struct roce_host *host;
	const struct roce_port *port;
	const struct roce_link *link;	/* the first link, in a rule for the whole port */
	const struct roce_config *config;
	const char *profile;		/* the file that @config is from, or NULL */
	struct roce_target target;
	struct roce_path path;		/* of the target's ToS on @link */
	const char *name;		/* of the link, or of the RDMA device in a port's rule */
	const char *dev, *pci;		/* @name and the link's PCI address, quoted for a shell */
	const struct rule *rule;
	struct findings *findings;
};

struct roce_rule {
	struct rule rule;
	void (*check)(const struct audit *audit);
};

/* An optional last argument is the advice. */
#define ROCE_RULE(name, severity, check, consequence, ...) \
	{ { name, SEVERITY_##severity, .cost = consequence, .judge = NULL, __VA_ARGS__ }, check }

/* The first three tables are run for each link, and the last once for the port. */
extern const struct roce_rule roce_path_rules[], roce_queue_rules[], roce_live_rules[];
extern const struct roce_rule roce_port_rules[];
/* Reports what could not be read. */
extern const struct rule roce_unread_rule;

/* Adds a finding about @subject, by default @audit->name. It is valid until the next is added. */
__printf(3, 4) struct finding *
audit_add_about(const struct audit *audit, const char *subject, const char *format, ...);
#define audit_add(audit, ...)		audit_add_about(audit, NULL, __VA_ARGS__)
#define audit_add_command(finding, ...)	strings_addf(&(finding)->commands, __VA_ARGS__)
/* Adds "dcb OBJECT dev LINK ...". If DCBX would undo that, advises changing the switch instead. */
__printf(4, 5) void audit_add_dcb(const struct audit *audit, struct finding *finding,
				  const char *object, const char *format, ...);

/* Replaces the commands by advice, for a fault that the profile states and would restore. */
void audit_blame_profile(struct finding *finding);
/* Adds the command that forces the target's ToS, on a driver that already forces one. */
void audit_fix_forced_tos(const struct audit *audit, struct finding *finding);
/* Adds the variables that put NCCL and UCX on the target, as far as the driver allows. */
void audit_fix_verbs(const struct audit *audit, struct finding *finding);

static inline bool wants_pfc(const struct audit *audit)
{
	return audit->target.flow_control == FLOW_PFC;
}

/* Lossy RoCE may use any priority, unless the operator has stated one. */
static inline bool priority_matters(const struct audit *audit)
{
	return wants_pfc(audit) || audit->config->priority != NONE;
}

/* Returns true if RoCE should be lossless, and its priority has PFC. */
static inline bool is_lossless(const struct audit *audit)
{
	return wants_pfc(audit) && roce_has_pfc(audit->link, audit->target.priority);
}

#endif
