// SPDX-License-Identifier: GPL-2.0
/* From the bytes of a record to values, by one walk over its layout. */
#include <arpa/inet.h>

#include "opa/decode.h"

#define MAX_ROW_FIELDS	7
#define PORTS_PER_WORD	64

struct cursor {
	const u8 *record;
	size_t size;
	size_t bit;
	u64 control;
};

static void add_field(struct value *object, struct cursor *at, const struct opa_field *field);

static struct value decode_flags(const struct opa_name *flag, u64 number)
{
	struct value value = value_hex(number, 1);

	for (; flag->name; flag++)
		if (number & flag->value)
			append(&value.text, "%s%s", value.text ? " + " : "", flag->name);
	return value;
}

/* 64 bits are a string, since many readers of JSON would round them. */
struct value opa_decode_number(const struct opa_field *field, u64 number)
{
	if (field->bits == 64)
		return value_string("0x%016llx", number);
	if (field->form == OPA_HEX)
		return value_hex(number, (field->bits + 3) / 4);
	if (field->form == OPA_ENUM)
		return value_named(value_number(number), opa_name_of(field->names, number));
	return field->form == OPA_FLAGS ? decode_flags(field->names, number) : value_number(number);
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

static bool fits_row(const struct opa_field *field)
{
	int shown = 0;

	for (; field->form; field++) {
		if (field->form == OPA_RESERVED)
			continue;
		if (field->members || field->count || field->bits > 64)
			return false;
		shown++;
	}
	return shown <= MAX_ROW_FIELDS;
}

static struct value decode_members(struct cursor *at, const struct opa_field *field,
				   enum value_type type)
{
	struct value object = value_new(type);

	for (; field->form; field++)
		add_field(&object, at, field);
	return object;
}

static struct value decode_union(struct cursor *at, const struct opa_field *field)
{
	struct value object = value_new(VALUE_OBJECT);
	struct cursor inside = *at;

	add_field(&object, &inside, &field->members[at->control != field->first_if]);
	at->bit += opa_element_bits(field);
	return object;
}

static struct value decode_plain(const struct cursor *at, const struct opa_field *field)
{
	struct opa_field_ref ref = { field, at->bit };
	const u8 *bytes = at->record + at->bit / 8;

	switch (field->form) {
	case OPA_TEXT:
		return value_string("%.*s", (int)field->bits / 8, bytes);
	case OPA_GID:
		return value_string("0x%016llx:0x%016llx", opa_bits(bytes, 0, 64),
				    opa_bits(bytes, 64, 64));
	case OPA_IP:
		return decode_ip(field, bytes);
	case OPA_PORTS:
		return decode_ports(at, field);
	default:
		return opa_decode_number(field, opa_read(ref, at->record));
	}
}

static struct value decode_element(struct cursor *at, const struct opa_field *field)
{
	struct value value;

	if (field->form == OPA_STRUCT)
		return decode_members(at, field->members,
				      fits_row(field->members) ? VALUE_ROW : VALUE_OBJECT);
	if (field->form == OPA_UNION)
		return decode_union(at, field);
	value = decode_plain(at, field);
	at->bit += field->bits;
	return value;
}

static size_t length_of(const struct cursor *at, const struct opa_field *field)
{
	if (field->count == OPA_COUNT_REST)
		return (at->size * 8 - at->bit) / field->bits;
	return field->count == OPA_COUNT_CONTROL ? at->control : (size_t)field->count;
}

static struct value decode_list(struct cursor *at, const struct opa_field *field)
{
	bool large = field->form == OPA_STRUCT || field->form == OPA_PORTS;
	struct value list = value_new(large ? VALUE_RUNS : VALUE_LIST);

	for (size_t count = length_of(at, field); count; count--)
		value_add(&list, NULL, decode_element(at, field));
	return list;
}

static void add_field(struct value *object, struct cursor *at, const struct opa_field *field)
{
	if (field->form == OPA_RESERVED)
		at->bit += field->bits;
	else
		value_add(object, field->key,
			  field->count ? decode_list(at, field) : decode_element(at, field));
}

struct value opa_decode_fields(const struct opa_field *layout, const u8 *data)
{
	return decode_members(&(struct cursor){ data }, layout, VALUE_OBJECT);
}

struct value opa_decode_record(const struct opa_reply *reply, const u8 *record)
{
	struct cursor at = { record, reply->stride, 0, opa_control(reply->type, record) };

	return decode_members(&at, reply->type->layout, VALUE_OBJECT);
}
