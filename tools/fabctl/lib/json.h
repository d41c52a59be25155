/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a large JSON text piece by piece. json-c's tree of a whole file would
 * take many times the file's size, so it is only given the small values.
 */
#ifndef FABCTL_LIB_JSON_H
#define FABCTL_LIB_JSON_H

#include <json-c/json.h>

#include "lib/value.h"

/* After an error, nothing more is read. */
struct json_reader {
	const char *start, *at, *end;
	struct json_tokener *tokener;
	const char *error;	/* the first, which was at @at */
};

/* It must read one value. @key is NULL in an array. */
typedef void json_item_fn(const char *key, void *context);

void json_reader_open(struct json_reader *reader, const char *text);
/* Anything but blanks that is still to be read is an error. */
void json_reader_close(struct json_reader *reader);

/* The next value, to be put; NULL for a null and for an error */
struct json_object *json_read_value(struct json_reader *reader);

/* Call @fn for each item of the next value. One of another type is skipped, and gives false. */
bool json_read_object(struct json_reader *reader, json_item_fn *fn, void *context);
bool json_read_array(struct json_reader *reader, json_item_fn *fn, void *context);

/* Has that @text such a "format"? This looks no further, and parses nothing. */
bool json_claims_format(const char *text, const char *format);

/* Fails for a tree that is too deep or too wide, or has odd keys. Free the @value anyway. */
bool json_to_value(struct json_object *json, struct value *value);

#endif
