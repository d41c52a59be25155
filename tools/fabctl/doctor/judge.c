// SPDX-License-Identifier: GPL-2.0
/* Trying the doctor's rules on each port, and putting the worst port first. */

#include <stdlib.h>

#include "doctor/judge.h"
#include "doctor/rules.h"

/* One member may be paused while another carries the traffic. */
static void judge_member(const struct doctor_context *ctx, const struct lower_netdev *lower,
			 struct doctor_finding *finding)
{
	struct port member = *ctx->port;
	struct signal_values values = port_signals_member(ctx->port, lower->name);
	struct doctor_context alone = *ctx;

	member.rate.mbits /= member.link.lowers.count;
	alone.port = &member;
	alone.values = &values;
	finding->rule->judge(&alone, finding);
	if (finding->message)
		doctor_append(finding, "That is on %s.", lower->name);
}

static void try_rule(const struct doctor_rule *rule, struct doctor_context *ctx,
		     struct port_report *report)
{
	struct doctor_finding finding = {
		rule, ctx->port, rule->severity, .advice = rule->advice, rule->explains
	};
	const struct port_link *link = &ctx->port->link;
	bool by_member = rule->by_member && link->lowers.count > 1;
	/* That retries ran out is worth knowing even where the reason is plain. */
	bool is_tried = rule->while_down || link->unknown || link_is_up(link) ||
			(rule->judge == doctor_peer_unreachable && ctx->explained);

	if (!is_tried || rule->unless & ctx->explained)
		return;
	if (!by_member)
		rule->judge(ctx, &finding);
	for_each(lower, &link->lowers)
		if (by_member && !finding.message)
			judge_member(ctx, lower, &finding);
	if (!finding.message) {
		free(finding.qps.items);
		return;
	}
	*list_add(&report->findings) = finding;
	ctx->explained |= finding.explains;
	if (finding.severity <= SEVERITY_WARNING)
		report->verdict = PORT_FAULTY;
	else if (finding.severity == SEVERITY_UNKNOWN && report->verdict == PORT_HEALTHY)
		report->verdict = PORT_UNKNOWN;
}

static void judge_port(const struct host_sample *sample, const struct port *port,
		       const struct roce_config *config, struct port_report *report)
{
	const struct roce_port *settings = sample_settings(sample, port);
	struct doctor_context ctx = {
		sample, port, settings, settings ? settings->links.items : NULL, config, report,
		&report->values,
	};

	*report = (struct port_report){ port, port_signals(port) };
	ctx.verdict = link_judge(sample, port, &report->values);
	for (const struct doctor_rule *rule = doctor_rules; rule->name; rule++)
		try_rule(rule, &ctx, report);
	doctor_list_unchecked(&ctx, report);
}

/* The less, the worse. What is unknown is worse than a note. */
static u64 rank_of(const struct port_report *report)
{
	static const u64 ranks[] = { 0, 1, [SEVERITY_UNKNOWN] = 2, [SEVERITY_NOTE] = 3 };
	u64 worst = NONE;

	for_each(finding, &report->findings) {
		u64 rank = ranks[finding->severity] << 16 |
			   (finding->rule - doctor_rules) << 8 |
			   (finding->involvement != QPS_FAILED);

		worst = rank < worst ? rank : worst;
	}
	return worst;
}

static int worst_first(const void *a, const void *b)
{
	const struct port_report *left = *(struct port_report *const *)a;
	const struct port_report *right = *(struct port_report *const *)b;

	return ORDER(rank_of(left), rank_of(right)) ?: (left > right) - (left < right);
}

struct doctor_report doctor_judge(const struct host_sample *sample,
				  const struct roce_config *configs)
{
	size_t count = sample->ports.count;
	struct doctor_report report = { xcalloc(count, sizeof(*report.items)), count, {}, true };
	struct port_report **order = xcalloc(count, sizeof(struct port_report *));

	for (size_t i = 0; i < count; i++) {
		order[i] = &report.items[i];
		judge_port(sample, &sample->ports.items[i], &configs[i], order[i]);
		report.healthy &= order[i]->verdict == PORT_HEALTHY;
	}
	qsort(order, count, sizeof(struct port_report *), worst_first);
	for (size_t i = 0; i < count; i++)
		for_each(finding, &order[i]->findings)
			list_add(&report.findings, finding);
	free(order);
	return report;
}

void doctor_report_free(struct doctor_report *report)
{
	for_each(port, report) {
		for_each(finding, &port->findings) {
			free(finding->message);
			free(finding->qps.items);
		}
		for_each(item, &port->unchecked) {
			free(item->what);
			free(item->why);
		}
		free(port->findings.items);
		free(port->unchecked.items);
	}
	free(report->items);
	free(report->findings.items);
}

bool is_evidence(const struct doctor_finding *finding, enum counter_source source,
		 const struct counter *counter)
{
	const struct catalogue_name *row = signal_named(source, counter_name(counter));

	return !finding->port->counters[source].unknown && counter->change &&
	       counter->change != NONE && row && finding->rule->evidence & BIT(row->signal);
}
