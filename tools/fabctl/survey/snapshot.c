// SPDX-License-Identifier: GPL-2.0
/* Writing a survey to a file, and reading it back. */

#include <stdlib.h>
#include <string.h>

#include "lib/print.h"
#include "survey/document.h"
#include "survey/links.h"
#include "survey/print.h"
#include "survey/snapshot.h"

#define FORMAT		"fabctl-snapshot"
#define VERSION		1
#define MAX_KIND	64	/* bytes, which a comparison repeats in each line */

static void write_links(const struct survey *survey)
{
	open_array("links", NULL);
	for_each(link, &survey->links) {
		open_object(NULL, NULL);
		link_print(&link->ends[0], &link->ends[1], NO_TEXT);
		print_string("rate", NULL, link->rate);
		print_uint("mbps", NULL, link->mbps);
		print_close();
	}
	print_close();
}

void snapshot_print(const char *fabric, const struct survey *survey)
{
	open_object(NULL, NULL);
	print_string("format", NULL, FORMAT);
	print_uint("version", NULL, VERSION);
	print_string("fabric", NULL, fabric);
	print_time("time", NULL);
	survey_print(survey);
	if (survey->has_links)
		write_links(survey);
	print_close();
}

/* The members of an object may come in any order. */
struct reader {
	struct document document;
	struct snapshot *snapshot;
	bool has_groups, has_failed;

	/* The group that is being read */
	char *kind;
	struct value settings;		/* an object, if it is good */
	struct survey_members members;
	bool has_nodes;

	struct survey_members *nodes;	/* the list that is being read */
};

static bool require(struct reader *reader, bool good, const char *key)
{
	return document_require(&reader->document, good, key);
}

static void read_node(const char *unused, void *context)
{
	struct reader *reader = context;
	struct document_entry node = { reader->nodes == &reader->members ? NULL : "cause" };

	if (document_read_entry(&reader->document, &node, 2 * sizeof(struct survey_member)))
		survey_add_member(reader->nodes, &node.id, node.text);
	document_entry_free(&node);
}

static void read_link(const char *unused, void *context)
{
	struct document_entry peer = {}, link = { "rate", "mbps", &peer };
	struct reader *reader = context;

	if (document_read_entry(&reader->document, &link, sizeof(struct survey_link)))
		survey_add_link(&reader->snapshot->survey, (struct survey_link){
			{ link.id, peer.id }, link.number, link.text
		});
	document_entry_free(&link);
}

static void read_links(struct reader *reader)
{
	reader->snapshot->survey.has_links = true;
	require(reader, json_read_array(&reader->document.json, read_link, reader), "links");
}

static bool read_nodes(struct reader *reader, struct survey_members *nodes)
{
	reader->nodes = nodes;
	return json_read_array(&reader->document.json, read_node, reader);
}

static void drop_settings(struct reader *reader)
{
	value_free(&reader->settings);
	reader->settings = value_new(VALUE_NULL);
}

static void read_settings(struct reader *reader)
{
	drop_settings(reader);
	if (!json_read_tree(&reader->document.json, &reader->settings))
		drop_settings(reader);
}

static void read_group_member(const char *key, void *context)
{
	struct reader *reader = context;

	if (!strcmp(key, "kind"))
		document_read_string(&reader->document, &reader->kind);
	else if (!strcmp(key, "settings"))
		read_settings(reader);
	else if (!strcmp(key, "nodes"))
		reader->has_nodes = read_nodes(reader, &reader->members);
	else
		json_skip(&reader->document.json);
}

static void add_group(struct reader *reader)
{
	struct survey_group *group;

	group = survey_group(&reader->snapshot->survey, reader->kind, reader->settings);
	reader->settings = value_new(VALUE_NULL);
	for (size_t i = 0; i < reader->members.count; i++)
		survey_add_member(&group->members, &reader->members.items[i].id, NULL);
}

static void read_group(const char *unused, void *context)
{
	struct reader *reader = context;

	reader->kind = NULL;
	reader->has_nodes = false;
	json_read_object(&reader->document.json, read_group_member, reader);
	if (require(reader, reader->kind && strlen(reader->kind) <= MAX_KIND, "kind") &&
	    require(reader, value_is_object(&reader->settings), "settings") &&
	    require(reader, reader->has_nodes, "nodes") &&
	    json_reserve(&reader->document.json, 2 * sizeof(struct survey_group)))
		add_group(reader);
	free(reader->kind);
	drop_settings(reader);
	survey_free_members(&reader->members);
}

/* A snapshot need not have "passed_over" or "links". */
static void read_member(const char *key, void *context)
{
	struct reader *reader = context;

	if (!strcmp(key, "fabric"))
		document_read_string(&reader->document, &reader->snapshot->fabric);
	else if (!strcmp(key, "groups"))
		reader->has_groups = json_read_array(&reader->document.json, read_group, reader);
	else if (!strcmp(key, "failed"))
		reader->has_failed = read_nodes(reader, &reader->snapshot->survey.failed);
	else if (!strcmp(key, "passed_over"))
		require(reader, read_nodes(reader, &reader->snapshot->survey.passed_over),
			"passed_over");
	else if (!strcmp(key, "links"))
		read_links(reader);
	else
		json_skip(&reader->document.json);
}

static void check_members(void *context)
{
	struct reader *reader = context;

	require(reader, reader->snapshot->fabric, "fabric");
	require(reader, reader->has_groups, "groups");
	require(reader, reader->has_failed, "failed");
}

static int load(struct snapshot *snapshot, const char *name, const char *text, char **why)
{
	static const struct document_type type = {
		FORMAT, VERSION, "a snapshot of fabctl's", read_member, check_members
	};
	struct reader reader = { .snapshot = snapshot };

	*snapshot = (struct snapshot){};
	return document_read(&reader.document, &type, name, text, why);
}

int snapshot_read(struct snapshot *snapshot, const char *path, char **why)
{
	int status = load(snapshot, path, NULL, why);

	if (!status)
		survey_sort(&snapshot->survey);
	return status;
}

char *snapshot_check(const char *text)
{
	struct snapshot snapshot;
	char *why = NULL;

	load(&snapshot, "it", text, &why);
	snapshot_free(&snapshot);
	return why;
}

void snapshot_free(struct snapshot *snapshot)
{
	survey_free(&snapshot->survey);
	free(snapshot->fabric);
}
