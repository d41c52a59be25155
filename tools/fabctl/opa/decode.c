// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a record's bytes into values, in one pass over its layout. A reply may have tens of
 * millions of fields, so each value goes straight to a sink.
 */

#include <arpa/inet.h>

#include "opa/mad.h"

#define MAX_ROW_FIELDS	7
#define PORTS_PER_WORD	64

struct cursor {
	struct value_sink *sink;
	const u8 *record;
	size_t size;
	size_t bit;
	u64 control;
};

static void decode_field(struct cursor *at, const struct opa_field *field);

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

/* A 64-bit value becomes a string, because many JSON readers would round it. */
static struct value decode_wide(u64 number)
{
	struct value value = { .type = VALUE_STRING, .text = xstrdup("0x0000000000000000") };

	for (char *digit = strchr(value.text, '\0'); number; number >>= 4)
		*--digit = "0123456789abcdef"[number & 15];
	return value;
}

struct value opa_decode_number(struct opa_field_ref ref, const u8 *record)
{
	const struct opa_field *field = ref.field;
	u64 number = opa_read(ref, record);

	if (field->bits == 64)
		return decode_wide(number);
	if (field->form == OPA_HEX)
		return value_hex(number, (field->bits + 3) / 4);
	if (field->form == OPA_ENUM)
		return value_named(number, opa_name_of(field->names, number));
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

static struct value decode_plain(const struct cursor *at, const struct opa_field *field)
{
	const u8 *bytes = at->record + at->bit / 8;

	switch (field->form) {
	case OPA_TEXT:
		return value_string("%.*s", (int)field->bits / 8, bytes);
	case OPA_GID:
		return value_string("0x%016llx:0x%016llx", get_bits(bytes, 0, 64),
				    get_bits(bytes, 64, 64));
	case OPA_IP:
		return decode_ip(field, bytes);
	case OPA_PORTS:
		return decode_ports(at, field);
	default:
		return opa_decode_number((struct opa_field_ref){ field, at->bit }, at->record);
	}
}

/* A small structure takes one line of text. */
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

static void decode_members(struct cursor *at, const struct opa_field *field)
{
	for (; field->form; field++)
		decode_field(at, field);
}

static void decode_struct(struct cursor *at, const char *key, const struct opa_field *field)
{
	at->sink->open(at->sink, key, fits_row(field->members) ? VALUE_ROW : VALUE_OBJECT);
	decode_members(at, field->members);
	at->sink->close(at->sink);
}

static void decode_union(struct cursor *at, const char *key, const struct opa_field *field)
{
	struct cursor inside = *at;

	at->sink->open(at->sink, key, VALUE_OBJECT);
	decode_field(&inside, &field->members[at->control != field->first_if]);
	at->sink->close(at->sink);
	at->bit += opa_element_bits(field);
}

static void decode_element(struct cursor *at, const char *key, const struct opa_field *field)
{
	if (field->form == OPA_STRUCT) {
		decode_struct(at, key, field);
	} else if (field->form == OPA_UNION) {
		decode_union(at, key, field);
	} else if (field->form != OPA_RESERVED) {
		struct value value = decode_plain(at, field);

		at->sink->put(at->sink, key, &value);
	}
	at->bit += field->bits;
}

/* Decodes each run of equal elements once. These elements are always whole bytes. */
static void decode_runs(struct cursor *at, const struct opa_field *field, size_t count)
{
	size_t size = opa_element_bits(field) / 8, run;
	char label[VALUE_LABEL_SIZE];

	for (size_t i = 0; i < count; i += run) {
		const u8 *first = at->record + at->bit / 8;

		run = 1;
		while (i + run < count && !memcmp(first, first + run * size, size))
			run++;
		decode_element(at, value_run_label(label, i, i + run - 1), field);
		at->bit += (run - 1) * size * 8;
	}
}

static size_t length_of(const struct cursor *at, const struct opa_field *field)
{
	if (field->count == OPA_COUNT_REST)
		return (at->size * 8 - at->bit) / field->bits;
	return field->count == OPA_COUNT_CONTROL ? at->control : (size_t)field->count;
}

static void decode_list(struct cursor *at, const struct opa_field *field)
{
	bool large = field->form == OPA_STRUCT || field->form == OPA_PORTS;
	size_t count = length_of(at, field);

	at->sink->open(at->sink, field->key, large ? VALUE_RUNS : VALUE_LIST);
	if (large && at->sink->takes_runs)
		decode_runs(at, field, count);
	else
		while (count--)
			decode_element(at, NULL, field);
	at->sink->close(at->sink);
}

static void decode_field(struct cursor *at, const struct opa_field *field)
{
	if (field->count)
		decode_list(at, field);
	else
		decode_element(at, field->key, field);
}

struct value opa_decode_fields(const struct opa_field *layout, const u8 *data)
{
	struct value_builder builder = value_builder();

	decode_members(&(struct cursor){ &builder.sink, data }, layout);
	return builder.levels[0];
}

void opa_decode_record(const struct opa_reply *reply, const u8 *record, struct value_sink *sink)
{
	struct cursor at = { sink, record, reply->stride, 0, opa_control(reply->type, record) };

	decode_members(&at, reply->type->layout);
}
