// SPDX-License-Identifier: GPL-2.0
/* Loading a snapshot into a survey. */

#include "survey/snapshot.h"

#define MAX_KIND	64	/* bytes; a diff repeats the kind in each line */

/* The members of an object may come in any order. */
struct reader {
	struct survey_loader loader;
	struct snapshot *snapshot;
	bool has_groups, has_failed;

	/* The group that is being read */
	char *kind;
	struct value settings;		/* an object, or null if it is invalid */
	struct survey_members members;
	bool has_nodes;

	struct survey_members *nodes;	/* the list that is being read */
};

static void read_node(const char *unused, void *context)
{
	struct reader *reader = context;
	struct survey_entry node = { reader->nodes == &reader->members ? NULL : "cause" };

	if (survey_load_entry(&reader->loader, &node, 2 * sizeof(struct survey_member)))
		survey_add_member(reader->nodes, &node.id, node.text);
	survey_entry_free(&node);
}

static void read_link(const char *unused, void *context)
{
	struct survey_entry peer = {}, link = { "rate", "mbps", &peer };
	struct reader *reader = context;

	if (survey_load_entry(&reader->loader, &link, sizeof(struct survey_link)))
		survey_add_link(&reader->snapshot->survey, (struct survey_link){
			{ link.id, peer.id }, link.number, link.text
		});
	survey_entry_free(&link);
}

static bool read_nodes(struct reader *reader, struct survey_members *nodes)
{
	reader->nodes = nodes;
	return json_read_array(reader->loader.json, read_node, reader);
}

static void drop_settings(struct reader *reader)
{
	value_free(&reader->settings);
	reader->settings = value_new(VALUE_NULL);
}

static void read_group_member(const char *key, void *context)
{
	struct reader *reader = context;

	if (!strcmp(key, "kind")) {
		survey_load_string(&reader->loader, &reader->kind);
	} else if (!strcmp(key, "settings")) {
		drop_settings(reader);
		if (!json_read_tree(reader->loader.json, &reader->settings))
			drop_settings(reader);
	} else if (!strcmp(key, "nodes")) {
		reader->has_nodes = read_nodes(reader, &reader->members);
	} else {
		json_skip(reader->loader.json);
	}
}

static void add_group(struct reader *reader)
{
	struct survey_group *group;

	group = survey_group(&reader->snapshot->survey, reader->kind, reader->settings);
	reader->settings = value_new(VALUE_NULL);
	for_each(member, &reader->members)
		survey_add_member(&group->members, &member->id, NULL);
}

static void read_group(const char *unused, void *context)
{
	struct reader *reader = context;

	reader->kind = NULL;
	reader->has_nodes = false;
	json_read_object(reader->loader.json, read_group_member, reader);
	if (survey_require(&reader->loader, reader->kind && strlen(reader->kind) <= MAX_KIND,
			   "kind") &&
	    survey_require(&reader->loader, value_is_object(&reader->settings), "settings") &&
	    survey_require(&reader->loader, reader->has_nodes, "nodes") &&
	    json_reserve(reader->loader.json, 2 * sizeof(struct survey_group)))
		add_group(reader);
	free(reader->kind);
	drop_settings(reader);
	survey_free_members(&reader->members);
}

/* "passed_over" and "links" are optional. */
static void read_member(const char *key, void *context)
{
	struct reader *reader = context;
	struct survey_loader *loader = &reader->loader;
	struct survey *survey = &reader->snapshot->survey;

	if (!strcmp(key, "fabric"))
		survey_load_string(loader, &reader->snapshot->fabric);
	else if (!strcmp(key, "groups"))
		reader->has_groups = json_read_array(loader->json, read_group, reader);
	else if (!strcmp(key, "failed"))
		reader->has_failed = read_nodes(reader, &survey->failed);
	else if (!strcmp(key, "passed_over"))
		survey_require(loader, read_nodes(reader, &survey->passed_over), "passed_over");
	else if (!strcmp(key, "links"))
		survey->has_links = survey_require(loader,
						   json_read_array(loader->json, read_link, reader),
						   "links");
	else
		json_skip(loader->json);
}

static char *load(struct json_reader *json, u64 version, void *snapshot)
{
	struct reader reader = { { json }, snapshot };

	json_read_object(json, read_member, &reader);
	survey_require(&reader.loader, reader.snapshot->fabric, "fabric");
	survey_require(&reader.loader, reader.has_groups, "groups");
	survey_require(&reader.loader, reader.has_failed, "failed");
	survey_sort(&reader.snapshot->survey);
	return survey_loader_error(&reader.loader);
}

void snapshot_free(void *data)
{
	struct snapshot *snapshot = data;

	survey_free(&snapshot->survey);
	free(snapshot->fabric);
}

const struct document_format snapshot_format = {
	"fabctl-snapshot", 1, SURVEY_FILE_LIMIT, "a snapshot",
	"'fabctl ib snapshot' or 'fabctl opa snapshot'",
	sizeof(struct snapshot), load, snapshot_free,
};
