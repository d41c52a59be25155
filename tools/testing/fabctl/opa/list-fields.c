// SPDX-License-Identifier: GPL-2.0
/* Print "TYPE PATH FIRST-BIT BITS" for each field in fabctl's tables, and each record's size. */
#include <stdio.h>
#include <stdlib.h>

#include "opa/types.h"

static void list(const char *prefix, const struct opa_field *field, size_t bit, bool in_union);

/* Of a list of structures, the first and the last show its stride and its length. */
static void list_members(const char *path, const struct opa_field *field, size_t bit)
{
	char *prefix = xasprintf(field->count ? "%s[0]." : "%s.", path);

	list(prefix, field->members, bit, field->form == OPA_UNION);
	free(prefix);
	if (field->count < 2)
		return;
	prefix = xasprintf("%s[%d].", path, field->count - 1);
	list(prefix, field->members, bit + (field->count - 1) * opa_element_bits(field), false);
	free(prefix);
}

static void list_field(const char *path, const struct opa_field *field, size_t bit)
{
	if (field->members)
		list_members(path, field, bit);
	else if (field->count)
		printf("%s[%d] %zu %u\n", path, field->count > 0 ? field->count : 0,
		       bit + field->unused_bits, field->bits - field->unused_bits);
	else
		printf("%s %zu %u\n", path, bit, field->bits);
}

static void list(const char *prefix, const struct opa_field *field, size_t bit, bool in_union)
{
	for (; field->form; field++) {
		if (field->key) {
			char *path = xasprintf("%s%s", prefix, field->key);

			list_field(path, field, bit);
			free(path);
		}
		if (!in_union)
			bit += opa_field_bits(field);
	}
}

int main(void)
{
	const struct opa_type *type;

	for (unsigned int i = 0; (type = opa_type_at(i)); i++) {
		char *prefix = xasprintf("%s%s ", type->name,
					 opa_type_named(type->name) == type ? "" : "/opa");

		printf("%sattribute %d\n", prefix, type->attribute);
		if (type->layout) {
			printf("%ssize %zu\n", prefix, opa_layout_size(type->layout));
			list(prefix, type->layout, 0, false);
		}
		free(prefix);
	}
	return 0;
}
