/* SPDX-License-Identifier: GPL-2.0 */
/* When each of the doctor's findings begins and ends. */
#ifndef FABCTL_DOCTOR_EVENTS_H
#define FABCTL_DOCTOR_EVENTS_H

#include "doctor/judge.h"

struct doctor_event {
	char *device;
	u64 number;
	const struct doctor_rule *rule;
	enum severity severity;
	double first, last;	/* the times at which it was found */
	unsigned int quiet;	/* looks since then */
};

struct doctor_events {
	struct doctor_event *items;
	size_t count;
};

struct doctor_event_ops {
	void (*begins)(const struct doctor_finding *finding, const struct port_report *report);
	void (*ends)(const struct doctor_event *event);
};

/* Take the @report of the time @now. It notes in the QPs what has explained them. */
void doctor_events_update(struct doctor_events *open, const struct doctor_report *report,
			  double now,
			  const struct doctor_event_ops *ops);
void doctor_events_free(struct doctor_events *open);

#endif
