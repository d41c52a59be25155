// SPDX-License-Identifier: GPL-2.0
/*
 * From the bytes of a record to values, by one walk over its layout. A reply may
 * have tens of millions of fields, so each is built in its place, without printf().
 */
#include <arpa/inet.h>
#include <string.h>

#include "opa/decode.h"

#define MAX_ROW_FIELDS	7
#define PORTS_PER_WORD	64

struct cursor {
	const u8 *record;
	size_t size;
	size_t bit;
	u64 control;
};

static void decode_field(struct value *value, struct cursor *at, const struct opa_field *field);

static struct value decode_flags(const struct opa_name *flags, u64 number)
{
	struct value value = value_hex(number, 1);
	const struct opa_name *flag;
	size_t size = 0;
	char *end;

	for (flag = flags; flag->name; flag++)
		if (number & flag->value)
			size += strlen(flag->name) + strlen(" + ");
	if (!size)
		return value;
	value.text = xreallocarray(NULL, size, 1);
	for (flag = flags, end = value.text; flag->name; flag++)
		if (number & flag->value)
			end = stpcpy(stpcpy(end, end == value.text ? "" : " + "), flag->name);
	return value;
}

/* 64 bits are a string, since many readers of JSON would round them. */
static struct value decode_wide(u64 number)
{
	struct value value = { .type = VALUE_STRING, .text = xstrdup("0x0000000000000000") };

	for (char *digit = strchr(value.text, '\0'); number; number >>= 4)
		*--digit = "0123456789abcdef"[number & 15];
	return value;
}

static void decode_number(struct value *value, const struct opa_field *field, u64 number)
{
	if (field->bits == 64)
		*value = decode_wide(number);
	else if (field->form == OPA_HEX)
		*value = value_hex(number, (field->bits + 3) / 4);
	else if (field->form == OPA_ENUM)
		*value = value_named(number, opa_name_of(field->names, number));
	else if (field->form == OPA_FLAGS)
		*value = decode_flags(field->names, number);
	else
		*value = value_number(number);
}

static struct value decode_ip(const struct opa_field *field, const u8 *bytes)
{
	char text[INET6_ADDRSTRLEN];

	inet_ntop(field->bits == 32 ? AF_INET : AF_INET6, bytes, text, sizeof(text));
	return value_string("%s", text);
}

/* A mask is one big-endian number, so its first port is in its last byte. */
static struct value decode_ports(const struct cursor *at, const struct opa_field *field)
{
	const u8 *last = at->record + (at->bit + field->bits) / 8 - 1;
	u64 first = field->first_port + at->control * PORTS_PER_WORD;
	struct value ports = value_new(VALUE_LIST);

	for (unsigned int i = 0; i < field->bits; i++)
		if (*(last - i / 8) >> i % 8 & 1)
			value_add(&ports, NULL, value_number(first + i));
	return ports;
}

/* With @row, a small structure takes one line of text. */
static void decode_members(struct value *object, struct cursor *at, const struct opa_field *members,
			   bool row)
{
	const struct opa_field *field;
	size_t count = 0;

	for (field = members; field->form; field++) {
		if (field->form == OPA_RESERVED)
			continue;
		row &= !field->members && !field->count && field->bits <= 64;
		count++;
	}
	*object = value_sized(row && count <= MAX_ROW_FIELDS ? VALUE_ROW : VALUE_OBJECT, count);
	for (field = members, count = 0; field->form; field++) {
		if (field->form == OPA_RESERVED)
			at->bit += field->bits;
		else
			decode_field(&object->items[count++], at, field);
	}
}

static void decode_union(struct value *object, struct cursor *at, const struct opa_field *field)
{
	struct cursor inside = *at;

	*object = value_sized(VALUE_OBJECT, 1);
	decode_field(object->items, &inside, &field->members[at->control != field->first_if]);
	at->bit += opa_element_bits(field);
}

static void decode_element(struct value *value, struct cursor *at, const struct opa_field *field)
{
	struct opa_field_ref ref = { field, at->bit };
	const u8 *bytes = at->record + at->bit / 8;

	switch (field->form) {
	case OPA_STRUCT:
		decode_members(value, at, field->members, true);
		break;
	case OPA_UNION:
		decode_union(value, at, field);
		break;
	case OPA_TEXT:
		*value = value_string("%.*s", (int)field->bits / 8, bytes);
		break;
	case OPA_GID:
		*value = value_string("0x%016llx:0x%016llx", opa_bits(bytes, 0, 64),
				      opa_bits(bytes, 64, 64));
		break;
	case OPA_IP:
		*value = decode_ip(field, bytes);
		break;
	case OPA_PORTS:
		*value = decode_ports(at, field);
		break;
	default:
		decode_number(value, field, opa_read(ref, at->record));
	}
	at->bit += field->bits;
}

static size_t length_of(const struct cursor *at, const struct opa_field *field)
{
	if (field->count == OPA_COUNT_REST)
		return (at->size * 8 - at->bit) / field->bits;
	return field->count == OPA_COUNT_CONTROL ? at->control : (size_t)field->count;
}

/* Large elements are whole bytes, and most repeat the one before. */
static void decode_list(struct value *list, struct cursor *at, const struct opa_field *field)
{
	bool large = field->form == OPA_STRUCT || field->form == OPA_PORTS;
	size_t size = opa_element_bits(field) / 8;

	*list = value_sized(large ? VALUE_RUNS : VALUE_LIST, length_of(at, field));
	for (u32 i = 0; i < list->count; i++) {
		const u8 *bytes = at->record + at->bit / 8;

		if (large && i && !memcmp(bytes, bytes - size, size)) {
			list->items[i] = list->items[i - 1];
			list->items[i].borrows = true;
			at->bit += size * 8;
		} else {
			decode_element(&list->items[i], at, field);
		}
	}
}

static void decode_field(struct value *value, struct cursor *at, const struct opa_field *field)
{
	if (field->count)
		decode_list(value, at, field);
	else
		decode_element(value, at, field);
	value->key = field->key;
}

struct value opa_decode_number(struct opa_field_ref ref, const u8 *record)
{
	struct value value;

	decode_number(&value, ref.field, opa_read(ref, record));
	return value;
}

struct value opa_decode_fields(const struct opa_field *layout, const u8 *data)
{
	struct value value;

	decode_members(&value, &(struct cursor){ data }, layout, false);
	return value;
}

struct value opa_decode_record(const struct opa_reply *reply, const u8 *record)
{
	struct cursor at = { record, reply->stride, 0, opa_control(reply->type, record) };
	struct value value;

	decode_members(&value, &at, reply->type->layout, false);
	return value;
}
