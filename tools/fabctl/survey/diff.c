// SPDX-License-Identifier: GPL-2.0
/* Finding the changes between two surveys, by merging their sorted nodes. */

#include "lib/search.h"
#include "survey/diff.h"

/* The size of the cache of differences. Any that do not fit are recomputed for each node. */
#define KEPT_SIZE	((size_t)32 << 20)
#define TEXTS_OVERHEAD	128

/* A node's settings of one kind, or the reason that it has none */
struct reading {
	const struct survey_member *member;
	const struct survey_group *group;	/* NULL for a node that was not read */
	bool passed_over;
};

struct side {
	struct reading *items;
	size_t count, next;
	const struct reading *unread;	/* the last unread node that was taken */
	bool reported;			/* @unread has been reported */
};

/* Many nodes may move between the same two groups, so each pair is compared only once. */
struct pair {
	const struct survey_group *a, *b;
	struct strings texts;		/* a field and its two values, for each difference */
	size_t size;			/* of @texts, in bytes */
	bool is_kept;			/* @texts holds all differences */
};

struct diff {
	struct side sides[2];
	void *pairs;
	size_t kept;			/* the total size of the cached pairs */

	/* The node whose differences are being reported */
	struct change change;
	struct pair *pair;
	change_fn *report;
	void *context;
};

static void add_readings(struct side *side, const struct survey_members *members,
			 const struct survey_group *group, bool passed_over)
{
	for_each(member, members)
		list_add(side, member, group, passed_over);
}

/* A node's entry as unread sorts before its settings. */
static int by_node_and_kind(const void *left, const void *right)
{
	const struct reading *a = left, *b = right;

	return identity_order(&a->member->id, &b->member->id) ?: !b->group - !a->group ?:
	       a->group && b->group ? strcmp(a->group->kind, b->group->kind) : 0;
}

static struct side side_of(const struct survey *survey)
{
	struct side side = {};

	for (size_t i = 0; i < survey->count; i++)
		add_readings(&side, &survey->groups[i]->members, survey->groups[i], false);
	add_readings(&side, &survey->passed_over, NULL, true);
	add_readings(&side, &survey->failed, NULL, false);
	list_sort(&side, by_node_and_kind);
	return side;
}

static int by_groups(const void *left, const void *right)
{
	const struct pair *x = left, *y = right;

	return ORDER((size_t)x->a, (size_t)y->a) ?: ORDER((size_t)x->b, (size_t)y->b);
}

static void free_pair(void *pair)
{
	strings_free(&((struct pair *)pair)->texts);
	free(pair);
}

static struct pair *find_pair(struct diff *diff, struct pair key)
{
	struct pair **found = tfind(&key, &diff->pairs, by_groups), *pair;

	if (found)
		return *found;
	pair = memcpy(xcalloc(1, sizeof(key)), &key, sizeof(key));
	return tree_add(&diff->pairs, pair, by_groups);
}

static void report_difference(struct diff *diff, const struct difference *difference)
{
	diff->change.difference = difference;
	diff->report(&diff->change, diff->context);
}

static void report_and_keep(const struct difference *difference, void *context)
{
	struct diff *diff = context;
	struct pair *pair = diff->pair;

	report_difference(diff, difference);
	pair->size += strlen(difference->field) + strlen(difference->a) + strlen(difference->b) +
		      TEXTS_OVERHEAD;
	if (diff->kept + pair->size > KEPT_SIZE) {
		strings_free(&pair->texts);
		return;
	}
	strings_add(&pair->texts, xstrdup(difference->field));
	strings_add(&pair->texts, xstrdup(difference->a));
	strings_add(&pair->texts, xstrdup(difference->b));
}

static void report_values(struct diff *diff, const struct reading *a, const struct reading *b)
{
	struct pair *pair = find_pair(diff, (struct pair){ a->group, b->group });

	diff->change = (struct change){ CHANGE_VALUE, b->member, b->group->kind };
	diff->pair = pair;
	for (size_t i = 0; i < pair->texts.count; i += 3) {
		const char **text = pair->texts.items + i;

		report_difference(diff, &(struct difference){ text[0], text[1], text[2] });
	}
	if (pair->is_kept)
		return;
	if (value_order(&pair->a->settings, &pair->b->settings))
		survey_compare_values(&pair->a->settings, &pair->b->settings, report_and_keep,
				      diff);
	pair->is_kept = diff->kept + pair->size <= KEPT_SIZE;
	diff->kept += pair->is_kept ? pair->size : 0;
}

static void report_unread(struct diff *diff, int index)
{
	struct side *side = &diff->sides[index];

	side->reported = true;
	diff->report(&(struct change){ CHANGE_UNREAD, side->unread->member, .side = index },
		     diff->context);
}

/*
 * Takes a reading for which the other side has no settings. A skipped node is reported only if
 * the other side has settings that it therefore cannot be compared with.
 */
static void take_alone(struct diff *diff, int index)
{
	struct side *side = &diff->sides[index], *other = &diff->sides[!index];
	const struct reading *reading = &side->items[side->next++];

	if (!reading->group) {
		side->unread = reading;
		side->reported = false;
		if (!reading->passed_over)
			report_unread(diff, index);
	} else if (!other->unread ||
		   identity_order(&other->unread->member->id, &reading->member->id)) {
		diff->report(&(struct change){ index ? CHANGE_ADDED : CHANGE_REMOVED,
					       reading->member, reading->group->kind },
			     diff->context);
	} else if (!other->reported) {
		report_unread(diff, !index);
	}
}

static const struct reading *next_of(const struct side *side)
{
	return side->next < side->count ? &side->items[side->next] : NULL;
}

/* Returns false when both sides are exhausted. */
static bool take_next(struct diff *diff)
{
	const struct reading *a = next_of(&diff->sides[0]), *b = next_of(&diff->sides[1]);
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
	report_values(diff, a, b);
	return true;
}

void survey_diff(const struct survey *before, const struct survey *after, change_fn *report,
		 void *context)
{
	struct diff diff = {
		{ side_of(before), side_of(after) }, .report = report, .context = context
	};

	while (take_next(&diff))
		;
	tdestroy(diff.pairs, free_pair);
	free(diff.sides[0].items);
	free(diff.sides[1].items);
}
