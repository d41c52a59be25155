/* SPDX-License-Identifier: GPL-2.0 */
/* What changed from one survey to another. A new name or LID is not a change. */
#ifndef FABCTL_SURVEY_DIFF_H
#define FABCTL_SURVEY_DIFF_H

#include "survey/survey.h"

/* @field is a path, as "sl[3].ccti_timer". The values are JSON, and "null" where there is none. */
struct difference {
	const char *field, *a, *b;
};

typedef void difference_fn(const struct difference *difference, void *context);

void survey_compare_values(const struct value *a, const struct value *b, difference_fn *report,
			   void *context);

enum change_type { CHANGE_VALUE, CHANGE_ADDED, CHANGE_REMOVED, CHANGE_UNREAD };

struct change {
	enum change_type type;
	const struct survey_member *member;
	const char *kind;			/* not set for CHANGE_UNREAD */
	const struct difference *difference;	/* for CHANGE_VALUE */
	int side;				/* for CHANGE_UNREAD: 0 before, 1 after */
};

typedef void change_fn(const struct change *change, void *context);

/* Calls @report for each change, in the order of the nodes. */
void survey_diff(const struct survey *before, const struct survey *after, change_fn *report,
		 void *context);

enum link_change_type { LINK_LOST, LINK_SLOWER, LINK_FASTER, LINK_ADDED, LINK_CHANGE_TYPES };

struct link_change {
	enum link_change_type type;
	const struct survey_link *before, *after;	/* one may be NULL */
};

struct link_changes {
	struct link_change *items;	/* sorted by type; to be freed */
	size_t count;
};

/*
 * Compares the links of two sorted surveys, if both have links. A link does not count as lost
 * or added if it is up in both, and one survey merely could not identify its far end.
 */
struct link_changes survey_diff_links(const struct survey *before, const struct survey *after);

#endif
