// SPDX-License-Identifier: GPL-2.0
/* Reading a large JSON text piece by piece. */

#include <errno.h>
#include <string.h>

#include "lib/json.h"

#define FORMAT_KEY	"\"format\""
#define MAX_MEMBERS	256
#define KEY_CHARACTERS	"abcdefghijklmnopqrstuvwxyz0123456789_"

/* RHEL 9's json-c 0.14 cannot be strict and still stop at the end of a value. */
#ifdef JSON_TOKENER_ALLOW_TRAILING_CHARS
#define STRICTNESS	(JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS)
#else
#define STRICTNESS	0
#endif

void json_reader_open(struct json_reader *reader, const char *text)
{
	*reader = (struct json_reader){ text, text, text + strlen(text), json_tokener_new() };
	if (!reader->tokener)
		out_of_memory();
	json_tokener_set_flags(reader->tokener, STRICTNESS | JSON_TOKENER_VALIDATE_UTF8);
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

static void syntax_error(struct json_reader *reader)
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
		syntax_error(reader);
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
		syntax_error(reader);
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
		syntax_error(reader);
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

/* Within a string, the key's quotes would have backslashes. */
bool json_claims_format(const char *text, const char *format)
{
	const char *at = strstr(text, FORMAT_KEY);

	if (!at)
		return false;
	at += strlen(FORMAT_KEY);
	at += strspn(at, ": \t\r\n");
	return *at == '"' && !strncmp(at + 1, format, strlen(format)) &&
	       at[1 + strlen(format)] == '"';
}

static bool convert(struct json_object *json, struct value *value, int depth);

static bool add_item(struct value *container, const char *key, struct json_object *json, int depth)
{
	struct value item;
	bool good = convert(json, &item, depth + 1);

	item.owns_key = key;
	value_add(container, key ? xstrdup(key) : NULL, item);
	return good;
}

static bool convert_object(struct json_object *json, struct value *value, int depth)
{
	struct json_object_iter member;

	*value = value_new(VALUE_OBJECT);
	json_object_object_foreachC(json, member)
		if (value->count == MAX_MEMBERS || member.key[strspn(member.key, KEY_CHARACTERS)] ||
		    !add_item(value, member.key, member.val, depth))
			return false;
	return true;
}

static bool convert_array(struct json_object *json, struct value *value, int depth)
{
	*value = value_new(VALUE_LIST);
	for (size_t i = 0; i < json_object_array_length(json); i++)
		if (!add_item(value, NULL, json_object_array_get_idx(json, i), depth))
			return false;
	return true;
}

static bool convert(struct json_object *json, struct value *value, int depth)
{
	enum json_type type = json_object_get_type(json);

	*value = value_new(VALUE_NULL);
	if (type == json_type_object)
		return depth < VALUE_MAX_DEPTH && convert_object(json, value, depth);
	if (type == json_type_array)
		return depth < VALUE_MAX_DEPTH && convert_array(json, value, depth);
	if (type == json_type_int && json_object_get_int64(json) >= 0) {
		*value = value_number(json_object_get_uint64(json));
	} else if (json) {
		*value = value_string("%s", json_object_get_string(json));
		value->type = type == json_type_string ? VALUE_STRING : VALUE_LITERAL;
	}
	return true;
}

bool json_to_value(struct json_object *json, struct value *value)
{
	return convert(json, value, 0);
}
