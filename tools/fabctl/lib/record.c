// SPDX-License-Identifier: GPL-2.0
/* Saving, loading, copying and freeing a struct by the table of its members. */

#include <assert.h>

#include "lib/record.h"

#define LACKING		"the file lacks it"
#define MAX_MEMBERS	64
/* Users choose some strings, such as a job's name. A byte may become the 3 bytes of U+FFFD. */
#define MAX_TEXT	1024
static_assert(3 * MAX_TEXT <= JSON_MAX_STRING, "a saved text must load");

struct list {
	char *items;
	size_t count;
};

const struct record name_record = { sizeof(char *), false, MEMBERS({ "name", 0, MEMBER_STRING }) };

static void *at(const void *data, const struct member *member)
{
	return (char *)data + member->offset;
}

static enum cause *cause_at(const struct record *record, const void *data)
{
	return (enum cause *)((char *)data + record->cause);
}

static void *item(const struct member *member, const struct list *list, size_t index)
{
	return list->items + index * member->record->size;
}

static struct value number_value(const struct member *member, u64 number)
{
	struct value bits = value_new(VALUE_LIST);

	if (number == NONE && (member->nullable || member->max != ANY))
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

static struct value text_value(const char *text)
{
	return text ? value_string("%.*s", MAX_TEXT, text) : value_new(VALUE_NULL);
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
		return text_value(*pointer);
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
		value_add(&object, "unknown", text_value(unknown));
	if (unknown && record->cause && *cause_at(record, data))
		value_add(&object, "cause", text_value(cause_name(*cause_at(record, data))));
	for (const struct member *member = record->members; !unknown && member->key; member++)
		if (*member->key)
			value_add(&object, member->key, member_value(member, at(data, member)));
	return object;
}

/* An error starts with the JSON path of the value. Each level prepends its own part. */
static __printf(2, 3) char *under(char *error, const char *format, ...)
{
	char *path;

	if (!error)
		return NULL;
	path = format_args(format);
	append(&path, "%s", error);
	free(error);
	return path;
}

/* An object or an array that is being loaded. After an error the rest of it is skipped. */
struct loading {
	struct json_reader *json;
	void *data;
	char *error;

	const struct member *member;	/* of an array; in an object, the one expected next */
	size_t count;			/* of the array's items so far */

