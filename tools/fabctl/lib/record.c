// SPDX-License-Identifier: GPL-2.0
/* Walking a struct by its table. */

#include <stdlib.h>
#include <string.h>

#include "lib/record.h"

#define LACKING	"the file lacks it"

struct list {
	char *items;
	size_t count;
};

static void *at(const void *data, const struct member *member)
{
	return (char *)data + member->offset;
}

static void *item(const struct member *member, const struct list *list, size_t index)
{
	return list->items + index * member->record->size;
}

static struct value number_value(const struct member *member, u64 number)
{
	struct value bits = value_new(VALUE_LIST);

	if (number == NONE)
		return value_new(VALUE_NULL);
	if (member->type == MEMBER_NUMBER)
		return value_number(number);
	if (member->type == MEMBER_NAME)
		return value_string("%s", member->names[number]);
	for (u64 bit = 0; bit <= member->max; bit++)
		if (number >> bit & 1)
			value_add(&bits, NULL, value_number(bit));
	return bits;
}

static struct value member_value(const struct member *member, const void *field)
{
	struct value array = value_new(VALUE_LIST);
	const struct list *list = field;
	void *const *pointer = field;

	switch (member->type) {
	case MEMBER_BOOL:
		return value_bool(*(const bool *)field);
	case MEMBER_STRING:
		return *pointer ? value_string("%s", (char *)*pointer) : value_new(VALUE_NULL);
	case MEMBER_RECORD:
		return record_value(member->record, field);
	case MEMBER_POINTER:
		return *pointer ? record_value(member->record, *pointer) : value_new(VALUE_NULL);
	case MEMBER_LIST:
		for (size_t i = 0; i < list->count; i++)
			value_add(&array, NULL,
				  record_value(member->record, item(member, list, i)));
		return array;
	default:
		for (size_t i = 0; i < member->count; i++)
			value_add(&array, NULL, number_value(member, ((const u64 *)field)[i]));
		return member->count ? array : number_value(member, *(const u64 *)field);
	}
}

struct value record_value(const struct record *record, const void *data)
{
	const char *unknown = record->is_reading ? *(char *const *)data : NULL;
	struct value object = value_new(VALUE_OBJECT);

	if (unknown)
		value_add(&object, "unknown", value_string("%s", unknown));
	for (const struct member *member = record->members; !unknown && member->key; member++)
		value_add(&object, member->key, member_value(member, at(data, member)));
	return object;
}

static bool is(struct json_object *json, enum json_type type)
{
	return json_object_is_type(json, type);
}

/* An error starts with the way to the value, to which each level adds its step. */
static __printf(2, 3) char *under(char *error, const char *format, ...)
{
	va_list args;
	char *way;

	if (!error)
		return NULL;
	va_start(args, format);
	way = xvasprintf(format, args);
	va_end(args);
	append(&way, "%s", error);
	free(error);
	return way;
}

static char *load_integer(struct json_object *json, u64 max, u64 *number)
{
	*number = json_object_get_uint64(json);
	if (is(json, json_type_int) && json_object_get_int64(json) >= 0 && *number <= max)
		return NULL;
	return xasprintf(" is no number from 0 to %llu", max);
}

static char *load_bits(const struct member *member, struct json_object *json, u64 *bits)
{
	if (!is(json, json_type_array))
		return xstrdup(" is no list");
	for (size_t i = 0; i < json_object_array_length(json); i++) {
		u64 bit;
		char *error = load_integer(json_object_array_get_idx(json, i), member->max, &bit);

		if (error)
			return under(error, "[%zu]", i);
		*bits |= 1ULL << bit;
	}
	return NULL;
}

static char *load_number(const struct member *member, struct json_object *json, u64 *number)
{
	if (!json && member->nullable) {
		*number = NONE;
		return NULL;
	}
	if (member->type == MEMBER_NUMBER)
		return load_integer(json, member->max, number);
	if (member->type == MEMBER_BITS)
		return load_bits(member, json, number);
	for (*number = 0; is(json, json_type_string) && member->names[*number]; ++*number)
		if (!strcmp(member->names[*number], json_object_get_string(json)))
			return NULL;
	return xasprintf(" is not a word such as \"%s\"", member->names[0]);
}

