// SPDX-License-Identifier: GPL-2.0
/* Writing a survey to a file, and reading it back. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/print.h"
#include "survey/document.h"
#include "survey/links.h"
#include "survey/print.h"
#include "survey/snapshot.h"

#define FORMAT		"fabctl-snapshot"
#define VERSION		1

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

void snapshot_write(FILE *stream, const char *fabric, const struct survey *survey)
{
	struct print_target old = print_to((struct print_target){ stream, true });

	open_object(NULL, NULL);
	print_string("format", NULL, FORMAT);
	print_uint("version", NULL, VERSION);
	print_string("fabric", NULL, fabric);
	print_time("time", NULL);
	survey_print(survey);
	if (survey->has_links)
		write_links(survey);
	print_close();
	print_to(old);
}

/* The members of an object may come in any order. */
struct reader {
	struct document document;
	struct snapshot *snapshot;
	bool has_groups, has_failed;

	/* The group that is being read */
	char *kind;
	struct json_object *settings;
	struct survey_members members;
	bool has_nodes;

	struct survey_members *nodes;	/* the list that is being read */
};

static bool require(struct reader *reader, bool good, const char *key)
{
	return document_require(&reader->document, good, key);
}

static void skip_value(struct reader *reader)
{
	json_object_put(json_read_value(&reader->document.json));
}

static void read_node(const char *unused, void *context)
{
	struct reader *reader = context;
	struct document *document = &reader->document;
	struct json_object *node = json_read_value(&document->json);
	struct identity id = document_identity(document, node);
	bool unread = reader->nodes != &reader->members;

	survey_add_member(reader->nodes, &id,
			  unread ? document_string(document, node, "cause") : NULL);
	json_object_put(node);
}

static void read_link(const char *unused, void *context)
{
	struct reader *reader = context;
	struct document *document = &reader->document;
	struct json_object *json = json_read_value(&document->json);
	struct survey_link link;

	link.ends[0] = document_identity(document, json);
	link.ends[1] = document_identity(document, json_object_object_get(json, "peer"));
	link.mbps = document_number(document, json, "mbps", UINT32_MAX);
	link.rate = document_string(document, json, "rate");
	survey_add_link(&reader->snapshot->survey, link);
	json_object_put(json);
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

static void read_group_member(const char *key, void *context)
{
	struct reader *reader = context;

	if (!strcmp(key, "kind"))
		document_read_string(&reader->document, &reader->kind);
	else if (!strcmp(key, "settings"))
		document_read_typed(&reader->document, json_type_object, &reader->settings);
	else if (!strcmp(key, "nodes"))
		reader->has_nodes = read_nodes(reader, &reader->members);
	else
		skip_value(reader);
}

static void add_group(struct reader *reader)
{
	struct survey_group *group;
	struct value settings;

	require(reader, json_to_value(reader->settings, &settings), "settings");
	group = survey_group(&reader->snapshot->survey, reader->kind, settings);
	for (size_t i = 0; i < reader->members.count; i++)
		survey_add_member(&group->members, &reader->members.items[i].id, NULL);
}

static void read_group(const char *unused, void *context)
{
	struct reader *reader = context;

	reader->kind = NULL;
	reader->settings = NULL;
	reader->has_nodes = false;
	json_read_object(&reader->document.json, read_group_member, reader);
	if (require(reader, reader->kind, "kind") &&
	    require(reader, reader->settings, "settings") &&
	    require(reader, reader->has_nodes, "nodes"))
		add_group(reader);
	free(reader->kind);
	json_object_put(reader->settings);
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
		skip_value(reader);
}

static void check_members(void *context)
{
	struct reader *reader = context;

	require(reader, reader->snapshot->fabric, "fabric");
	require(reader, reader->has_groups, "groups");
	require(reader, reader->has_failed, "failed");
}

int snapshot_read(struct snapshot *snapshot, const char *path, char **why)
{
	static const struct document_type type = {
		FORMAT, VERSION, "a snapshot of fabctl's", read_member, check_members
	};
	struct reader reader = { .snapshot = snapshot };
	int status;

	*snapshot = (struct snapshot){};
	status = document_read(&reader.document, &type, path, why);
	free(reader.document.format);
	survey_sort(&snapshot->survey);
	return status;
}

void snapshot_free(struct snapshot *snapshot)
{
	survey_free(&snapshot->survey);
	free(snapshot->fabric);
}
