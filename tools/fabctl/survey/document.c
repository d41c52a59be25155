// SPDX-License-Identifier: GPL-2.0
/* What the readers of saved files share: the file, its format and version, and its errors. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "survey/document.h"

struct entry_reader {
	struct document *document;
	struct document_entry *entry;
	char *guid, *name;
	u64 port, lid;		/* or NONE */
	bool has_peer;
};

bool document_require(struct document *document, bool good, const char *key)
{
	if (!good && !document->bad_key)
		document->bad_key = key;
	return good;
}

void document_read_string(struct document *document, char **string)
{
	free(*string);
	*string = json_read_string(&document->json);
}

static void read_number(struct document *document, u64 max, u64 *number)
{
	if (!json_read_number(&document->json, max, number))
		*number = NONE;
}

static void read_entry_member(const char *key, void *context)
{
	struct entry_reader *reader = context;
	struct document *document = reader->document;
	struct document_entry *entry = reader->entry;

	if (!strcmp(key, "name")) {
		document_read_string(document, &reader->name);
	} else if (!strcmp(key, "guid")) {
		document_read_string(document, &reader->guid);
	} else if (!strcmp(key, "port")) {
		read_number(document, UINT8_MAX, &reader->port);
	} else if (!strcmp(key, "lid")) {
		read_number(document, UINT32_MAX, &reader->lid);
	} else if (same_string(key, entry->text_key)) {
		document_read_string(document, &entry->text);
	} else if (same_string(key, entry->number_key)) {
		read_number(document, UINT32_MAX, &entry->number);
	} else if (entry->peer && !reader->has_peer && !strcmp(key, "peer")) {
		reader->has_peer = true;
		document_read_entry(document, entry->peer, 0);
	} else {
		json_skip(&document->json);
	}
}

bool document_read_entry(struct document *document, struct document_entry *entry, size_t size)
{
	struct entry_reader reader = { document, entry, .port = NONE, .lid = NONE };
	struct identity *id = &entry->id;

	entry->number = NONE;
	json_read_object(&document->json, read_entry_member, &reader);
	document_require(document, reader.guid && parse_u64(reader.guid, 16, &id->guid), "guid");
	document_require(document, reader.port != NONE, "port");
	document_require(document, reader.lid != NONE, "lid");
	document_require(document, reader.name, "name");
	document_require(document, !entry->peer || reader.has_peer, "peer");
	document_require(document, !entry->number_key || entry->number != NONE, entry->number_key);
	document_require(document, !entry->text_key || entry->text, entry->text_key);
	id->name = reader.name;
	id->port = reader.port;
	id->lid = reader.lid;
	free(reader.guid);
	return json_reserve(&document->json, size) && !document->bad_key;
}

void document_entry_free(struct document_entry *entry)
{
	if (entry->peer)
		document_entry_free(entry->peer);
	free((char *)entry->id.name);
	free(entry->text);
}

static void read_member(const char *key, void *context)
{
	struct document *document = context;

	if (!strcmp(key, "format"))
		document_read_string(document, &document->format);
	else if (!strcmp(key, "version"))
		read_number(document, UINT32_MAX, &document->version);
	else
		document->type->read_member(key, document);
}

static int check_read(struct document *document, const char *name, char **why)
{
	const struct document_type *type = document->type;
	const struct json_reader *json = &document->json;

	if (*json->error)
		return fail_why(why, STATUS_USAGE, "%s is %s: %s at byte %td", name,
				json->over_limit ? "beyond a limit" : "not JSON in UTF-8",
				json->error, json->at - json->start);
	if (!same_string(document->format, type->format))
		return fail_why(why, STATUS_USAGE, "%s is not %s", name, type->words);
	if (document->version != NONE && document->version != type->version)
		return fail_why(why, STATUS_USAGE,
				"%s has format version %llu; this fabctl reads version %llu", name,
				document->version, type->version);

	document_require(document, document->version != NONE, "version");
	type->check_members(document);
	if (document->bad_key)
		return fail_why(why, STATUS_USAGE,
				"%s is damaged: a \"%s\" is missing or malformed", name,
				document->bad_key);
	return STATUS_OK;
}

static int read_text(struct document *document, const char *name, const char *text, char **why)
{
	int status;

	document->version = NONE;
	json_reader_open(&document->json, text, DOCUMENT_LIMIT);
	json_read_object(&document->json, read_member, document);
	json_reader_close(&document->json);
	status = check_read(document, name, why);
	free(document->format);
	return status;
}

static int read_file(struct document *document, const char *path, char **why)
{
	size_t size;
	char *text = file_read(path, DOCUMENT_LIMIT, &size, why);
	int status = STATUS_USAGE;

	if (text && strlen(text) < size)
		*why = xasprintf("%s has NUL bytes, as UTF-16 does; %s is JSON in UTF-8", path,
				 document->type->words);
	else if (text)
		status = read_text(document, path, skip_bom(text), why);
	free(text);
	return status;
}

int document_read(struct document *document, const struct document_type *type, const char *name,
		  const char *text, char **why)
{
	document->type = type;
	return text ? read_text(document, name, text, why) : read_file(document, name, why);
}
