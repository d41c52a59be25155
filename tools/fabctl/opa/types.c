// SPDX-License-Identifier: GPL-2.0
/* Looking a type up in the tables of records-*.c */

#include <strings.h>

#include "opa/types.h"

static const struct opa_type *const tables[] = {
	opa_node_types, opa_port_types, opa_table_types, opa_congestion_types,
	opa_path_types, opa_service_types, NULL
};

/* Returns NULL after the last type. */
const struct opa_type *opa_type_at(unsigned int index)
{
	for (const struct opa_type *const *table = tables; *table; table++)
		for (const struct opa_type *type = *table; type->name; type++)
			if (!index--)
				return type;
	return NULL;
}

/* If a record has two forms, this returns the first, which is the one to request. */
const struct opa_type *opa_type_named(const char *name)
{
	const struct opa_type *type;

	for (unsigned int i = 0; (type = opa_type_at(i)); i++)
		if (!strcasecmp(type->name, name))
			break;
	return type;
}

/* Returns the InfiniBand or Omni-Path form as requested, or the other if there is only one. */
const struct opa_type *opa_type_of(u16 attribute, bool infiniband)
{
	const struct opa_type *type, *other = NULL;

	for (unsigned int i = 0; (type = opa_type_at(i)); i++) {
		if (type->attribute != attribute)
			continue;
		if (type->infiniband == infiniband)
			return type;
		other = type;
	}
	return other;
}

u64 opa_control(const struct opa_type *type, const u8 *record)
{
	u64 sum = 0;

	for (int i = 0; i < 2 && type->control[i]; i++)
		sum += opa_get(type->layout, type->control[i], record);
	return sum;
}

const struct opa_type *opa_usable_type(size_t index)
{
	const struct opa_type *type;

	for (unsigned int i = 0; (type = opa_type_at(i)); i++)
		if (type->layout && opa_type_named(type->name) == type && !index--)
			break;
	return type;
}
