// SPDX-License-Identifier: GPL-2.0
/* qede's state, from our driver's edpm reporter or, on the stock driver, from dcbnl. */

#include <string.h>

#include "kernel/devlink.h"
#include "kernel/roce.h"

#define NO_REPORTER	"the driver has no edpm reporter; the stock driver lacks it"

struct report {
	struct roce_edpm *edpm;
	u64 priority, pfc;
	bool pfc_enabled, negotiated;
};

static void take_value(const char *name, u64 number, const char *text, void *context)
{
	struct report *report = context;
	struct roce_edpm *edpm = report->edpm;

	if (!strcmp(name, "edpm_tcs"))
		edpm->classes |= BIT(number % PRIORITIES);
	else if (!strcmp(name, "roce_v2_tc"))
		edpm->roce_class = number % PRIORITIES;
	else if (!strcmp(name, "dpm_off_reason") && text && !edpm->off_reason)
		edpm->off_reason = strcmp(text, "none") ? xstrdup(text) : NULL;
	else if (!strcmp(name, "roce_v2_priority"))
		report->priority = number % PRIORITIES;
	else if (!strcmp(name, "pfc_bitmap"))
		report->pfc = number % BIT(PRIORITIES);
	else if (!strcmp(name, "pfc_enabled"))
		report->pfc_enabled = number;
	else if (!strcmp(name, "dcbx_mode"))
		report->negotiated = !same_string(text, "none");
}

static char *diagnose(const char *pci, struct report *report)
{
	__autofree char *why = devlink_diagnose(pci, "edpm", take_value, report);
	__autofree char *health_error = NULL;
	struct devlink_health health;

	if (!why)
		return report->negotiated ? NULL : xstrdup(NOT_NEGOTIATED);
	health_error = devlink_health(pci, "edpm", &health);
	return xstrdup(!health_error && health.errors == NONE ? NO_REPORTER : why);
}

void qede_read(struct roce_link *link)
{
	struct report report = { xcalloc(1, sizeof(*report.edpm)) };

	link->edpm = report.edpm;
	link->edpm->unknown = diagnose(link->pci ?: "", &report);
	if (link->edpm->unknown) {
		if (link->pfc.unknown)
			dcb_read_negotiated_pfc(link);
		dcb_read_negotiated_app(link);
		return;
	}
	free(link->pfc.unknown);
	link->pfc = (struct roce_pfc){ NULL, report.pfc_enabled ? report.pfc : 0, NONE };
	free(link->app.unknown);
	link->app = roce_app_empty();
	link->app.roce = report.priority;
}
