/* SPDX-License-Identifier: GPL-2.0 */
/* When each of the doctor's findings begins and ends. */
#ifndef FABCTL_DOCTOR_EVENTS_H
#define FABCTL_DOCTOR_EVENTS_H

#include "doctor/judge.h"

struct episode {
	char *device;
	u64 number;
	const struct doctor_rule *rule;
	enum severity severity;
	double first, last;	/* the times at which it was found */
	unsigned int quiet;	/* looks since then */
};

struct episodes {
	struct episode *items;
	size_t count;
};

struct episode_events {
	void (*begins)(const struct diagnosis *diagnosis, const struct port_report *report);
	void (*ends)(const struct episode *episode);
};

/* Take the @report of the time @now. It notes in the QPs what has explained them. */
void episodes_update(struct episodes *open, const struct doctor_report *report, double now,
		     const struct episode_events *events);
void episodes_free(struct episodes *open);

#endif
