// SPDX-License-Identifier: GPL-2.0
/* What the readers of saved files share: the file, its format and version, and its errors. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "survey/document.h"

#define MAX_FILE_SIZE	((size_t)256 << 20)

bool document_require(struct document *document, bool good, const char *key)
{
	if (!good && !document->bad_key)
		document->bad_key = key;
	return good;
}

static const char *as_string(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

const char *document_string(struct document *document, struct json_object *object, const char *key)
{
	const char *string = as_string(json_object_object_get(object, key));

	return document_require(document, string, key) ? string : "";
}

u32 document_number(struct document *document, struct json_object *object, const char *key, u32 max)
{
	struct json_object *value = json_object_object_get(object, key);
	u64 number = json_object_get_int64(value);

	document_require(document, json_object_is_type(value, json_type_int) && number <= max, key);
	return number;
}

struct identity document_identity(struct document *document, struct json_object *object)
{
	const char *guid = document_string(document, object, "guid");
	struct identity id = {};

	document_require(document, parse_u64(guid, 16, &id.guid), "guid");
	id.port = document_number(document, object, "port", UINT8_MAX);
	id.lid = document_number(document, object, "lid", UINT32_MAX);
	id.name = document_string(document, object, "name");
	return id;
}

void document_read_string(struct document *document, char **string)
{
	struct json_object *value = json_read_value(&document->json);

	free(*string);
	*string = as_string(value) ? xstrdup(as_string(value)) : NULL;
	json_object_put(value);
}

void document_read_typed(struct document *document, enum json_type type, struct json_object **value)
{
	json_object_put(*value);
	*value = json_read_value(&document->json);
	if (json_object_is_type(*value, type))
		return;
	json_object_put(*value);
	*value = NULL;
}

static void read_member(const char *key, void *context)
{
	struct document *document = context;

	if (!strcmp(key, "format"))
		document_read_string(document, &document->format);
	else if (!strcmp(key, "version"))
		document_read_typed(document, json_type_int, &document->version);
	else
		document->type->read_member(key, document);
}

static int check_read(struct document *document, const char *path, char **why)
{
	const struct document_type *type = document->type;
	const struct json_reader *json = &document->json;

	if (json->error)
		return fail_why(why, STATUS_USAGE, "%s is not JSON in UTF-8: %s at byte %zu", path,
				json->error, json->at - json->start);
	if (!same_string(document->format, type->format))
		return fail_why(why, STATUS_USAGE, "%s is not %s", path, type->words);
	if (document->version && json_object_get_int64(document->version) != type->version)
		return fail_why(why, STATUS_USAGE,
				"%s has format version %s; this fabctl reads version %d", path,
				json_object_get_string(document->version), type->version);

	document_require(document, document->version, "version");
	type->check_members(document);
	if (document->bad_key)
		return fail_why(why, STATUS_USAGE,
				"%s is damaged: a \"%s\" is missing or malformed", path,
				document->bad_key);
	return STATUS_OK;
}

int document_read(struct document *document, const struct document_type *type, const char *path,
		  char **why)
{
	size_t size;
	char *text = file_read(path, MAX_FILE_SIZE, &size, why);
	int status = STATUS_USAGE;

	document->type = type;
	if (text && strlen(text) < size) {
		*why = xasprintf("%s has NUL bytes, as UTF-16 does; %s is JSON in UTF-8", path,
				 type->words);
	} else if (text) {
		json_reader_open(&document->json, skip_bom(text));
		json_read_object(&document->json, read_member, document);
		json_reader_close(&document->json);
		status = check_read(document, path, why);
	}
	json_object_put(document->version);
	free(text);
	return status;
}
