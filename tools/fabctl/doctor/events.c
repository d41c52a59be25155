// SPDX-License-Identifier: GPL-2.0
/*
 * The events of a watch: when each of the doctor's findings begins and ends.
 *
 * Loss comes in bursts, so an event ends only after several samples without its finding. Retries
 * run out in one moment, but that event lasts while its QPs stay in error. No event ends while
 * its port cannot be read.
 */

#include <string.h>

#include "doctor/doctor.h"

#define QUIET_SAMPLES	3

struct blamed_qp {
	u64 device, port, number;	/* the device's index survives a rename, but not a reload */
	const struct doctor_rule *rule;
};

static int by_qp(const void *left, const void *right)
{
	const struct blamed_qp *a = left, *b = right;

	return ORDER(a->device, b->device) ?: ORDER(a->port, b->port) ?:
	       ORDER(a->number, b->number);
}

const struct doctor_rule *doctor_blame(const struct doctor_state *state, const struct port *port,
				       const struct qp *qp)
{
	struct blamed_qp key = { port->index, port->number, qp->number }, *found = NULL;

	if (state && state->blamed.count)
		found = bsearch(&key, state->blamed.items, state->blamed.count, sizeof(key), by_qp);
	return found ? found->rule : NULL;
}

/*
 * Forget each QP that has recovered or is no longer listed. QP numbers are reused, so a QP that
 * has only just failed is not the one that was blamed.
 */
static void expire_blame(struct doctor_state *state, const struct ports *ports)
{
	struct blamed_qps kept = {};

	for_each(port, ports) {
		for_each(qp, &port->qps) {
			const struct doctor_rule *rule = doctor_blame(state, port, qp);

			if (rule && (port->qps.stale || qp->gone ||
				     (qp_is_in_error(qp) && !qp->just_failed)))
				list_add(&kept, port->index, port->number, qp->number, rule);
		}
	}
	list_sort(&kept, by_qp);
	free(state->blamed.items);
	state->blamed = kept;
}

/* A QP stays with the first rule that reports it. */
static void add_blame(struct doctor_state *state, const struct doctor_finding *finding)
{
	__autofree_items struct blamed_qps added = {};
	const struct port *port = finding->report->port;

	for_each(qp, &finding->qps)
		if (finding->involvement != QPS_PRESENT && !doctor_blame(state, port, *qp))
			list_add(&added, port->index, port->number, (*qp)->number,
				 doctor_rule_of(finding));
	for_each(entry, &added)
		list_add(&state->blamed, entry->device, entry->port, entry->number, entry->rule);
	list_sort(&state->blamed, by_qp);
}

static bool same_process_and_peer(const struct qp *a, const struct qp *b)
{
	return a->pid == b->pid && !strcmp(a->peer ?: "", b->peer ?: "");
}

/* Has @rule reported a QP with the process and peer of @like? NULL means any live QP. */
static bool was_blamed(const struct doctor_state *state, const struct doctor_rule *rule,
		       const struct port *port, const struct qp *like)
{
	for_each(qp, &port->qps)
		if ((like ? same_process_and_peer(qp, like) : !qp->gone) &&
		    doctor_blame(state, port, qp) == rule)
			return true;
	return false;
}

/* The failure of another process or peer is reported even if the event has already begun. */
static bool has_new_victim(const struct doctor_state *state, const struct doctor_finding *finding)
{
	if (finding_severity(&finding->base) != SEVERITY_ERROR ||
	    finding->involvement == QPS_PRESENT)
		return false;
	for_each(qp, &finding->qps)
		if ((qp == finding->qps.items || !same_process_and_peer(*qp, qp[-1])) &&
		    !was_blamed(state, doctor_rule_of(finding), finding->report->port, *qp))
			return true;
	return false;
}

static bool is_on(const struct doctor_event *event, const struct port *port)
{
	return event->number == port->number && !strcmp(event->device, port->device);
}

static void record_finding(struct doctor_state *state, const struct doctor_finding *finding,
			   double now, const struct doctor_event_ops *ops)
{
	enum severity severity = finding_severity(&finding->base);
	const struct port *port = finding->report->port;
	struct doctor_event *event = NULL;

	for_each(open, &state->events)
		if (open->rule == doctor_rule_of(finding) && is_on(open, port))
			event = open;
	if (!event || severity < event->severity || has_new_victim(state, finding))
		ops->begin(finding);
	if (!event)
		event = list_add(&state->events, xstrdup(port->device), port->number,
				 doctor_rule_of(finding), severity, now);
	if (severity < event->severity)
		event->severity = severity;
	event->last = now;
	event->quiet = 0;
}

/* Does @event go on, although this sample does not have its finding? */
static bool continues(const struct doctor_state *state, const struct doctor_event *event,
		      const struct ports *ports)
{
	for_each(port, ports) {
		if (!is_on(event, port))
			continue;
		if (port->counters[SOURCE_RDMA].unknown || port->link.unknown)
			return !port->gone;
		if (event->severity == SEVERITY_ERROR && !event->rule->explains &&
		    was_blamed(state, event->rule, port, NULL))
			return true;
	}
	return false;
}

void doctor_watch(struct doctor_state *state, const struct host_sample *sample,
		  const struct roce_config *configs, double now, const struct doctor_event_ops *ops)
{
	struct doctor_report report;
	size_t count = 0;

	expire_blame(state, &sample->ports);
	report = doctor_judge(sample, configs, state);
	for_each(event, &state->events)
		event->quiet++;
	for_each(finding, &report.findings)
		record_finding(state, *finding, now, ops);
	for_each(finding, &report.findings)
		add_blame(state, *finding);
	doctor_report_free(&report);

	for_each(event, &state->events) {
		if (event->quiet && continues(state, event, &sample->ports)) {
			event->quiet = 0;
			event->last = now;
		}
		if (event->quiet < QUIET_SAMPLES) {
			state->events.items[count++] = *event;
			continue;
		}
		ops->end(event);
		free(event->device);
	}
	state->events.count = count;
}

void doctor_state_free(struct doctor_state *state)
{
	for_each(event, &state->events)
		free(event->device);
	free(state->events.items);
	free(state->blamed.items);
}
