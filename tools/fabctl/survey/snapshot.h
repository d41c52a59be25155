/* SPDX-License-Identifier: GPL-2.0 */
/* Loading a snapshot, whose format Documentation/fabctl-ib.md specifies. */
#ifndef FABCTL_SURVEY_SNAPSHOT_H
#define FABCTL_SURVEY_SNAPSHOT_H

#include "lib/document.h"
#include "survey/survey.h"

struct snapshot {
	char *fabric;		/* "ib" or "opa" */
	struct survey survey;	/* without its origin */
};

extern const struct document_format snapshot_format;

void snapshot_free(void *snapshot);

#define SURVEY_FILE_LIMIT	((size_t)256 << 20)

struct survey_loader {
	struct json_reader *json;
	const char *bad_key;		/* the first that was missing or malformed */
};

/* A node or a port. The first three members say what it must have besides its identity. */
struct survey_entry {
	const char *text_key, *number_key;	/* or NULL */
	struct survey_entry *peer;		/* or NULL */

	struct identity id;
	char *text;
	u64 number;				/* up to UINT32_MAX */

	json_item_fn *read_other;		/* reads or skips any other member; or NULL */
	void *context;
};

/* Records @key as missing or malformed unless @good. Returns @good. */
bool survey_require(struct survey_loader *loader, bool good, const char *key);
/* Returns NULL, or an allocated error that names that key. */
char *survey_loader_error(const struct survey_loader *loader);

/* Replaces @string by the next value, or by NULL if that is not a string. */
void survey_load_string(struct survey_loader *loader, char **string);

/*
 * Reads the next value, and reserves @size bytes for the caller's copy of it. Returns whether
 * the file is still valid. The caller frees @entry in either case.
 */
bool survey_load_entry(struct survey_loader *loader, struct survey_entry *entry, size_t size);
void survey_entry_free(struct survey_entry *entry);

#endif
