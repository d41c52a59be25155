// SPDX-License-Identifier: GPL-2.0
/* Printing the records of an SA reply. */

#include "lib/print.h"
#include "opa/options.h"

static void print_record(const struct opa_reply *reply, const u8 *record)
{
	struct value_sink sink = print_sink();

	open_object(NULL, "\n");
	opa_decode_record(reply, record, &sink);
	print_close();
}

static void print_cables(const struct opa_reply *reply)
{
	struct opa_cable cable;

	open_array("cables", NO_TEXT);
	for (size_t i = 0; i < reply->count; i++) {
		if (!opa_decode_cable(reply, i, &cable))
			continue;
		open_object(NULL, "\n");
		print_uint("lid", "cable at lid %s", cable.lid);
		print_uint("port", " port %s\n", cable.port);
		print_items(&cable.fields);
		print_close();
		value_free(&cable.fields);
	}
	print_close();
}

void opa_print_reply(const struct opa_reply *reply, const struct opa_query *query)
{
	size_t shown = 0;

	open_object(NULL, NULL);
	print_string("type", NULL, reply->type->name);
	open_array("records", NO_TEXT);
	for (size_t i = 0; i < reply->count; i++) {
		if (query && !opa_query_selects(query, opa_record(reply, i)))
			continue;
		print_record(reply, opa_record(reply, i));
		shown++;
	}
	print_close();
	if (reply->type->attribute == OPA_CABLE_INFO_RECORD)
		print_cables(reply);
	print_newline();
	print_line("%zu record%s", shown, plural(shown));
	print_close();
}
