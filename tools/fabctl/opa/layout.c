// SPDX-License-Identifier: GPL-2.0
/* Finding, reading and writing the fields that a layout describes */

#include <assert.h>
#include <byteswap.h>
#include <sys/param.h>

#include "opa/types.h"

static size_t layout_bits(const struct opa_field *layout)
{
	size_t bits = 0;

	for (; layout->form; layout++)
		bits += opa_field_bits(layout);
	return bits;
}

size_t opa_element_bits(const struct opa_field *field)
{
	if (field->form == OPA_STRUCT)
		return layout_bits(field->members);
	if (field->form == OPA_UNION)
		return MAX(opa_field_bits(&field->members[0]), opa_field_bits(&field->members[1]));
	return field->bits;
}

size_t opa_field_bits(const struct opa_field *field)
{
	if (field->count < 0)
		return 0;
	return opa_element_bits(field) * (field->count ?: 1);
}

size_t opa_layout_size(const struct opa_field *layout)
{
	return layout_bits(layout) / 8;
}

bool opa_has_secret(const struct opa_field *layout)
{
	for (; layout->form; layout++)
		if (layout->secret || (layout->members && opa_has_secret(layout->members)))
			return true;
	return false;
}

const char *opa_name_of(const struct opa_name *names, u64 value)
{
	while (names->name && names->value != value)
		names++;
	return names->name;
}

static bool has_key(const struct opa_field *field, const char *key, size_t length)
{
	return field->key && !strncmp(field->key, key, length) && !field->key[length];
}

/* Paths, such as "rid.lid" or "cost[2].dlid", are constants: a wrong one is a bug. */
struct opa_field_ref opa_locate(const struct opa_field *layout, const char *path)
{
	struct opa_field_ref ref = { layout, 0 };
	bool in_union = false;

	for (;;) {
		size_t length = strcspn(path, ".[");

		for (; !has_key(ref.field, path, length); ref.field++) {
			assert(ref.field->form);
			if (!in_union)
				ref.bit += opa_field_bits(ref.field);
		}
		if (path[length] == '[')
			ref.bit += strtoul(path + length + 1, NULL, 10) *
				     opa_element_bits(ref.field);

		path = strchr(path, '.');
		if (!path)
			return ref;
		path++;
		in_union = ref.field->form == OPA_UNION;
		ref.field = ref.field->members;
	}
}

u64 opa_read(struct opa_field_ref ref, const u8 *record)
{
	const struct opa_field *field = ref.field;
	u64 value = get_bits(record, ref.bit + field->unused_bits,
				  field->bits - field->unused_bits);

	if (field->little_endian)
		value = bswap_64(value) >> (64 - field->bits);
	return value ^ field->scrambled;
}

/* Does not handle little-endian or scrambled fields, which no request sets. */
void opa_write(struct opa_field_ref ref, u8 *record, u64 value)
{
	size_t bit = ref.bit + ref.field->bits;

	for (; bit-- > ref.bit; value >>= 1) {
		record[bit / 8] &= ~(0x80 >> bit % 8);
		record[bit / 8] |= (value & 1) << (7 - bit % 8);
	}
}

u64 opa_get(const struct opa_field *layout, const char *path, const u8 *record)
{
	return opa_read(opa_locate(layout, path), record);
}
