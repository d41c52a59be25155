// SPDX-License-Identifier: GPL-2.0
/*
 * One walk over a layout prints both forms. Text differs only in its shape: a
 * small structure takes one line, and so does a run of equal elements.
 */
#include <arpa/inet.h>
#include <assert.h>
#include <string.h>

#include "lib/print.h"
#include "opa/cable.h"
#include "opa/show.h"

#define MAX_ROW_FIELDS	7
#define PORTS_PER_WORD	64

struct cursor {
	const u8 *record;
	size_t size;
	size_t bit;
	u64 control;
};

static void show_field(struct cursor *at, const struct opa_field *field);

static void show_flags(const char *key, const struct opa_name *flag, u64 value)
{
	char names[PRINT_NAME_SIZE], *end = names;

	for (; flag->name && !print_is_json(); flag++) {
		if (!(value & flag->value))
			continue;
		assert(end - names + strlen(flag->name) + sizeof(" + ") <= sizeof(names));
		end = stpcpy(stpcpy(end, end == names ? "" : " + "), flag->name);
	}
	print_hex_named(key, NULL, value, end == names ? NULL : names);
}

void opa_show_number(const char *key, const struct opa_field *field, u64 value)
{
	int digits = (field->bits + 3) / 4;

	if (field->bits == 64)
		print_hex(key, NULL, value, digits);
	else if (field->form == OPA_HEX)
		print_hex_number(key, NULL, value, digits);
	else if (field->form == OPA_ENUM)
		print_named(key, NULL, value, opa_name_of(field->names, value));
	else if (field->form == OPA_FLAGS)
		show_flags(key, field->names, value);
	else
		print_uint(key, NULL, value);
}

static void show_ip(const char *key, const struct opa_field *field, const u8 *bytes)
{
	char text[INET6_ADDRSTRLEN];

	inet_ntop(field->bits == 32 ? AF_INET : AF_INET6, bytes, text, sizeof(text));
	print_string(key, NULL, text);
}

/* A mask is one big-endian number, so its first port is in its last byte. */
static void show_ports(const struct cursor *at, const char *key, const struct opa_field *field)
{
	const u8 *last = at->record + (at->bit + field->bits) / 8 - 1;
	u64 first = field->first_port + at->control * PORTS_PER_WORD;

	open_list(key);
	for (unsigned int i = 0; i < field->bits; i++)
		if (*(last - i / 8) >> i % 8 & 1)
			print_uint(NULL, NULL, first + i);
	print_close();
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

static void show_members(struct cursor *at, const struct opa_field *field)
{
	for (; field->form; field++)
		show_field(at, field);
}

static void show_struct(struct cursor *at, const char *key, const struct opa_field *members)
{
	if (!print_is_json() && fits_row(members))
		open_row(key);
	else
		open_object(key, NULL);
	show_members(at, members);
	print_close();
}

static void show_union(struct cursor *at, const char *key, const struct opa_field *field)
{
	struct cursor inside = *at;

	open_object(key, NULL);
	show_field(&inside, &field->members[at->control != field->first_if]);
	print_close();
	at->bit += opa_element_bits(field);
}

static void show_element(struct cursor *at, const char *key, const struct opa_field *field)
{
	struct opa_field_ref ref = { field, at->bit };
	const u8 *bytes = at->record + at->bit / 8;

	switch (field->form) {
	case OPA_RESERVED:
		break;
	case OPA_STRUCT:
		show_struct(at, key, field->members);
		break;
	case OPA_UNION:
		show_union(at, key, field);
		break;
	case OPA_TEXT:
		print_chars(key, NULL, bytes, field->bits / 8);
		break;
	case OPA_GID:
		print_format(key, NULL, "0x%016llx:0x%016llx", opa_bits(bytes, 0, 64),
			     opa_bits(bytes, 64, 64));
		break;
	case OPA_IP:
		show_ip(key, field, bytes);
		break;
	case OPA_PORTS:
		show_ports(at, key, field);
		break;
	default:
		opa_show_number(key, field, opa_read(ref, at->record));
	}
	at->bit += field->bits;
}

/* Each under its index or its range of indices. All such elements are whole bytes. */
static void show_runs(struct cursor *at, const struct opa_field *field, size_t count)
{
	size_t size = opa_element_bits(field) / 8, run;
	char label[sizeof("[65535-65535]")];

	for (size_t i = 0; i < count; i += run) {
		const u8 *first = at->record + at->bit / 8;

		run = 1;
		while (i + run < count && !memcmp(first, first + run * size, size))
			run++;
		snprintf(label, sizeof(label), run == 1 ? "[%u]" : "[%u-%u]", (u16)i,
			 (u16)(i + run - 1));
		show_element(at, label, field);
		at->bit += (run - 1) * size * 8;
	}
}

static size_t length_of(const struct cursor *at, const struct opa_field *field)
{
	if (field->count == OPA_COUNT_REST)
		return (at->size * 8 - at->bit) / field->bits;
	return field->count == OPA_COUNT_CONTROL ? at->control : (size_t)field->count;
}

static void show_field(struct cursor *at, const struct opa_field *field)
{
	size_t count = length_of(at, field);

	if (!field->count) {
		show_element(at, field->key, field);
		return;
	}
	if (!print_is_json() && (field->form == OPA_STRUCT || field->form == OPA_PORTS)) {
		open_array(field->key, NULL);
		show_runs(at, field, count);
	} else {
		open_list(field->key);
		while (count--)
			show_element(at, NULL, field);
	}
	print_close();
}

void opa_show_fields(const struct opa_field *layout, const u8 *data)
{
	show_members(&(struct cursor){ data, opa_layout_size(layout) }, layout);
}

static void show_record(const struct opa_reply *reply, const u8 *record)
{
	struct cursor at = { record, reply->stride, 0, opa_control(reply->type, record) };

	open_object(NULL, "\n");
	show_members(&at, reply->type->layout);
	print_close();
}

void opa_show_reply(const struct opa_reply *reply, const struct opa_query *query)
{
	size_t shown = 0;

	open_object(NULL, NULL);
	print_string("type", NULL, reply->type->name);
	open_array("records", NO_TEXT);
	for (size_t i = 0; i < reply->count; i++) {
		if (query && !opa_query_selects(query, opa_record(reply, i)))
			continue;
		show_record(reply, opa_record(reply, i));
		shown++;
	}
	print_close();
	if (reply->type->attribute == OPA_CABLE_INFO_RECORD)
		opa_show_cables(reply);
	print_newline();
	print_line("%zu record%s", shown, plural(shown));
	print_close();
}
