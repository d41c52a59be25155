// SPDX-License-Identifier: GPL-2.0
/* Loading the nodes and ports that a snapshot or a result of "ib top" lists. */

#include <stdint.h>

#include "survey/snapshot.h"

struct entry_reader {
	struct survey_loader *loader;
	struct survey_entry *entry;
	char *guid, *name;
	u64 port, lid;		/* or NONE */
	bool has_peer;
};

bool survey_require(struct survey_loader *loader, bool good, const char *key)
{
	if (!good && !loader->bad_key)
		loader->bad_key = key;
	return good;
}

void survey_load_string(struct survey_loader *loader, char **string)
{
	free(*string);
	*string = json_read_string(loader->json);
}

static u64 load_number(struct survey_loader *loader, u64 max)
{
	u64 number;

	return json_read_number(loader->json, max, &number) ? number : NONE;
}

static void read_entry_member(const char *key, void *context)
{
	struct entry_reader *reader = context;
	struct survey_loader *loader = reader->loader;
	struct survey_entry *entry = reader->entry;

	if (!strcmp(key, "name")) {
		survey_load_string(loader, &reader->name);
	} else if (!strcmp(key, "guid")) {
		survey_load_string(loader, &reader->guid);
	} else if (!strcmp(key, "port")) {
		reader->port = load_number(loader, UINT8_MAX);
	} else if (!strcmp(key, "lid")) {
		reader->lid = load_number(loader, UINT32_MAX);
	} else if (same_string(key, entry->text_key)) {
		survey_load_string(loader, &entry->text);
	} else if (same_string(key, entry->number_key)) {
		entry->number = load_number(loader, UINT32_MAX);
	} else if (entry->peer && !reader->has_peer && !strcmp(key, "peer")) {
		reader->has_peer = true;
		survey_load_entry(loader, entry->peer, 0);
	} else if (entry->read_other) {
		entry->read_other(key, entry->context);
	} else {
		json_skip(loader->json);
	}
}

bool survey_load_entry(struct survey_loader *loader, struct survey_entry *entry, size_t size)
{
	struct entry_reader reader = { loader, entry, .port = NONE, .lid = NONE };
	struct identity *id = &entry->id;

	entry->number = NONE;
	json_read_object(loader->json, read_entry_member, &reader);
	survey_require(loader, reader.guid && parse_u64(reader.guid, 16, &id->guid), "guid");
	survey_require(loader, reader.port != NONE, "port");
	survey_require(loader, reader.lid != NONE, "lid");
	survey_require(loader, reader.name, "name");
	survey_require(loader, !entry->peer || reader.has_peer, "peer");
	survey_require(loader, !entry->number_key || entry->number != NONE, entry->number_key);
	survey_require(loader, !entry->text_key || entry->text, entry->text_key);
	id->name = reader.name;
	id->port = reader.port;
	id->lid = reader.lid;
	free(reader.guid);
	return json_reserve(loader->json, size) && !loader->bad_key;
}

void survey_entry_free(struct survey_entry *entry)
{
	if (entry->peer)
		survey_entry_free(entry->peer);
	free((char *)entry->id.name);
	free(entry->text);
}

char *survey_loader_error(const struct survey_loader *loader)
{
	return loader->bad_key ? xasprintf("a \"%s\" is missing or malformed", loader->bad_key) :
				 NULL;
}