	const struct record *record;
	u64 seen;			/* a bit for each member */
	char *unknown, *cause;
};

static char *load_integer(struct json_reader *json, u64 max, u64 *number)
{
	return json_read_number(json, max, number) ? NULL :
		xasprintf(" is not a number from 0 to %llu", max);
}

/* Returns whether to load the next item of an array, which may have @max. Skips it if not. */
static bool takes_item(struct loading *array, u64 max)
{
	if (array->count++ < max && !array->error)
		return true;
	json_skip(array->json);
	return false;
}

static void note_item_error(struct loading *array, char *error)
{
	array->error = under(error, "[%zu]", array->count - 1);
}

static void load_bit(const char *key, void *context)
{
	struct loading *array = context;
	u64 bit = 0;

	if (!takes_item(array, ANY))
		return;
	note_item_error(array, load_integer(array->json, array->member->max, &bit));
	*(u64 *)array->data |= BIT(bit);
}

static char *load_bits(const struct member *member, struct json_reader *json, u64 *bits)
{
	struct loading array = { json, bits, .member = member };

	return json_read_array(json, load_bit, &array) ? array.error : xstrdup(" is not a list");
}

static char *load_name(const struct member *member, struct json_reader *json, u64 *number)
{
	__autofree char *name = json_read_string(json);
	u64 index = 0;

	while (member->names[index] && !same_string(member->names[index], name))
		index++;
	if (!member->names[index])
		return xasprintf(" is not a word such as \"%s\"", member->names[0]);
	*number = index;
	return NULL;
}

static char *load_number(const struct member *member, struct json_reader *json, u64 *number)
{
	if (member->nullable && json_read_null(json)) {
		*number = NONE;
		return NULL;
	}
	if (member->type == MEMBER_NUMBER)
		return load_integer(json, member->max, number);
	return (member->type == MEMBER_BITS ? load_bits : load_name)(member, json, number);
}

static void load_nth_number(const char *key, void *context)
{
	struct loading *array = context;

	if (takes_item(array, array->member->count))
		note_item_error(array, load_number(array->member, array->json,
						   (u64 *)array->data + array->count - 1));
}

static char *load_numbers(const struct member *member, struct json_reader *json, u64 *numbers)
{
	struct loading array = { json, numbers, .member = member };

	if (json_read_array(json, load_nth_number, &array) && array.count == member->count)
		return array.error;
	free(array.error);
	return xasprintf(" is not a list of %zu values", member->count);
}

static void load_item(const char *key, void *context)
{
	struct loading *array = context;
	const struct record *record = array->member->record;
	struct list *list = array->data;
	void *new;

	if (!takes_item(array, array->member->max) || !json_reserve(array->json, record->size))
		return;
	list->items = grow(list->items, list->count, record->size);
	new = memset(item(array->member, list, list->count++), 0, record->size);
	note_item_error(array, record_load(record, array->json, new));
}

static char *load_list(const struct member *member, struct json_reader *json, struct list *list)
{
	struct loading array = { json, list, .member = member };
	bool is_list = json_read_array(json, load_item, &array);

	list->items = xreallocarray(list->items, list->count, member->record->size);
	if (is_list && array.count <= member->max)
		return array.error;
	free(array.error);
	return xasprintf(" is not a list of at most %llu items", member->max);
}

static char *load_bool(struct json_reader *json, bool *truth)
{
	struct value value = json_read_scalar(json);
	bool is_bool = value_is_bool(&value, truth);

	value_free(&value);
	return is_bool ? NULL : xstrdup(" is not true or false");
}

static char *load_member(const struct member *member, struct json_reader *json, void *field)
{
	void **pointer = field;

	switch (member->type) {
	case MEMBER_BOOL:
		return load_bool(json, field);
	case MEMBER_STRING:
		if (member->nullable && json_read_null(json))
			return NULL;
		*pointer = json_read_string(json);
		return *pointer ? NULL : xstrdup(" is not a string");
	case MEMBER_RECORD:
		if (member->required && json_read_null(json))
			return xstrdup(" is not an object");
		return record_load(member->record, json, field);
	case MEMBER_POINTER:
		if (json_read_null(json) || !json_reserve(json, member->record->size))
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

/* Unless it is optional, a member that the file lacks is taken as null. */
static char *load_missing(const struct member *member, void *field)
{
	struct json_reader null;

	if (!*member->key)
		return NULL;
	if (member->optional) {
		set_default(member, field);
		return NULL;
	}
	json_reader_open(&null, "null", SIZE_MAX);
	return load_member(member, &null, field);
}

static const struct member *find_member(const struct loading *object, const char *key)
{
	if (same_string(object->member->key, key))
		return object->member;
	for (const struct member *member = object->record->members; member->key; member++)
		if (!strcmp(member->key, key))
			return member;
	return NULL;
}

static u64 bit_of(const struct record *record, const struct member *member)
{
	assert(member - record->members < MAX_MEMBERS);
	return BIT(member - record->members);
}

static void load_unknown(struct loading *object)
{
	if (json_read_null(object->json))
		return;
	free(object->unknown);
	object->unknown = json_read_string(object->json) ?: xstrdup("the file gives no reason");
}

static void load_keyed(const char *key, void *context)
{
	struct loading *object = context;
	const struct member *member = *key ? find_member(object, key) : NULL;

	if (!member && object->record->is_reading && !strcmp(key, "unknown")) {
		load_unknown(object);
		return;
	}
	if (!member && object->record->cause && !object->cause && !strcmp(key, "cause")) {
		object->cause = json_read_string(object->json);
		return;
	}
	if (member && !object->error && object->seen & bit_of(object->record, member))
		object->error = xasprintf(".%s is given twice", key);
	if (!member || object->error) {
		json_skip(object->json);
		return;
	}
	object->seen |= bit_of(object->record, member);
	object->member = member + 1;
	object->error = under(load_member(member, object->json, at(object->data, member)), ".%s",
			      key);
}

/* A reading that is missing from the file is unknown, so that a later format can add readings. */
char *record_load(const struct record *record, struct json_reader *json, void *data)
{
	struct loading object = { json, data, .member = record->members, .record = record };
	__autofree char *cause = NULL;

	if (record->is_reading && json_read_null(json))
		object.unknown = xstrdup(LACKING);
	else if (!json_read_object(json, load_keyed, &object))
		return xstrdup(" is not an object");

	cause = object.cause;
	if (object.unknown) {
		record_fail(record, data, cause_of_saved(cause, object.unknown), object.unknown);
		free(object.unknown);
		free(object.error);
		return NULL;
	}
	for (const struct member *member = record->members; !object.error && member->key; member++)
		if (!(object.seen & bit_of(record, member)))
			object.error = under(load_missing(member, at(data, member)), ".%s",
					     member->key);
	return object.error;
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

/* Write all that the struct points to. The reader tells from its pointers what follows. */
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
	list->items = list->count ? xcalloc(list->count, member->record->size) : NULL;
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

void record_fail(const struct record *record, void *data, enum cause cause, const char *why)
{
	char *text = xstrdup(why ?: cause_text(cause));

	record_free(record, data);
	*(char **)memset(data, 0, record->size) = text;
	if (record->cause)
		*cause_at(record, data) = cause;
}
