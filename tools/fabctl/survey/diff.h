/* SPDX-License-Identifier: GPL-2.0 */
/* What changed from one survey to another. A new name or LID is no change. */
#ifndef FABCTL_SURVEY_DIFF_H
#define FABCTL_SURVEY_DIFF_H

#include "survey/compare.h"
#include "survey/survey.h"

enum change_type { CHANGE_VALUE, CHANGE_ADDED, CHANGE_REMOVED, CHANGE_UNREAD };

struct change {
	enum change_type type;
	const struct survey_member *member;
	const char *kind;			/* unless it is unread */
	const struct difference *difference;	/* of a value */
	int side;				/* where it is unread: 0 before, 1 after */
};

typedef void change_fn(const struct change *change, void *context);

/* In the order of the nodes */
void survey_diff(const struct survey *before, const struct survey *after, change_fn *report,
		 void *context);

#endif
