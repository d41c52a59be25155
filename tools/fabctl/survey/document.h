/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a saved JSON object that has a "format" and a "version", member by member. */
#ifndef FABCTL_SURVEY_DOCUMENT_H
#define FABCTL_SURVEY_DOCUMENT_H

#include "lib/json.h"
#include "survey/identity.h"

/* The two functions get the document, which may be the start of a larger struct. */
struct document_type {
	const char *format;
	int version;
	const char *words;		/* as "a snapshot" */
	json_item_fn *read_member;	/* of any other key, in any order */
	void (*check_members)(void *document);
};

struct document {
	struct json_reader json;
	const struct document_type *type;
	char *format;			/* or NULL; to be freed */
	struct json_object *version;
	const char *bad_key;		/* the first that was missing or malformed */
};

/* Into zeros. Returns a status, and says @why if it is not 0. */
int document_read(struct document *document, const struct document_type *type, const char *path,
		  char **why);

/* Returns @good. */
bool document_require(struct document *document, bool good, const char *key);

/* Members that an @object must have. A text lasts as long as that does. */
const char *document_string(struct document *document, struct json_object *object, const char *key);
u32 document_number(struct document *document, struct json_object *object, const char *key,
		    u32 max);
struct identity document_identity(struct document *document, struct json_object *object);

/* The next value, in the place of an earlier one. One of another type leaves NULL. */
void document_read_string(struct document *document, char **string);
void document_read_typed(struct document *document, enum json_type type,
			 struct json_object **value);

#endif
