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

static bool is_on(const struct episode *episode, const struct port *port)
{
	return episode->number == port->number && !strcmp(episode->device, port->device);
}

static struct episode *episode_of(const struct episodes *open, const struct diagnosis *diagnosis)
{
	for_each(episode, open)
		if (episode->rule == diagnosis->rule && is_on(episode, diagnosis->port))
			return episode;
	return NULL;
}

static bool is_like(const struct qp *a, const struct qp *b)
{
	return a->pid == b->pid && !strcmp(a->peer ?: "", b->peer ?: "");
}

static bool was_blamed(const struct diagnosis *diagnosis, const struct qp *like)
{
	for_each(qp, &diagnosis->port->qps)
		if (qp->blamed == diagnosis->rule->name && is_like(qp, like))
			return true;
	return false;
}

/* The failure of another process or peer is news, though the finding is open. */
static bool has_new_victim(const struct diagnosis *diagnosis)
{
	if (diagnosis->severity != SEVERITY_ERROR || diagnosis->involvement == QPS_PRESENT)
		return false;
	for_each(qp, &diagnosis->qps)
		if ((qp == diagnosis->qps.items || !is_like(*qp, qp[-1])) &&
		    !was_blamed(diagnosis, *qp))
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

static void take(struct episodes *open, const struct diagnosis *diagnosis,
		 const struct doctor_report *report, double now,
		 const struct episode_events *events)
{
	struct episode *episode = episode_of(open, diagnosis);

	if (!episode || diagnosis->severity < episode->severity || has_new_victim(diagnosis))
		events->begins(diagnosis, report_on(report, diagnosis->port));
	if (!episode)
		episode = list_add(open, xstrdup(diagnosis->port->device), diagnosis->port->number,
				   diagnosis->rule, diagnosis->severity, now);
	if (diagnosis->severity < episode->severity)
		episode->severity = diagnosis->severity;
	episode->last = now;
	episode->quiet = 0;
}

static void blame(const struct diagnosis *diagnosis)
{
	for_each(qp, &diagnosis->qps)
		if (diagnosis->involvement != QPS_PRESENT && !(*qp)->blamed)
			(*qp)->blamed = diagnosis->rule->name;
}

static bool lasts(const struct episode *episode, const struct doctor_report *report)
{
	for_each(found, report) {
		const struct port *port = found->port;

		if (!is_on(episode, port))
			continue;
		if (port->counters[SOURCE_RDMA].unknown || port->link.unknown)
			return !port->gone;
		for_each(qp, &port->qps)
			if (qp->blamed == episode->rule->name && !qp->gone &&
			    episode->severity == SEVERITY_ERROR &&
			    !episode->rule->explains)
				return true;
	}
	return false;
}

void episodes_update(struct episodes *open, const struct doctor_report *report, double now,
		     const struct episode_events *events)
{
	size_t count = 0;

	for_each(episode, open)
		episode->quiet++;
	for_each(diagnosis, &report->findings)
		take(open, *diagnosis, report, now, events);
	for_each(diagnosis, &report->findings)
		blame(*diagnosis);

	for_each(episode, open) {
		if (episode->quiet && lasts(episode, report)) {
			episode->quiet = 0;
			episode->last = now;
		}
		if (episode->quiet < QUIET_LOOKS) {
			open->items[count++] = *episode;
			continue;
		}
		events->ends(episode);
		free(episode->device);
	}
	open->count = count;
}

void episodes_free(struct episodes *open)
{
	for_each(episode, open)
		free(episode->device);
	free(open->items);
}
