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

/* Compares two identities, or two structs that start with one. */
static inline int identity_order(const void *left, const void *right)
{
	const struct identity *a = left, *b = right;

	return ORDER(a->guid, b->guid) ?: (a->guid ? 0 : strcmp(a->name, b->name)) ?:
	       ORDER(a->port, b->port);
}

#endif