static char *load_numbers(const struct member *member, struct json_object *json, u64 *numbers)
{
	char *error = NULL;

	if (!is(json, json_type_array) || json_object_array_length(json) != member->count)
		return xasprintf(" is no list of %zu values", member->count);
	for (size_t i = 0; i < member->count && !error; i++)
		error = under(load_number(member, json_object_array_get_idx(json, i), &numbers[i]),
			      "[%zu]", i);
	return error;
}

static char *load_list(const struct member *member, struct json_object *json, struct list *list)
{
	char *error = NULL;

	if (!is(json, json_type_array) || json_object_array_length(json) > member->max)
		return xasprintf(" is no list of at most %llu items", member->max);
	list->count = json_object_array_length(json);
	list->items = xcalloc(list->count, member->record->size);
	for (size_t i = 0; i < list->count && !error; i++)
		error = under(record_load(member->record, json_object_array_get_idx(json, i),
					  item(member, list, i)), "[%zu]", i);
	return error;
}

static char *load_member(const struct member *member, struct json_object *json, void *field)
{
	void **pointer = field;

	switch (member->type) {
	case MEMBER_BOOL:
		*(bool *)field = json_object_get_boolean(json);
		return is(json, json_type_boolean) ? NULL : xstrdup(" is not true or false");
	case MEMBER_STRING:
		if (is(json, json_type_string))
			*pointer = xstrdup(json_object_get_string(json));
		return *pointer || (!json && member->nullable) ? NULL : xstrdup(" is no text");
	case MEMBER_RECORD:
		return record_load(member->record, json, field);
	case MEMBER_POINTER:
		if (!json)
			return NULL;
		*pointer = xcalloc(1, member->record->size);
		return record_load(member->record, json, *pointer);
	case MEMBER_LIST:
		return load_list(member, json, field);
	default:
		return (member->count ? load_numbers : load_number)(member, json, field);
	}
}

static void set_default(const struct member *member, void *field)
{
	const struct record *record = member->record;

	if (member->type == MEMBER_RECORD && record->is_reading) {
		*(char **)field = xstrdup(LACKING);
	} else if (member->type == MEMBER_RECORD) {
		for (const struct member *inner = record->members; inner->key; inner++)
			set_default(inner, at(field, inner));
	} else if (member->type == MEMBER_STRING && !member->nullable) {
		*(char **)field = xstrdup("");
	} else if (member->type <= MEMBER_NAME && member->nullable) {
		for (size_t i = 0; i < (member->count ?: 1); i++)
			((u64 *)field)[i] = NONE;
	}
}

/* A reading that the file lacks is unknown, so that a later format can add one. */
char *record_load(const struct record *record, struct json_object *json, void *data)
{
	struct json_object *unknown = json_object_object_get(json, "unknown");
	char *error = NULL;

	if (record->is_reading && (!json || unknown)) {
		*(char **)data = xstrdup(json_object_get_string(unknown) ?: LACKING);
		return NULL;
	}
	if (!is(json, json_type_object))
		return xstrdup(" is no object");
	for (const struct member *member = record->members; !error && member->key; member++) {
		struct json_object *value;

		if (!json_object_object_get_ex(json, member->key, &value) && member->optional)
			set_default(member, at(data, member));
		else
			error = under(load_member(member, value, at(data, member)), ".%s",
				      member->key);
	}
	return error;
}

static void *copy_all(const struct record *record, const char *from, size_t count)
{
	char *to = xcalloc(count, record->size);

	for (size_t i = 0; i < count; i++)
		record_copy(record, to + i * record->size, from + i * record->size);
	return to;
}

