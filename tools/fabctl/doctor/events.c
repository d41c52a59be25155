// SPDX-License-Identifier: GPL-2.0
/*
 * When each of the doctor's findings begins and ends.
 *
 * Loss comes in bursts, so a finding ends only after some looks without it. Retries run out
 * in one moment, but that finding lasts while its QPs stay in error. None ends while
 * its port cannot be read.
 */

#include <stdlib.h>
#include <string.h>

#include "doctor/events.h"

#define QUIET_LOOKS	3

static bool is_on(const struct doctor_event *event, const struct port *port)
{
	return event->number == port->number && !strcmp(event->device, port->device);
}

static struct doctor_event *episode_of(const struct doctor_events *open,
				       const struct doctor_finding *finding)
{
	for_each(event, open)
		if (event->rule == finding->rule && is_on(event, finding->port))
			return event;
	return NULL;
}

static bool is_like(const struct qp *a, const struct qp *b)
{
	return a->pid == b->pid && !strcmp(a->peer ?: "", b->peer ?: "");
}

static bool was_blamed(const struct doctor_finding *finding, const struct qp *like)
{
	for_each(qp, &finding->port->qps)
		if (qp->blamed == finding->rule->name && is_like(qp, like))
			return true;
	return false;
}

/* The failure of another process or peer is news, though the finding is open. */
static bool has_new_victim(const struct doctor_finding *finding)
{
	if (finding->severity != SEVERITY_ERROR || finding->involvement == QPS_PRESENT)
		return false;
	for_each(qp, &finding->qps)
		if ((qp == finding->qps.items || !is_like(*qp, qp[-1])) &&
		    !was_blamed(finding, *qp))
			return true;
	return false;
}

static const struct port_report *report_on(const struct doctor_report *report,
					   const struct port *port)
{
	for_each(found, report)
		if (found->port == port)
			return found;
	return NULL;
}

static void take(struct doctor_events *open, const struct doctor_finding *finding,
		 const struct doctor_report *report, double now,
		 const struct doctor_event_ops *ops)
{
	struct doctor_event *event = episode_of(open, finding);

	if (!event || finding->severity < event->severity || has_new_victim(finding))
		ops->begins(finding, report_on(report, finding->port));
	if (!event)
		event = list_add(open, xstrdup(finding->port->device), finding->port->number,
				 finding->rule, finding->severity, now);
	if (finding->severity < event->severity)
		event->severity = finding->severity;
	event->last = now;
	event->quiet = 0;
}

static void blame(const struct doctor_finding *finding)
{
	for_each(qp, &finding->qps)
		if (finding->involvement != QPS_PRESENT && !(*qp)->blamed)
			(*qp)->blamed = finding->rule->name;
}

static bool lasts(const struct doctor_event *event, const struct doctor_report *report)
{
	for_each(found, report) {
		const struct port *port = found->port;

		if (!is_on(event, port))
			continue;
		if (port->counters[SOURCE_RDMA].unknown || port->link.unknown)
			return !port->gone;
		for_each(qp, &port->qps)
			if (qp->blamed == event->rule->name && !qp->gone &&
			    event->severity == SEVERITY_ERROR &&
			    !event->rule->explains)
				return true;
	}
	return false;
}

void doctor_events_update(struct doctor_events *open, const struct doctor_report *report,
			  double now,
			  const struct doctor_event_ops *ops)
{
	size_t count = 0;

	for_each(event, open)
		event->quiet++;
	for_each(finding, &report->findings)
		take(open, *finding, report, now, ops);
	for_each(finding, &report->findings)
		blame(*finding);

	for_each(event, open) {
		if (event->quiet && lasts(event, report)) {
			event->quiet = 0;
			event->last = now;
		}
		if (event->quiet < QUIET_LOOKS) {
			open->items[count++] = *event;
			continue;
		}
		ops->ends(event);
		free(event->device);
	}
	open->count = count;
}

void doctor_events_free(struct doctor_events *open)
{
	for_each(event, open)
		free(event->device);
	free(open->items);
}
