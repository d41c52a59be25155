// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/complain.h"
#include "lib/file.h"
#include "lib/json.h"
#include "lib/output.h"
#include "lib/print.h"
#include "survey/snapshot.h"

#define FORMAT		"fabctl-snapshot"
#define VERSION		1
#define MAX_FILE_SIZE	((size_t)256 << 20)

struct contents {
	const char *fabric;
	struct survey *survey;
};

static void fill(FILE *stream, void *context)
{
	struct print_target old = print_to((struct print_target){ stream, true });
	const struct contents *contents = context;

	open_object(NULL, NULL);
	print_string("format", NULL, FORMAT);
	print_uint("version", NULL, VERSION);
	print_string("fabric", NULL, contents->fabric);
	print_time("time", NULL);
	survey_print(contents->survey);
	print_close();
	print_to(old);
}

static void print_outcome(const char *path, struct survey *survey, bool written)
{
	bool complete = survey_complete(survey);

	open_object(NULL, NULL);
	survey_print_origin(survey_origin(survey));
	survey_print_failed(survey);
	print_bool("written", written ? "wrote " : "no node could be read, so nothing replaces ", written);
	print_string("file", "%s", path);
	print_bool("complete", complete || !written ? "\n" : ", without the settings of the nodes that failed\n", complete);
	print_close();
}

