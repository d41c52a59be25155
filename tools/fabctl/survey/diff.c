// SPDX-License-Identifier: GPL-2.0
/* What changed from one survey to another, by a merge of their sorted nodes. */

#include <stdlib.h>
#include <string.h>

#include "survey/diff.h"

struct entry {
	const struct survey_member *member;
	const struct survey_group *group;	/* NULL for a node that was not read */
	const struct survey_group *equal;	/* to that, on the other side */
	bool passed_over;
};

struct side {
	struct entry *entries;
	size_t count, next;
	const struct entry *unread;	/* the last such that went by */
	bool told;			/* of that */
};

struct diff {
	struct side sides[2];
	const struct entry *entry;	/* whose values are being compared */
	change_fn *report;
	void *context;
};

static void add_entries(struct side *side, const struct survey_members *members, struct entry entry)
{
	for (size_t i = 0; i < members->count; i++) {
		entry.member = &members->items[i];
		side->entries = grow(side->entries, side->count, sizeof(entry));
		side->entries[side->count++] = entry;
	}
}

/* What was not read comes before a node's settings. */
static int by_node_and_kind(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return identity_order(&a->member->id, &b->member->id) ?: !b->group - !a->group ?:
	       a->group && b->group ? strcmp(a->group->kind, b->group->kind) : 0;
}

static struct side side_of(const struct survey *survey, const struct survey *other)
{
	struct side side = {};

	for (size_t i = 0; i < survey->count; i++) {
		const struct survey_group *group = survey->groups[i];

		add_entries(&side, &group->members,
			    (struct entry){ .group = group, .equal = survey_find(other, group) });
	}
	add_entries(&side, &survey->passed_over, (struct entry){ .passed_over = true });
	add_entries(&side, &survey->failed, (struct entry){});
	if (side.count)
		qsort(side.entries, side.count, sizeof(*side.entries), by_node_and_kind);
	return side;
}

static void tell(const struct diff *diff, struct change change)
{
	diff->report(&change, diff->context);
}

static void tell_value(const struct difference *difference, void *context)
{
	const struct diff *diff = context;
	const struct entry *entry = diff->entry;

	tell(diff, (struct change){ CHANGE_VALUE, entry->member, entry->group->kind, difference });
}

static void tell_unread(struct diff *diff, int index)
{
	struct side *side = &diff->sides[index];

	side->told = true;
	tell(diff, (struct change){ CHANGE_UNREAD, side->unread->member, .side = index });
}

/*
 * Take an entry that the other side has no settings for. A node that was passed
 * over matters only if there are settings that it cannot be compared with.
 */
static void take_alone(struct diff *diff, int index)
{
	struct side *side = &diff->sides[index], *other = &diff->sides[!index];
	const struct entry *entry = &side->entries[side->next++];

	if (!entry->group) {
		side->unread = entry;
		side->told = false;
		if (!entry->passed_over)
			tell_unread(diff, index);
	} else if (!other->unread ||
		   identity_order(&other->unread->member->id, &entry->member->id)) {
		tell(diff, (struct change){ index ? CHANGE_ADDED : CHANGE_REMOVED, entry->member,
		     entry->group->kind });
	} else if (!other->told) {
		tell_unread(diff, !index);
	}
}

static const struct entry *next_of(const struct side *side)
{
	return side->next < side->count ? &side->entries[side->next] : NULL;
}

/* Returns whether there was any. */
static bool take_next(struct diff *diff)
{
	const struct entry *a = next_of(&diff->sides[0]), *b = next_of(&diff->sides[1]);
	int order;

	if (!a && !b)
		return false;
	order = !a ? 1 : !b ? -1 : by_node_and_kind(a, b);
	if (order || !a->group || !b->group) {
		take_alone(diff, order > 0);
		return true;
	}
	diff->sides[0].next++;
	diff->sides[1].next++;
	diff->entry = b;
	if (a->equal != b->group)
		compare_values(&a->group->settings, &b->group->settings, tell_value, diff);
	return true;
}

void survey_diff(const struct survey *before, const struct survey *after, change_fn *report,
		 void *context)
{
	struct diff diff = {
		{ side_of(before, after), side_of(after, before) }, NULL, report, context
	};

	while (take_next(&diff))
		;
	free(diff.sides[0].entries);
	free(diff.sides[1].entries);
}
