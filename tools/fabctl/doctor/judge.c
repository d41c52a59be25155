// SPDX-License-Identifier: GPL-2.0
/* Trying the doctor's rules on each port, and putting the worst port first. */

#include <stdlib.h>

#include "doctor/judge.h"
#include "doctor/rules.h"

/* One member may be paused while another carries the traffic. */
static void judge_member(const struct symptoms *seen, const struct wire *wire,
			 struct diagnosis *diagnosis)
{
	struct port_view member = *seen->port;
	struct tallies tallies = tallies_of_member(seen->port, wire->name);
	struct symptoms alone = *seen;

	member.rate.mbits /= member.link.wires.count;
	alone.port = &member;
	alone.tallies = &tallies;
	diagnosis->rule->judge(&alone, diagnosis);
	if (diagnosis->message)
		say(diagnosis, "That is on %s.", wire->name);
}

static void try_rule(const struct doctor_rule *rule, struct symptoms *seen,
		     struct port_report *report)
{
	struct diagnosis diagnosis = {
		rule, seen->port, rule->severity, .remedy = rule->remedy, rule->explains
	};
	const struct port_link *link = &seen->port->link;
	bool by_member = rule->by_member && link->wires.count > 1;
	/* That retries ran out is worth knowing even where the reason is plain. */
	bool is_tried = rule->while_down || link->unknown || link_is_up(link) ||
			(rule->judge == peer_unreachable && seen->explained);

	if (!is_tried || rule->unless & seen->explained)
		return;
	if (!by_member)
		rule->judge(seen, &diagnosis);
	for_each(wire, &link->wires)
		if (by_member && !diagnosis.message)
			judge_member(seen, wire, &diagnosis);
	if (!diagnosis.message) {
		free(diagnosis.qps.items);
		return;
	}
	*list_add(&report->diagnoses) = diagnosis;
	seen->explained |= diagnosis.explains;
	if (diagnosis.severity <= SEVERITY_WARNING)
		report->verdict = PORT_FAULTY;
	else if (diagnosis.severity == SEVERITY_UNKNOWN && report->verdict == PORT_HEALTHY)
		report->verdict = PORT_UNKNOWN;
}

static void judge_port(const struct host_view *view, const struct port_view *port,
		       const struct roce_wish *wish, struct port_report *report)
{
	const struct roce_port *settings = view_settings(view, port);
	struct symptoms seen = {
		view, port, settings, settings ? settings->links.items : NULL, wish, report,
		&report->tallies,
	};

	*report = (struct port_report){ port, tallies_of(port) };
	seen.verdict = link_judge(view, port, &report->tallies);
	for (const struct doctor_rule *rule = doctor_rules; rule->name; rule++)
		try_rule(rule, &seen, report);
	find_blind_spots(&seen, report);
}

/* The less, the worse. What is unknown is worse than a note. */
static u64 rank_of(const struct port_report *report)
{
	static const u64 ranks[] = { 0, 1, [SEVERITY_UNKNOWN] = 2, [SEVERITY_NOTE] = 3 };
	u64 worst = NONE;

	for_each(diagnosis, &report->diagnoses) {
		u64 rank = ranks[diagnosis->severity] << 16 |
			   (diagnosis->rule - doctor_rules) << 8 |
			   (diagnosis->involvement != QPS_FAILED);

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

struct doctor_report doctor_judge(const struct host_view *view, const struct roce_wish *wishes)
{
	size_t count = view->ports.count;
	struct doctor_report report = { xcalloc(count, sizeof(*report.items)), count, {}, true };
	struct port_report **order = xcalloc(count, sizeof(struct port_report *));

	for (size_t i = 0; i < count; i++) {
		order[i] = &report.items[i];
		judge_port(view, &view->ports.items[i], &wishes[i], order[i]);
		report.healthy &= order[i]->verdict == PORT_HEALTHY;
	}
	qsort(order, count, sizeof(struct port_report *), worst_first);
	for (size_t i = 0; i < count; i++)
		for_each(diagnosis, &order[i]->diagnoses)
			list_add(&report.findings, diagnosis);
	free(order);
	return report;
}

void doctor_report_free(struct doctor_report *report)
{
	for_each(port, report) {
		for_each(diagnosis, &port->diagnoses) {
			free(diagnosis->message);
			free(diagnosis->qps.items);
		}
		for_each(spot, &port->unseen) {
			free(spot->what);
			free(spot->why);
		}
		free(port->diagnoses.items);
		free(port->unseen.items);
	}
	free(report->items);
	free(report->findings.items);
}

bool is_evidence(const struct diagnosis *diagnosis, enum count_source source,
		 const struct count *count)
{
	const struct signal_name *row = signal_named(source, count_name(count));

	return !diagnosis->port->counts[source].unknown && count->change &&
	       count->change != NONE && row && diagnosis->rule->evidence & BIT(row->signal);
}
