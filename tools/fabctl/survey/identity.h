/* SPDX-License-Identifier: GPL-2.0 */
/* Whose settings they are, and through which local port they were read. */
#ifndef FABCTL_SURVEY_IDENTITY_H
#define FABCTL_SURVEY_IDENTITY_H

#include "lib/util.h"

/* A node of a fabric is known by its GUID and port. What has no GUID is known by its name. */
struct identity {
	u64 guid;
	u32 port;
	u32 lid;
	const char *name;	/* untrusted */
};

struct port_id {
	char ca[64];
	int number;
	u64 guid;
};

int identity_order(const struct identity *a, const struct identity *b);

#endif
