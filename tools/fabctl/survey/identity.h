/* SPDX-License-Identifier: GPL-2.0 */
/* The identity of a node, and of the local port through which a fabric was read. */
#ifndef FABCTL_SURVEY_IDENTITY_H
#define FABCTL_SURVEY_IDENTITY_H

#include "lib/util.h"

/* A node is identified by its GUID and port, or by its name if it has no GUID. */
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
