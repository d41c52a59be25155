// SPDX-License-Identifier: GPL-2.0
/* Grouping nodes by their settings, and finding the outliers. */

#include "lib/search.h"
#include "survey/survey.h"

void survey_free_members(struct survey_members *members)
{
	for_each(member, members) {
		free((char *)member->id.name);
		free(member->cause);
	}
	free(members->items);
	*members = (struct survey_members){};
}

static void free_group(void *data)
{
	struct survey_group *group = data;

	survey_free_members(&group->members);
	value_free(&group->settings);
	free(group->kind);
	free(group);
}

void survey_free(struct survey *survey)
{
	tdestroy(survey->tree, free_group);
	survey_free_members(&survey->failed);
	survey_free_members(&survey->passed_over);
	free(survey->groups);
	for_each(link, &survey->links) {
		free((char *)link->ends[0].name);
		free((char *)link->ends[1].name);
		free((char *)link->rate);
	}
	free(survey->links.items);
}

void survey_add_member(struct survey_members *members, const struct identity *id, const char *cause)
{
	struct survey_member *member = list_add(members, *id, copy_string(cause));

	member->id.name = xstrdup(id->name);
}

void survey_add_link(struct survey *survey, struct survey_link link)
{
	int first = identity_order(&link.ends[0], &link.ends[1]) > 0;
	struct survey_link *copy = list_add(&survey->links, { link.ends[first], link.ends[!first] },
					    link.mbps, xstrdup(link.rate));

	copy->ends[0].name = xstrdup(copy->ends[0].name);
	copy->ends[1].name = xstrdup(copy->ends[1].name);
}

static int by_settings(const void *left, const void *right)
{
	const struct survey_group *a = left, *b = right;

	return strcmp(a->kind, b->kind) ?: value_order(&a->settings, &b->settings);
}

struct survey_group *survey_group(struct survey *survey, const char *kind, struct value settings)
{
	struct survey_group *group = xcalloc(1, sizeof(*group)), *found;

	*group = (struct survey_group){ xstrdup(kind), settings };
	found = tree_add(&survey->tree, group, by_settings);
	if (found != group) {
		free_group(group);
		return found;
	}
	survey->groups = grow(survey->groups, survey->count, sizeof(struct survey_group *));
	survey->groups[survey->count++] = group;
	return group;
}

void survey_add(struct survey *survey, const char *kind, const struct identity *id,
		struct value settings)
{
	survey_add_member(&survey_group(survey, kind, settings)->members, id, NULL);
}

const struct survey_member *survey_find(const struct survey_members *members,
					const struct identity *id)
{
	return list_find(members, id, identity_order);
}

int survey_link_order(const void *left, const void *right)
{
	const struct survey_link *a = left, *b = right;

	return identity_order(&a->ends[0], &b->ends[0]) ?:
	       identity_order(&a->ends[1], &b->ends[1]);
}

/* Of two equally large groups, the one with higher values is more likely to be intended. */
static int by_kind_largest_first(const void *left, const void *right)
{
	const struct survey_group *a = *(void *const *)left, *b = *(void *const *)right;

	return strcmp(a->kind, b->kind) ?: ORDER(b->members.count, a->members.count) ?:
	       by_settings(b, a);
}

static int outliers_first(const void *left, const void *right)
{
	const struct survey_group *a = *(void *const *)left, *b = *(void *const *)right;

	return ORDER(!a->majority, !b->majority) ?: ORDER(a->members.count, b->members.count) ?:
	       by_settings(a, b);
}

void survey_sort(struct survey *survey)
{
	const struct survey_group *majority = NULL;

	list_sort(&survey->failed, identity_order);
	list_sort(&survey->passed_over, identity_order);
	list_sort(&survey->links, survey_link_order);
	if (!survey->count)
		return;
	qsort(survey->groups, survey->count, sizeof(struct survey_group *), by_kind_largest_first);
	for (size_t i = 0; i < survey->count; i++) {
		struct survey_group *group = survey->groups[i];

		if (!majority || strcmp(majority->kind, group->kind) != 0)
			majority = group;
		group->majority = majority == group ? NULL : majority;
		list_sort(&group->members, identity_order);
	}
	qsort(survey->groups, survey->count, sizeof(struct survey_group *), outliers_first);
}
