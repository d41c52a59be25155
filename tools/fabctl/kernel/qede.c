// SPDX-License-Identifier: GPL-2.0
/* qede's state from our driver's edpm reporter, or from what dcbnl has on the stock driver. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/dcb.h"
#include "kernel/devlink.h"
#include "kernel/qede.h"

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

static char *diagnose(const struct roce_link *link, struct report *report)
{
	char *why = devlink_diagnose(link->pci ?: "", "edpm", take_value, report);

	if (same_string(why, strerror(EINVAL))) {
		free(why);
		return xstrdup("the stock driver has no edpm reporter");
	}
	return why ?: report->negotiated ? NULL : xstrdup(NOT_NEGOTIATED);
}

void qede_read(struct roce_link *link)
{
	struct report report = { xcalloc(1, sizeof(*report.edpm)) };

	link->edpm = report.edpm;
	link->edpm->unknown = diagnose(link, &report);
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
