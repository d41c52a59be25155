// SPDX-License-Identifier: GPL-2.0

#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/output.h"
#include "core/print.h"
#include "core/snapshot.h"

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

	open_object(NULL);
	print_string("format", FORMAT);
	print_uint("version", VERSION);
	print_string("fabric", contents->fabric);
	print_time("time");
	survey_print(contents->survey);
	print_close();
	print_to(old);
}

static void print_outcome(const char *path, struct survey *survey, bool written)
{
	bool complete = survey_complete(survey);

	open_object(NULL);
	survey_print_origin(survey_origin(survey));
	survey_print_failed(survey);
	print_as(written ? "wrote " : "no node could be read, so nothing replaces ");
	print_bool("written", written);
	print_as("%s");
	print_string("file", path);
	print_as(complete || !written ? "\n" : ", without the settings of the nodes that failed\n");
	print_bool("complete", complete);
	print_close();
}

int snapshot_write(const char *path, const char *fabric, struct survey *survey)
{
	bool write = !survey_is_empty(survey) || !output_replaces(path);
	bool to_stdout = output_is_stdout(path);
	struct print_target old;

	if (write && output_write(path, OUTPUT_USUAL, fill, &(struct contents){ fabric, survey }))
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
	struct snapshot *snapshot;
	const char *bad_key;	/* the first that was missing or had the wrong type */
};

static struct json_object *member(struct reader *reader, struct json_object *object,
				  const char *key, enum json_type type)
{
	struct json_object *value = json_object_object_get(object, key);

	if (json_object_is_type(value, type))
		return value;
	reader->bad_key = reader->bad_key ?: key;
	return NULL;
}

static const char *string_member(struct reader *reader, struct json_object *object, const char *key)
{
	return json_object_get_string(member(reader, object, key, json_type_string)) ?: "";
}

static size_t length_of(struct json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

static void read_nodes(struct reader *reader, struct json_object *nodes,
		       struct snapshot_entry entry)
{
	struct snapshot *snapshot = reader->snapshot;

	for (size_t i = 0; i < length_of(nodes); i++) {
		struct json_object *node = json_object_array_get_idx(nodes, i);

		if (!parse_u64(string_member(reader, node, "guid"), 16, &entry.node.guid))
			reader->bad_key = reader->bad_key ?: "guid";
		entry.node.port = json_object_get_int(member(reader, node, "port", json_type_int));
		entry.node.lid = json_object_get_int64(member(reader, node, "lid", json_type_int));
		entry.node.name = string_member(reader, node, "name");
		if (!entry.kind)
			entry.cause = string_member(reader, node, "cause");
		snapshot->entries = grow(snapshot->entries, snapshot->count, sizeof(entry));
		snapshot->entries[snapshot->count++] = entry;
	}
}

static void read_entries(struct reader *reader, struct json_object *json)
{
	struct json_object *groups = member(reader, json, "groups", json_type_array);

	for (size_t i = 0; i < length_of(groups); i++) {
		struct json_object *group = json_object_array_get_idx(groups, i);
		struct snapshot_entry entry = {};

		entry.kind = string_member(reader, group, "kind");
		entry.settings = member(reader, group, "settings", json_type_object);
		read_nodes(reader, member(reader, group, "nodes", json_type_array), entry);
	}
	read_nodes(reader, member(reader, json, "failed", json_type_array),
		   (struct snapshot_entry){});
}

int snapshot_order(const void *left, const void *right)
{
	const struct snapshot_entry *a = left, *b = right;

	if (a->node.guid != b->node.guid)
		return a->node.guid < b->node.guid ? -1 : 1;
	if (a->node.port != b->node.port)
		return a->node.port < b->node.port ? -1 : 1;
	return a->kind && b->kind ? strcmp(a->kind, b->kind) : !b->kind - !a->kind;
}

static int parse_json(struct snapshot *snapshot, const char *path, const char *text)
{
	struct json_tokener *tokener = json_tokener_new();
	enum json_tokener_error error;

	if (!tokener)
		return fail(STATUS_USAGE, "out of memory");
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	snapshot->json = json_tokener_parse_ex(tokener, text, strlen(text) + 1);
	error = json_tokener_get_error(tokener);
	if (error)
		complain("%s is not JSON in UTF-8: %s at byte %zu", path,
			 json_tokener_error_desc(error), json_tokener_get_parse_end(tokener));
	json_tokener_free(tokener);
	return error ? STATUS_USAGE : STATUS_OK;
}

int snapshot_parse(struct snapshot *snapshot, const char *path, char *text)
{
	struct reader reader = { snapshot };
	struct json_object *version;

	*snapshot = (struct snapshot){ .entries = xcalloc(1, sizeof(*snapshot->entries)) };
	if (parse_json(snapshot, path, skip_bom(text)))
		return STATUS_USAGE;
	if (strcmp(string_member(&reader, snapshot->json, "format"), FORMAT) != 0)
		return fail(STATUS_USAGE, "%s is not a snapshot of fabctl's", path);
	version = member(&reader, snapshot->json, "version", json_type_int);
	if (version && json_object_get_int64(version) != VERSION)
		return fail(STATUS_USAGE, "%s has format version %s; this fabctl reads version %d",
			    path, json_object_get_string(version), VERSION);

	snapshot->fabric = string_member(&reader, snapshot->json, "fabric");
	read_entries(&reader, snapshot->json);
	if (reader.bad_key)
		return fail(STATUS_USAGE, "%s is damaged: a \"%s\" is missing or malformed",
			    path, reader.bad_key);
	qsort(snapshot->entries, snapshot->count, sizeof(*snapshot->entries), snapshot_order);
	return STATUS_OK;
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
	json_object_put(snapshot->json);
	free(snapshot->entries);
}
