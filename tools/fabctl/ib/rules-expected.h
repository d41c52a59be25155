/* SPDX-License-Identifier: GPL-2.0 */
/* Whether all is there that should be. A walk cannot see a node whose link is down. */
#ifndef FABCTL_IB_RULES_EXPECTED_H
#define FABCTL_IB_RULES_EXPECTED_H

#include "ib/fabric.h"
#include "lib/finding.h"
#include "survey/links.h"

struct ib_expected {
	u64 count;			/* of the nodes that are not passed over, or NONE */
	const struct survey *survey;	/* whose nodes must be there, or NULL */
	bool links;			/* and its links, at no lower rate */
	const struct ib_target *target;	/* what that leaves out is not missed */
};

struct ib_absence {
	u64 expected;			/* a count of nodes, or NONE */
	bool miscounted;
	struct survey_members nodes;
	struct link_changes links;	/* lost or slower */
	struct survey present;		/* which those point into */
};

struct ib_absence ib_find_absence(const struct ib_expected *expected, const struct ib_nodes *nodes);
void ib_absence_free(struct ib_absence *absence);

/* Add what cannot be compared. */
void ib_expected_remark(const struct ib_expected *expected, struct findings *not_covered);

static inline bool ib_is_all_there(const struct ib_absence *absence)
{
	return !absence->miscounted && !absence->nodes.count && !absence->links.count;
}

#endif
