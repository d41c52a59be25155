/* SPDX-License-Identifier: GPL-2.0 */
/* How hosts differ, as text and as JSON. */
#ifndef FABCTL_FLEET_REPORT_H
#define FABCTL_FLEET_REPORT_H

#include "fleet/fleet.h"

struct bad_file {
	char *path, *why;
};

struct bad_files {
	struct bad_file *items;
	size_t count;
};

/* These say whether all is alike. The second takes a fleet of two. */
bool fleet_print(const struct fleet *fleet, const struct bad_files *bad);
bool changes_print(const struct fleet *fleet);

#endif