int snapshot_write(const char *path, const char *fabric, struct survey *survey)
{
	bool write = !survey_is_empty(survey) || !output_replaces(path);
	bool to_stdout = output_is_stdout(path);
	struct print_target old;

	if (write && output_write(path, OUTPUT_UMASK, fill, &(struct contents){ fabric, survey }))
		return STATUS_USAGE;
	if (to_stdout) {
		old = print_to((struct print_target){ stderr });
		survey_print_failed(survey);
		print_to(old);
	} else {
		print_outcome(path, survey, write);
	}
	return write && survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

struct reader {
	struct json_reader json;
	struct snapshot *snapshot;
	char *format;
	struct json_object *version;
	struct snapshot_entry like;	/* what the nodes that are being read have in common */
	bool has_groups, has_failed, has_nodes;
	const char *bad_key;		/* the first that was missing or malformed */
};

static bool require(struct reader *reader, bool good, const char *key)
{
	if (!good && !reader->bad_key)
		reader->bad_key = key;
	return good;
}

static const char *as_string(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static const char *string_member(struct reader *reader, struct json_object *node, const char *key)
{
	const char *string = as_string(json_object_object_get(node, key));

	return require(reader, string, key) ? string : "";
}

static u32 number_member(struct reader *reader, struct json_object *node, const char *key, u32 max)
{
	struct json_object *value = json_object_object_get(node, key);
	u64 number = json_object_get_int64(value);

	require(reader, json_object_is_type(value, json_type_int) && number <= max, key);
	return number;
}

static void read_node(const char *unused, void *context)
{
	struct reader *reader = context;
	struct snapshot *snapshot = reader->snapshot;
	struct json_object *node = json_read_value(&reader->json);
	struct snapshot_entry entry = reader->like;

	require(reader, parse_u64(string_member(reader, node, "guid"), 16, &entry.node.guid), "guid");
	entry.node.port = number_member(reader, node, "port", UINT8_MAX);
	entry.node.lid = number_member(reader, node, "lid", UINT32_MAX);
	entry.node.name = xstrdup(string_member(reader, node, "name"));
	if (!entry.group)
		entry.cause = xstrdup(string_member(reader, node, "cause"));
	snapshot->entries = grow(snapshot->entries, snapshot->count, sizeof(entry));
	snapshot->entries[snapshot->count++] = entry;
	json_object_put(node);
}

/* In the two that follow, a value of another type leaves NULL. The last of a key counts. */
static void read_string(struct reader *reader, char **string)
{
	struct json_object *value = json_read_value(&reader->json);

	free(*string);
	*string = as_string(value) ? xstrdup(as_string(value)) : NULL;
	json_object_put(value);
}

static void read_typed(struct reader *reader, enum json_type type, struct json_object **value)
{
	json_object_put(*value);
	*value = json_read_value(&reader->json);
	if (json_object_is_type(*value, type))
		return;
	json_object_put(*value);
	*value = NULL;
}

static bool read_nodes(struct reader *reader, struct snapshot_entry like)
{
	reader->like = like;
	return json_read_array(&reader->json, read_node, reader);
}

static void read_group_member(const char *key, void *context)
{
	struct reader *reader = context;
	struct snapshot_group *group = reader->snapshot->groups;

	if (!strcmp(key, "kind"))
		read_string(reader, &group->kind);
	else if (!strcmp(key, "settings"))
		read_typed(reader, json_type_object, &group->settings);
	else if (!strcmp(key, "nodes"))
		reader->has_nodes = read_nodes(reader, (struct snapshot_entry){ .group = group });
	else
		json_object_put(json_read_value(&reader->json));
}

static void read_group(const char *unused, void *context)
{
	struct snapshot_group *group = xcalloc(1, sizeof(*group));
	struct reader *reader = context;

	group->next = reader->snapshot->groups;
	reader->snapshot->groups = group;
	reader->has_nodes = false;
	json_read_object(&reader->json, read_group_member, reader);
	require(reader, group->kind, "kind");
	require(reader, group->settings, "settings");
	require(reader, reader->has_nodes, "nodes");
}

/* The first releases wrote no "passed_over". */
static void read_member(const char *key, void *context)
{
	struct reader *reader = context;

	if (!strcmp(key, "format"))
		read_string(reader, &reader->format);
	else if (!strcmp(key, "version"))
		read_typed(reader, json_type_int, &reader->version);
	else if (!strcmp(key, "fabric"))
		read_string(reader, &reader->snapshot->fabric);
	else if (!strcmp(key, "groups"))
		reader->has_groups = json_read_array(&reader->json, read_group, reader);
	else if (!strcmp(key, "failed"))
		reader->has_failed = read_nodes(reader, (struct snapshot_entry){});
	else if (!strcmp(key, "passed_over"))
		require(reader, read_nodes(reader, (struct snapshot_entry){ .passed_over = true }),
			"passed_over");
	else
		json_object_put(json_read_value(&reader->json));
}

int snapshot_order(const void *left, const void *right)
{
	const struct snapshot_entry *a = left, *b = right;

	return ORDER(a->node.guid, b->node.guid) ?: ORDER(a->node.port, b->node.port) ?:
	       a->group && b->group ? strcmp(a->group->kind, b->group->kind) : !b->group - !a->group;
}

static int check_read(struct reader *reader, const char *path)
{
	const struct json_reader *json = &reader->json;

	if (json->error)
		return fail(STATUS_USAGE, "%s is not JSON in UTF-8: %s at byte %zu", path,
			    json->error, json->at - json->start);
	if (!reader->format || strcmp(reader->format, FORMAT) != 0)
		return fail(STATUS_USAGE, "%s is not a snapshot of fabctl's", path);
	if (reader->version && json_object_get_int64(reader->version) != VERSION)
		return fail(STATUS_USAGE, "%s has format version %s; this fabctl reads version %d",
			    path, json_object_get_string(reader->version), VERSION);

	require(reader, reader->version, "version");
	require(reader, reader->snapshot->fabric, "fabric");
	require(reader, reader->has_groups, "groups");
	require(reader, reader->has_failed, "failed");
	if (reader->bad_key)
		return fail(STATUS_USAGE, "%s is damaged: a \"%s\" is missing or malformed",
			    path, reader->bad_key);
	return STATUS_OK;
}

int snapshot_parse(struct snapshot *snapshot, const char *path, char *text)
{
	struct reader reader = { .snapshot = snapshot };
	int status;

	*snapshot = (struct snapshot){ .entries = xcalloc(1, sizeof(*snapshot->entries)) };
	json_reader_open(&reader.json, skip_bom(text));
	json_read_object(&reader.json, read_member, &reader);
	json_reader_close(&reader.json);
	status = check_read(&reader, path);
	if (!status)
		qsort(snapshot->entries, snapshot->count, sizeof(*snapshot->entries), snapshot_order);
	free(reader.format);
	json_object_put(reader.version);
	return status;
}

int snapshot_read(struct snapshot *snapshot, const char *path)
{
	size_t size;
	char *text = file_read(path, MAX_FILE_SIZE, &size);
	int status = STATUS_USAGE;

	*snapshot = (struct snapshot){};
	if (text && strlen(text) < size)
		complain("%s has NUL bytes, as UTF-16 does; a snapshot is JSON in UTF-8", path);
	else if (text)
		status = snapshot_parse(snapshot, path, text);
	free(text);
	return status;
}

void snapshot_free(struct snapshot *snapshot)
{
	struct snapshot_group *group;

	while ((group = snapshot->groups)) {
		snapshot->groups = group->next;
		free(group->kind);
		json_object_put(group->settings);
		free(group);
	}
	for (size_t i = 0; i < snapshot->count; i++) {
		free((char *)snapshot->entries[i].node.name);
		free(snapshot->entries[i].cause);
	}
	free(snapshot->entries);
	free(snapshot->fabric);
}
