// SPDX-License-Identifier: GPL-2.0
/* RoCE's settings in the health check. Only a breach of what the operator has stated drains. */

#include <stdlib.h>

#include "doctor/health-rules.h"
#include "lib/text.h"
#include "roce/audit.h"

/* A host's only NIC may carry jobs or merely logins, so its audit must be asked for. */
static bool is_audited(const struct health_context *ctx)
{
	const struct port *port = ctx->port;

	return port->layer == LAYER_ETHERNET && port->pci && link_is_up(&port->link) &&
	       !port->roce_off &&
	       (!port->link.default_route || roce_config_has_settings(ctx->config));
}

static void report_errors(const struct health_context *ctx, const struct roce_report *report,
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
	if (is_breach && ctx->port->reconfig.unit_runs)
		add_finding(findings, &health_unknown, ctx, "its profile is being applied");
	else
		add_finding(findings, is_breach ? &health_breach : &health_warning, ctx,
			    "'roce check' fails on %s", text);
	free(text);
	free(names.items);
}

/* How a program's QPs send is not the host's fault. */
void health_audit(const struct health_context *ctx, struct findings *findings)
{
	const struct roce_port *own = sample_settings(ctx->sample, ctx->port);
	const struct roce_host *roce = &ctx->sample->roce;
	struct roce_report report;
	struct roce_port settings;

	if (!is_audited(ctx))
		return;
	if (roce->unknown) {
		add_finding(findings, &health_unknown, ctx, "its settings: %s", roce->unknown);
		return;
	}
	if (!own) {
		add_finding(findings, &health_unchecked, ctx, "RoCE's settings");
		return;
	}
	settings = *own;
	settings.qps = NULL;
	report = roce_judge(roce, &settings, ctx->config,
			    roce_config_has_settings(ctx->config) ? ctx->demand->profile->path :
								    NULL);
	if (report.verdict == VERDICT_BROKEN)
		report_errors(ctx, &report, findings);
	else if (report.verdict == VERDICT_UNREAD || report.verdict == VERDICT_UNPROVEN)
		add_finding(findings, &health_unchecked, ctx, "part of the audit");
	findings_free(&report.findings);
}
