// SPDX-License-Identifier: GPL-2.0
/* Writing a survey to a file, and reading it back. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/json.h"
#include "lib/print.h"
#include "survey/print.h"
#include "survey/snapshot.h"

#define FORMAT		"fabctl-snapshot"
#define VERSION		1
#define MAX_FILE_SIZE	((size_t)256 << 20)

void snapshot_write(FILE *stream, const char *fabric, const struct survey *survey)
{
	struct print_target old = print_to((struct print_target){ stream, true });

	open_object(NULL, NULL);
	print_string("format", NULL, FORMAT);
	print_uint("version", NULL, VERSION);
	print_string("fabric", NULL, fabric);
	print_time("time", NULL);
	survey_print(survey);
	print_close();
	print_to(old);
}

/* The members of an object may come in any order. */
struct reader {
	struct json_reader json;
	struct snapshot *snapshot;
	char *format;
	struct json_object *version;
	bool has_groups, has_failed;
	const char *bad_key;		/* the first that was missing or malformed */

	/* The group that is being read */
	char *kind;
	struct json_object *settings;
	struct survey_members members;
	bool has_nodes;

	struct survey_members *nodes;	/* the list that is being read */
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
	struct json_object *node = json_read_value(&reader->json);
	bool unread = reader->nodes != &reader->members;
	struct identity id = {};

	require(reader, parse_u64(string_member(reader, node, "guid"), 16, &id.guid), "guid");
	id.port = number_member(reader, node, "port", UINT8_MAX);
	id.lid = number_member(reader, node, "lid", UINT32_MAX);
	id.name = string_member(reader, node, "name");
	survey_add_member(reader->nodes, &id, unread ? string_member(reader, node, "cause") : NULL);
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

static bool read_nodes(struct reader *reader, struct survey_members *nodes)
{
	reader->nodes = nodes;
	return json_read_array(&reader->json, read_node, reader);
}

static void read_group_member(const char *key, void *context)
{
	struct reader *reader = context;

	if (!strcmp(key, "kind"))
		read_string(reader, &reader->kind);
	else if (!strcmp(key, "settings"))
		read_typed(reader, json_type_object, &reader->settings);
	else if (!strcmp(key, "nodes"))
		reader->has_nodes = read_nodes(reader, &reader->members);
	else
		json_object_put(json_read_value(&reader->json));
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
	json_read_object(&reader->json, read_group_member, reader);
	if (require(reader, reader->kind, "kind") &&
	    require(reader, reader->settings, "settings") &&
	    require(reader, reader->has_nodes, "nodes"))
		add_group(reader);
	free(reader->kind);
	json_object_put(reader->settings);
	survey_free_members(&reader->members);
}

/* A snapshot need not have "passed_over". */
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
		reader->has_failed = read_nodes(reader, &reader->snapshot->survey.failed);
	else if (!strcmp(key, "passed_over"))
		require(reader, read_nodes(reader, &reader->snapshot->survey.passed_over), key);
	else
		json_object_put(json_read_value(&reader->json));
}

static int check_read(struct reader *reader, const char *path, char **why)
{
	const struct json_reader *json = &reader->json;

	if (json->error)
		return fail_why(why, STATUS_USAGE, "%s is not JSON in UTF-8: %s at byte %zu", path,
			    json->error, json->at - json->start);
	if (!reader->format || strcmp(reader->format, FORMAT) != 0)
		return fail_why(why, STATUS_USAGE, "%s is not a snapshot of fabctl's", path);
	if (reader->version && json_object_get_int64(reader->version) != VERSION)
		return fail_why(why, STATUS_USAGE,
				"%s has format version %s; this fabctl reads version %d", path,
				json_object_get_string(reader->version), VERSION);

	require(reader, reader->version, "version");
	require(reader, reader->snapshot->fabric, "fabric");
	require(reader, reader->has_groups, "groups");
	require(reader, reader->has_failed, "failed");
	if (reader->bad_key)
		return fail_why(why, STATUS_USAGE,
				"%s is damaged: a \"%s\" is missing or malformed", path,
				reader->bad_key);
	return STATUS_OK;
}

static int parse(struct snapshot *snapshot, const char *path, char *text, char **why)
{
	struct reader reader = { .snapshot = snapshot };
	int status;

	json_reader_open(&reader.json, skip_bom(text));
	json_read_object(&reader.json, read_member, &reader);
	json_reader_close(&reader.json);
	status = check_read(&reader, path, why);
	free(reader.format);
	json_object_put(reader.version);
	return status;
}

int snapshot_read(struct snapshot *snapshot, const char *path, char **why)
{
	size_t size;
	char *text = file_read(path, MAX_FILE_SIZE, &size, why);
	int status = STATUS_USAGE;

	*snapshot = (struct snapshot){};
	if (text && strlen(text) < size)
		*why = xasprintf("%s has NUL bytes, as UTF-16 does; a snapshot is JSON in UTF-8",
				 path);
	else if (text)
		status = parse(snapshot, path, text, why);
	free(text);
	survey_sort(&snapshot->survey);
	return status;
}

void snapshot_free(struct snapshot *snapshot)
{
	survey_free(&snapshot->survey);
	free(snapshot->fabric);
}
