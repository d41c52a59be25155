/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a saved JSON object that has a "format" and a "version", member by member. */
#ifndef FABCTL_SURVEY_DOCUMENT_H
#define FABCTL_SURVEY_DOCUMENT_H

#include "lib/json.h"
#include "survey/identity.h"

/* On the size of a file, and on the memory that its contents take */
#define DOCUMENT_LIMIT	((size_t)256 << 20)

/* The two functions get the document, which may be the start of a larger struct. */
struct document_type {
	const char *format;
	u64 version;
	const char *words;		/* as "a snapshot" */
	json_item_fn *read_member;	/* of any other key, in any order */
	void (*check_members)(void *document);
};

struct document {
	struct json_reader json;
	const struct document_type *type;
	char *format;			/* or NULL */
	u64 version;			/* or NONE */
	const char *bad_key;		/* the first that was missing or malformed */
};

/* A node or a port in a list, with the members that it must have besides its identity */
struct document_entry {
	const char *text_key, *number_key;	/* or NULL */
	struct document_entry *peer;		/* or NULL */

	struct identity id;
	char *text;
	u64 number;				/* up to UINT32_MAX */
};

/*
 * Read the @text, or if that is NULL the file of that @name, into zeros. Returns a status, and
 * says @why if it is not 0.
 */
int document_read(struct document *document, const struct document_type *type, const char *name,
		  const char *text, char **why);

/* Returns @good. */
bool document_require(struct document *document, bool good, const char *key);

/*
 * Read the next value, and reserve @size bytes for what will be made of it. Returns whether
 * the document is still good. Free the @entry either way.
 */
bool document_read_entry(struct document *document, struct document_entry *entry, size_t size);
void document_entry_free(struct document_entry *entry);

/* The next value, in the place of an earlier one. One of another type leaves NULL. */
void document_read_string(struct document *document, char **string);

#endif
