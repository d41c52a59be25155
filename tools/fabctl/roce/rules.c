// SPDX-License-Identifier: GPL-2.0
/* Adding a finding, and the commands that fix it. */

#include "kernel/roce.h"
#include "kernel/sysfs.h"
#include "roce/rules.h"

#define MISSED_BY_FORCE \
	"The forced ToS may not apply to older QPs, or to those created through DEVX. " \
	"Restart the program without UCX_IB_TRAFFIC_CLASS."

struct finding *
audit_add_about(const struct audit *audit, const char *subject, const char *format, ...)
{
	__autofree char *message = format_args(format);
	struct finding *finding = findings_addf(audit->findings, audit->rule, "%s", message);

	finding->subject = xstrdup(subject ?: audit->name);
	return finding;
}

/* This also covers qede, where firmware is always in charge and dcb alone changes nothing. */
void audit_add_dcb(const struct audit *audit, struct finding *finding, const char *object,
		   const char *format, ...)
{
	u64 owner = roce_dcbx_owner(audit->host, audit->link);
	__autofree char *rest = format_args(format);

	if (owner == DCBX_FIRMWARE || (owner == DCBX_LLDPAD && audit->config->dcbx == owner))
		finding->advice = "DCBX is in charge here, so change it on the switch.";
	else
		audit_add_command(finding, "dcb %s dev %s %s", object, audit->dev, rest);
}

void audit_blame_profile(struct finding *finding)
{
	strings_free(&finding->commands);
	finding->advice = "The profile states this value, so change it there.";
}

void audit_fix_forced_tos(const struct audit *audit, struct finding *finding)
{
	__autofree char *device = text_quoted(audit->port->device);

	audit_add_command(finding, "echo %llu >%s/" FORCED_TOS_FILE, audit->target.tos,
			  sysfs_devices, device, audit->port->number);
}

void audit_fix_verbs(const struct audit *audit, struct finding *finding)
{
	const struct roce_target *target = &audit->target;
	u64 forced = roce_forced_tos(audit->port);

	finding->advice = "Start NCCL or UCX with:";
	if (roce_trust(audit->link) == TRUST_PCP && roce_is_on_vlan(audit->port)) {
		audit_add_command(finding, "export NCCL_IB_SL=%llu UCX_IB_SL=%llu",
				  target->priority, target->priority);
	} else if (forced == NONE) {
		if (roce_tos_may_be_forced(audit->port))
			finding->advice = "Unless the driver overrides it, start NCCL or UCX with:";
		audit_add_command(finding, "export NCCL_IB_TC=%llu UCX_IB_TRAFFIC_CLASS=%llu",
				  target->tos, target->tos);
	} else if (dscp_of(forced) != target->dscp) {
		finding->advice = "The driver forces the ToS, so change the forced value:";
		audit_fix_forced_tos(audit, finding);
	} else {
		finding->advice = MISSED_BY_FORCE;
	}
}
