// SPDX-License-Identifier: GPL-2.0
/* RoCE's settings in the health check. Only a breach of what the operator has stated drains. */

#include <stdlib.h>

#include "doctor/health-rules.h"
#include "lib/text.h"
#include "roce/audit.h"

/* A host's only NIC may carry jobs or merely logins, so its audit must be asked for. */
static bool is_audited(const struct patient *patient)
{
	const struct port *port = patient->port;

	return port->layer == LAYER_ETHERNET && port->pci && link_is_up(&port->link) &&
	       !port->roce_off &&
	       (!port->link.default_route || roce_config_has_settings(patient->config));
}

static void report_errors(const struct patient *patient, const struct roce_report *report,
			  struct findings *findings)
{
	struct strings names = {};
	bool is_breach = report->breaches;
	char *text;

	for_each(error, &report->findings) {
		if (finding_severity(error) != SEVERITY_ERROR ||
		    strings_have(&names, error->rule->name))
			continue;
		strings_add(&names, error->rule->name);
	}
	text = text_list(&names);
	if (is_breach && patient->port->reconfig.unit_runs)
		health_say(findings, &health_unknown, patient, "its profile is being applied");
	else
		health_say(findings, is_breach ? &health_breach : &health_warning, patient,
			   "'roce check' fails on %s", text);
	free(text);
	free(names.items);
}

/* How a program's QPs send is not the host's fault. */
void health_audit(const struct patient *patient, struct findings *findings)
{
	const struct roce_port *own = sample_settings(patient->sample, patient->port);
	const struct roce_host *roce = &patient->sample->roce;
	struct roce_report report;
	struct roce_port settings;

	if (!is_audited(patient))
		return;
	if (roce->unknown) {
		health_say(findings, &health_unknown, patient, "its settings: %s", roce->unknown);
		return;
	}
	if (!own) {
		health_say(findings, &health_unchecked, patient, "RoCE's settings");
		return;
	}
	settings = *own;
	settings.qps = NULL;
	report = roce_judge(roce, &settings, patient->config,
			    roce_config_has_settings(patient->config) ? patient->demand->profile->path :
								    NULL);
	if (report.verdict == VERDICT_BROKEN)
		report_errors(patient, &report, findings);
	else if (report.verdict == VERDICT_UNREAD || report.verdict == VERDICT_UNPROVEN)
		health_say(findings, &health_unchecked, patient, "part of the audit");
	findings_free(&report.findings);
}
