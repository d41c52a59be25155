/* SPDX-License-Identifier: GPL-2.0 */
/* The roots of the trees of waiting ports. */
#ifndef FABCTL_IB_TOP_RULES_ROOTS_H
#define FABCTL_IB_TOP_RULES_ROOTS_H

#include "ib/top/waits.h"

/* With the last two, only the switch is known, and the port is its likeliest. */
enum ib_root_kind {
	IB_STALLED_HOST, IB_SLOW_HOST, IB_DEGRADED_LINK, IB_INCAST, IB_OVERSUBSCRIBED,
	IB_SILENT_PEER, IB_BURSTS, IB_UNREAD_SWITCH
};

struct ib_root {
	const struct ib_end *end;
	const struct ib_load *load;
	enum ib_root_kind kind;
	size_t victims;		/* which may wait behind another root as well */
	const char *doubt;	/* why it is only a possible root, or NULL */
	char *hint;		/* or NULL */
};

struct ib_roots {
	struct ib_root *items;	/* ranked */
	size_t count;
};

struct ib_roots ib_find_roots(struct ib_waits *waits);
void ib_roots_free(struct ib_roots *roots);

const char *ib_root_kind_name(enum ib_root_kind kind);

#endif