void record_copy(const struct record *record, void *to, const void *from)
{
	memcpy(to, from, record->size);
	if (record->is_reading && *(char **)to)
		*(char **)to = xstrdup(*(char **)to);

	for (const struct member *member = record->members; member->key; member++) {
		struct list *list = at(to, member);
		void **pointer = at(to, member);

		if (member->type == MEMBER_STRING && *pointer)
			*pointer = xstrdup(*pointer);
		else if (member->type == MEMBER_RECORD)
			record_copy(member->record, at(to, member), at(from, member));
		else if (member->type == MEMBER_POINTER && *pointer)
			*pointer = copy_all(member->record, *pointer, 1);
		else if (member->type == MEMBER_LIST)
			list->items = copy_all(member->record, list->items, list->count);
	}
}

/* The struct, whose pointers tell what there is, and then all that they point to */
static void pack_parts(const struct record *record, const void *data, FILE *stream)
{
	char *const *unknown = data;

	if (record->is_reading && *unknown)
		fwrite(*unknown, strlen(*unknown) + 1, 1, stream);
	for (const struct member *member = record->members; member->key; member++) {
		const struct list *list = at(data, member);
		void **pointer = at(data, member);

		if (member->type == MEMBER_STRING && *pointer)
			fwrite(*pointer, strlen(*pointer) + 1, 1, stream);
		else if (member->type == MEMBER_RECORD)
			pack_parts(member->record, at(data, member), stream);
		else if (member->type == MEMBER_POINTER && *pointer)
			record_pack(member->record, *pointer, stream);
		for (size_t i = 0; member->type == MEMBER_LIST && i < list->count; i++)
			record_pack(member->record, item(member, list, i), stream);
	}
}

void record_pack(const struct record *record, const void *data, FILE *stream)
{
	fwrite(data, record->size, 1, stream);
	pack_parts(record, data, stream);
}

static const char *unpack_string(void **pointer, const char *bytes)
{
	*pointer = xstrdup(bytes);
	return bytes + strlen(bytes) + 1;
}

static const char *unpack_list(const struct member *member, struct list *list, const char *bytes)
{
	list->items = xcalloc(list->count, member->record->size);
	for (size_t i = 0; i < list->count; i++)
		bytes = record_unpack(member->record, item(member, list, i), bytes);
	return bytes;
}

static const char *unpack_parts(const struct record *record, void *data, const char *bytes)
{
	if (record->is_reading && *(char **)data)
		bytes = unpack_string(data, bytes);
	for (const struct member *member = record->members; member->key; member++) {
		void **pointer = at(data, member);

		if (member->type == MEMBER_STRING && *pointer) {
			bytes = unpack_string(pointer, bytes);
		} else if (member->type == MEMBER_RECORD) {
			bytes = unpack_parts(member->record, at(data, member), bytes);
		} else if (member->type == MEMBER_POINTER && *pointer) {
			*pointer = xcalloc(1, member->record->size);
			bytes = record_unpack(member->record, *pointer, bytes);
		} else if (member->type == MEMBER_LIST) {
			bytes = unpack_list(member, at(data, member), bytes);
		}
	}
	return bytes;
}

const char *record_unpack(const struct record *record, void *data, const char *bytes)
{
	memcpy(data, bytes, record->size);
	return unpack_parts(record, data, bytes + record->size);
}

static void free_all(const struct record *record, char *items, size_t count)
{
	for (size_t i = 0; i < count; i++)
		record_free(record, items + i * record->size);
	free(items);
}

void record_free(const struct record *record, void *data)
{
	if (record->is_reading)
		free(*(char **)data);

	for (const struct member *member = record->members; member->key; member++) {
		const struct list *list = at(data, member);
		void **pointer = at(data, member);

		if (member->type == MEMBER_STRING)
			free(*pointer);
		else if (member->type == MEMBER_RECORD)
			record_free(member->record, at(data, member));
		else if (member->type == MEMBER_POINTER && *pointer)
			free_all(member->record, *pointer, 1);
		else if (member->type == MEMBER_LIST)
			free_all(member->record, list->items, list->count);
	}
}
