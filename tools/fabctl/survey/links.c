// SPDX-License-Identifier: GPL-2.0
/* Comparing links. A link is identified by the GUIDs and ports of its two ends. */

#include "survey/diff.h"

/* An unidentified node has the identity of the port before it, and no LID. */
static bool ends_in_gap(const struct survey *survey, const struct survey_link *link)
{
	for (size_t i = 0; i < ARRAY_SIZE(link->ends); i++) {
		const struct survey_member *gap = survey_find(&survey->failed, &link->ends[i]) ?:
						  survey_find(&survey->passed_over, &link->ends[i]);

		if (gap && !gap->id.lid)
			return true;
	}
	return false;
}

static int by_type(const void *left, const void *right)
{
	const struct link_change *a = left, *b = right;

	return ORDER(a->type, b->type) ?:
	       survey_link_order(a->before ?: a->after, b->before ?: b->after);
}

struct link_changes survey_diff_links(const struct survey *before, const struct survey *after)
{
	struct link_changes changes = {};

	if (!before->has_links || !after->has_links)
		return changes;
	for_each(link, &before->links) {
		const struct survey_link *now = list_find(&after->links, link, survey_link_order);

		if (!now && !ends_in_gap(after, link))
			list_add(&changes, LINK_LOST, link);
		else if (now && now->mbps && link->mbps && now->mbps != link->mbps)
			list_add(&changes, now->mbps < link->mbps ? LINK_SLOWER : LINK_FASTER, link,
				 now);
	}
	for_each(link, &after->links)
		if (!list_find(&before->links, link, survey_link_order) &&
		    !ends_in_gap(before, link))
			list_add(&changes, LINK_ADDED, NULL, link);
	list_sort(&changes, by_type);
	return changes;
}
