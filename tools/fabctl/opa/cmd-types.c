// SPDX-License-Identifier: GPL-2.0
/* fabctl opa types */

#include "cli/command.h"
#include "lib/print.h"
#include "opa/mad.h"

static void print_type(struct table *table, const struct opa_type *type)
{
	__autofree char *attribute = xasprintf("0x%02x", type->attribute), *filters = NULL;

	open_object(NULL, NO_TEXT);
	print_string("type", NO_TEXT, type->name);
	print_uint("attribute", NO_TEXT, type->attribute);
	print_string("title", NO_TEXT, type->title);
	open_array("filters", NO_TEXT);
	for (int id = 0; id < OPA_FILTERS; id++) {
		if (!type->filters[id].path)
			continue;
		print_string(NULL, NO_TEXT, opa_filter_names[id]);
		append(&filters, " --%s", opa_filter_names[id]);
	}
	print_close();
	print_close();

	table_row(table, (const char *[]){ type->name, attribute, type->title, filters ?: "" });
}

static int run_types(const struct args *args)
{
	struct column columns[] = { { .width = 14, .gap = 1 }, { .gap = 2 }, { .width = 34 }, {} };
	struct table table = { columns, ARRAY_SIZE(columns) };
	const struct opa_type *type;

	open_object(NULL, NULL);
	open_array("types", NO_TEXT);
	for (size_t i = 0; (type = opa_usable_type(i)); i++)
		print_type(&table, type);
	print_close();
	print_close();
	return STATUS_OK;
}

const struct command opa_types_command = {
	.name = "opa types",
	.summary = "List the types of records, with their filters",
	.example = "--json",
	.run = run_types,
};
