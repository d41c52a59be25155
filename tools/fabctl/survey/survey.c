// SPDX-License-Identifier: GPL-2.0

#include <json-c/json.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "lib/print.h"
#include "survey/compare.h"
#include "survey/survey.h"

/* How much text says of a group that is no outlier, and of how an outlier differs */
#define MAX_NAMED	4
#define MAX_DIFFERENCES	8

struct member {
	struct identity node;
	char *cause;
};

struct group {
	const struct survey_kind *kind;
	const void *settings;
	size_t size;
	struct member *members;
	size_t count;
	const struct group *usual;	/* for an outlier, the largest group of its kind */
};

struct survey {
	struct port_id origin;
	void *tree;			/* the groups, by their settings */
	struct group **groups;
	size_t count;
	struct group failed, passed_over;
};

struct survey *survey_new(const struct port_id *origin)
{
	struct survey *survey = xcalloc(1, sizeof(*survey));

	survey->origin = *origin;
	return survey;
}

static void free_members(struct group *group)
{
	for (size_t i = 0; i < group->count; i++) {
		free((char *)group->members[i].node.name);
		free(group->members[i].cause);
	}
	free(group->members);
}

static void free_group(void *group)
{
	free_members(group);
	free(group);
}

void survey_free(struct survey *survey)
{
	tdestroy(survey->tree, free_group);
	free_members(&survey->failed);
	free_members(&survey->passed_over);
	free(survey->groups);
	free(survey);
}

static struct member *add_member(struct group *group, const struct identity *node)
{
	struct member *member;

	group->members = grow(group->members, group->count, sizeof(*member));
	member = &group->members[group->count++];
	*member = (struct member){ *node };
	member->node.name = xstrdup(node->name);
	return member;
}

static int by_settings(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return strcmp(a->kind->name, b->kind->name) ?: ORDER(a->size, b->size) ?:
	       memcmp(a->settings, b->settings, a->size);
}

static struct group *add_group(struct survey *survey, const struct group *key)
{
	struct group *group = xcalloc(1, sizeof(*group) + key->size);

	*group = *key;
	group->settings = memcpy(group + 1, key->settings, key->size);
	if (!tsearch(group, &survey->tree, by_settings))
		out_of_memory();
	survey->groups = grow(survey->groups, survey->count, sizeof(struct group *));
	survey->groups[survey->count++] = group;
	return group;
}

void survey_add(struct survey *survey, const struct survey_kind *kind,
		const struct identity *node, const void *settings, size_t size)
{
	struct group key = { kind, settings, size };
	struct group **found = tfind(&key, &survey->tree, by_settings);

	add_member(found ? *found : add_group(survey, &key), node);
}

void survey_fail(struct survey *survey, const struct identity *node, const char *cause)
{
	add_member(&survey->failed, node)->cause = xstrdup(cause);
}

void survey_pass_over(struct survey *survey, const struct identity *node, const char *cause)
{
	add_member(&survey->passed_over, node)->cause = xstrdup(cause);
}

const struct port_id *survey_origin(const struct survey *survey)
{
	return &survey->origin;
}

bool survey_complete(const struct survey *survey)
{
	return !survey->failed.count;
}

bool survey_is_empty(const struct survey *survey)
{
	return !survey->count;
}

static int by_identity(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return ORDER(a->node.guid, b->node.guid) ?: ORDER(a->node.port, b->node.port);
}

static void sort_members(struct group *group)
{
	if (group->count)
		qsort(group->members, group->count, sizeof(*group->members), by_identity);
}

/* Of two groups of one size, that with more bits set is likelier to be what was meant. */
static int by_kind_largest_first(const void *left, const void *right)
{
	const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;

	return strcmp(a->kind->name, b->kind->name) ?: ORDER(b->count, a->count) ?:
	       by_settings(b, a);
}

static int outliers_first(const void *left, const void *right)
{
	const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;

	return ORDER(!a->usual, !b->usual) ?: ORDER(a->count, b->count) ?: by_settings(a, b);
}

