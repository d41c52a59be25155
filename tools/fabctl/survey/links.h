/* SPDX-License-Identifier: GPL-2.0 */
/* The links of a survey, and what changed of them. */
#ifndef FABCTL_SURVEY_LINKS_H
#define FABCTL_SURVEY_LINKS_H

#include "survey/survey.h"

/* This copies the texts. */
void survey_add_link(struct survey *survey, struct survey_link link);

enum link_change_type { LINK_LOST, LINK_SLOWER, LINK_FASTER, LINK_ADDED, LINK_CHANGE_TYPES };

struct link_change {
	enum link_change_type type;
	const struct survey_link *before, *after;	/* one may be NULL */
};

struct link_changes {
	struct link_change *items;	/* by type; to be freed */
	size_t count;
};

/*
 * Of two surveys that are sorted; none unless both hold links. A link is not lost
 * or added if it is up in both, and one could only not tell who is at its far end.
 */
struct link_changes survey_diff_links(const struct survey *before, const struct survey *after);

#endif
