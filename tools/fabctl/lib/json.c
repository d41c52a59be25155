// SPDX-License-Identifier: GPL-2.0
/* Reading a large JSON text piece by piece. */

#include <errno.h>
#include <string.h>

#include "lib/json.h"

void json_reader_open(struct json_reader *reader, const char *text)
{
	*reader = (struct json_reader){ text, text, text + strlen(text), json_tokener_new() };
	if (!reader->tokener)
		out_of_memory();
	json_tokener_set_flags(reader->tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8 |
						JSON_TOKENER_ALLOW_TRAILING_CHARS);
}

static char peek(struct json_reader *reader)
{
	if (reader->error)
		return '\0';
	reader->at += strspn(reader->at, " \t\r\n");
	return *reader->at;
}

static bool accept(struct json_reader *reader, char c)
{
	bool found = peek(reader) == c;

	reader->at += found;
	return found;
}

static void unexpected(struct json_reader *reader)
{
	if (!reader->error)
		reader->error = peek(reader) ? "unexpected character" : "unexpected end of data";
}

void json_reader_close(struct json_reader *reader)
{
	if (peek(reader))
		reader->error = "more follows the end";
	json_tokener_free(reader->tokener);
}

/* json-c tells of a lack of memory only by errno. */
struct json_object *json_read_value(struct json_reader *reader)
{
	enum json_tokener_error error;
	struct json_object *value;

	if (!peek(reader)) {
		unexpected(reader);
		return NULL;
	}
	errno = 0;
	value = json_tokener_parse_ex(reader->tokener, reader->at, reader->end + 1 - reader->at);
	error = json_tokener_get_error(reader->tokener);
	if (!value && errno == ENOMEM)
		out_of_memory();
	reader->at += json_tokener_get_parse_end(reader->tokener);
	if (error)
		reader->error = json_tokener_error_desc(error);
	return value;
}

static void read_member(struct json_reader *reader, json_item_fn *fn, void *context)
{
	struct json_object *key = peek(reader) == '"' ? json_read_value(reader) : NULL;

	if (key && accept(reader, ':'))
		fn(json_object_get_string(key), context);
	else
		unexpected(reader);
	json_object_put(key);
}

static bool read_items(struct json_reader *reader, const char *brackets, json_item_fn *fn,
		       void *context)
{
	if (!accept(reader, brackets[0])) {
		json_object_put(json_read_value(reader));
		return false;
	}
	if (accept(reader, brackets[1]))
		return true;
	do {
		if (brackets[0] == '{')
			read_member(reader, fn, context);
		else
			fn(NULL, context);
	} while (accept(reader, ','));
	if (!accept(reader, brackets[1]))
		unexpected(reader);
	return true;
}

bool json_read_object(struct json_reader *reader, json_item_fn *fn, void *context)
{
	return read_items(reader, "{}", fn, context);
}

bool json_read_array(struct json_reader *reader, json_item_fn *fn, void *context)
{
	return read_items(reader, "[]", fn, context);
}