static void sort_groups(struct survey *survey)
{
	const struct group *usual = NULL;

	if (!survey->count)
		return;
	qsort(survey->groups, survey->count, sizeof(struct group *), by_kind_largest_first);
	for (size_t i = 0; i < survey->count; i++) {
		struct group *group = survey->groups[i];

		if (!usual || strcmp(usual->kind->name, group->kind->name) != 0)
			usual = group;
		group->usual = usual == group ? NULL : usual;
		sort_members(group);
	}
	qsort(survey->groups, survey->count, sizeof(struct group *), outliers_first);
}

const void *survey_majority(struct survey *survey, const struct survey_kind *kind, size_t *others)
{
	const void *settings = NULL;

	sort_groups(survey);
	*others = 0;
	for (size_t i = 0; i < survey->count; i++) {
		const struct group *group = survey->groups[i];

		if (group->kind == kind && group->usual)
			*others += group->count;
		else if (group->kind == kind)
			settings = group->settings;
	}
	return settings;
}

void survey_print_origin(const struct port_id *origin)
{
	open_object("local_port", "local port: ");
	print_string("ca", "%s", origin->ca);
	print_uint("port", " port %s", origin->number);
	print_hex("guid", " (%s)\n", origin->guid, 16);
	print_close();
}

void survey_print_node(const struct identity *node)
{
	print_string("name", "\"%s\"", node->name);
	print_hex("guid", " (%s", node->guid, 16);
	print_uint("port", node->port ? " port %s" : NO_TEXT, node->port);
	print_uint("lid", ", lid %s)", node->lid);
}

static void print_members(const char *key, const char *lead, const struct group *group,
			  size_t limit)
{
	open_array(key, NO_TEXT);
	for (size_t i = 0; i < group->count && (i < limit || print_is_json()); i++) {
		const struct member *member = &group->members[i];

		open_object(NULL, lead);
		survey_print_node(&member->node);
		if (member->cause) {
			print_string("cause", ": %s", member->cause);
		}
		print_newline();
		print_close();
	}
	if (group->count > limit)
		print_line("  and %zu more", group->count - limit);
	print_close();
}

static struct json_object *settings_as_json(const struct group *group)
{
	char *text = print_to_string(group->kind->print, group->settings, group->size);
	struct json_object *settings = json_tokener_parse(text);

	free(text);
	return settings;
}

static void print_difference(const char *field, const char *usual, const char *own, void *context)
{
	size_t *count = context;

	if (++*count <= MAX_DIFFERENCES)
		print_line("  differs in %s: %s, where most have %s", field, own, usual);
}

static void print_differences(const struct group *group)
{
	struct json_object *usual = settings_as_json(group->usual), *own = settings_as_json(group);
	size_t count = 0;

	compare_json(usual, own, print_difference, &count);
	if (count > MAX_DIFFERENCES)
		print_line("  and in %zu more", count - MAX_DIFFERENCES);
	json_object_put(usual);
	json_object_put(own);
}

static void print_group(const struct group *group)
{
	open_object(NULL, NO_TEXT);
	print_bool("outlier", group->usual ? "outlier: " : NO_TEXT, group->usual);
	print_string("kind", "%s settings", group->kind->name);
	print_uint("count", group->count == 1 ? " of %s node\n" : " of %s nodes\n", group->count);
	print_members("nodes", "  ", group, group->usual ? group->count : MAX_NAMED);
	if (group->usual && !print_is_json())
		print_differences(group);
	open_object("settings", NULL);
	group->kind->print(group->settings, group->size);
	print_close();
	print_newline();
	print_close();
}

void survey_print_failed(struct survey *survey)
{
	sort_members(&survey->failed);
	print_members("failed", "failed: ", &survey->failed, survey->failed.count);
}

void survey_print_passed_over(struct survey *survey)
{
	sort_members(&survey->passed_over);
	print_members("passed_over", "passed over: ", &survey->passed_over, MAX_NAMED);
}

void survey_print(struct survey *survey)
{
	sort_groups(survey);
	survey_print_origin(&survey->origin);
	print_bool("complete", NO_TEXT, survey_complete(survey));
	open_array("groups", NO_TEXT);
	for (size_t i = 0; i < survey->count; i++)
		print_group(survey->groups[i]);
	print_close();
	survey_print_passed_over(survey);
	survey_print_failed(survey);
}
