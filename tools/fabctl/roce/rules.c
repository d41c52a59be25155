// SPDX-License-Identifier: GPL-2.0
/* Making a finding, with the commands that fix it. */

#include <stdlib.h>

#include "kernel/forced-tos.h"
#include "kernel/sysfs.h"
#include "lib/text.h"
#include "roce/rules.h"

#define MISSED_BY_FORCE \
	"The forced ToS can miss older QPs, and those of DEVX. Restart the program, " \
	"without UCX_IB_TRAFFIC_CLASS."

struct finding *found(struct findings *findings, const struct rule *rule, const char *subject,
		      const char *format, ...)
{
	struct finding *finding = list_add(findings, rule, xstrdup(subject));
	va_list args;

	va_start(args, format);
	finding->message = xvasprintf(format, args);
	va_end(args);
	return finding;
}

void run(struct finding *finding, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strings_add(&finding->commands, xvasprintf(format, args));
	va_end(args);
}

/* dcb alone changes nothing on qede, and firmware is always in charge there. */
void audit_add_dcb(const struct audit *audit, struct finding *finding, const char *object,
		   const char *format, ...)
{
	u64 owner = roce_dcbx_owner(audit->host, audit->link);
	va_list args;
	char *rest;

	if (owner == DCBX_FIRMWARE || (owner == DCBX_LLDPAD && audit->config->dcbx == owner)) {
		finding->advice = "DCBX is in charge here, so change it on the switch.";
		return;
	}
	va_start(args, format);
	rest = xvasprintf(format, args);
	va_end(args);
	run(finding, "dcb %s dev %s %s", object, audit->dev, rest);
	free(rest);
}

void audit_blame_profile(struct finding *finding)
{
	strings_free(&finding->commands);
	finding->advice = "The profile says so. Change it there.";
}

void audit_fix_forced_tos(const struct audit *audit, struct finding *finding)
{
	char *device = text_quoted(audit->port->device);

	run(finding, "echo %llu >%s/" FORCED_TOS_FILE, audit->target.tos, sysfs_devices, device,
	    audit->port->number);
	free(device);
}

void audit_fix_verbs(const struct audit *audit, struct finding *finding)
{
	const struct roce_target *target = &audit->target;
	u64 forced = roce_forced_tos(audit->port);

	finding->advice = "Start NCCL or UCX with:";
	if (roce_trust(audit->link) == TRUST_PCP && roce_is_on_vlan(audit->port)) {
		run(finding, "export NCCL_IB_SL=%llu UCX_IB_SL=%llu", target->priority,
		    target->priority);
	} else if (forced == NONE) {
		if (roce_tos_may_be_forced(audit->port))
			finding->advice = "Unless the driver overrides it, start NCCL or UCX with:";
		run(finding, "export NCCL_IB_TC=%llu UCX_IB_TRAFFIC_CLASS=%llu", target->tos,
		    target->tos);
	} else if (dscp_of(forced) != target->dscp) {
		finding->advice = "The driver forces the ToS, so change that:";
		audit_fix_forced_tos(audit, finding);
	} else {
		finding->advice = MISSED_BY_FORCE;
	}
}
