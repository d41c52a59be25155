// SPDX-License-Identifier: GPL-2.0
/* Telling one owner of settings from another. */

#include <string.h>

#include "survey/identity.h"

int identity_order(const struct identity *a, const struct identity *b)
{
	return ORDER(a->guid, b->guid) ?: (a->guid ? 0 : strcmp(a->name, b->name)) ?:
	       ORDER(a->port, b->port);
}
