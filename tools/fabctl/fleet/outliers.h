/* SPDX-License-Identifier: GPL-2.0 */
/* How hosts differ from most others, or one host from itself. */
#ifndef FABCTL_FLEET_OUTLIERS_H
#define FABCTL_FLEET_OUTLIERS_H

#include "fleet/fleet.h"

/* For a port that is missing, or that few have, the aspect is ASPECT_PORT. */
struct deviation {
	const struct topic *topic;
	const struct variant *found, *usual;	/* NULL for no such port */
};

struct deviations {
	struct deviation *items;
	size_t count;
};

/* Hosts that deviate alike */
struct cohort {
	struct deviations deviations;
	struct {
		const struct fleet_host **items;
		size_t count;
	} hosts;
};

struct cohorts {
	struct cohort *items;	/* the smallest first */
	size_t count;
	size_t agreeing;	/* the hosts that are in none */
};

struct cohorts fleet_outliers(const struct fleet *fleet);
void cohorts_free(struct cohorts *cohorts);

/* Of a fleet of two: the second has what is found, and the first what is usual. Free the items. */
struct deviations fleet_changes(const struct fleet *fleet);

#endif
