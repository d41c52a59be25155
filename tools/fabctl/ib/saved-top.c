// SPDX-License-Identifier: GPL-2.0
/* Reading a saved result of "ib top". */

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "ib/saved-top.h"
#include "survey/document.h"

const struct ib_total_name ib_total_names[IB_TOTALS] = {
	[IB_PORTS] = { "ports", "linked ports" },
	[IB_WAITING] = { "waiting", "waiting ports" },
	[IB_CYCLES] = { "cycles", "cycles of waiting ports" },
	[IB_WITH_ERRORS] = { "errors", "ports with new errors" },
	[IB_SLOW_LINKS] = { "slow_links", "links below their rate" },
};

struct reader {
	struct document document;
	struct ib_saved_top *top;
	bool has_roots, has_totals[IB_TOTALS];
	u64 *total;		/* that is being counted */
};

void ib_saved_top_add_root(struct ib_saved_top *top, struct identity id, const char *kind,
			   u64 victims)
{
	id.name = xstrdup(id.name);
	list_add(&top->roots, id, xstrdup(kind), victims);
}

static void read_root(const char *unused, void *context)
{
	struct reader *reader = context;
	struct document *document = &reader->document;
	struct json_object *root = json_read_value(&document->json);
	struct identity id = document_identity(document, root);
	const char *kind = document_string(document, root, "kind");

	ib_saved_top_add_root(reader->top, id, kind,
			      document_number(document, root, "victims", UINT32_MAX));
	json_object_put(root);
}

static void count_item(const char *unused, void *context)
{
	struct reader *reader = context;

	json_object_put(json_read_value(&reader->document.json));
	++*reader->total;
}

static void take_value(struct reader *reader, const char *key, struct json_object *value)
{
	struct ib_saved_top *top = reader->top;
	bool is_count = json_object_is_type(value, json_type_int);

	if (!strcmp(key, "complete"))
		top->complete = json_object_get_boolean(value);
	if (!strcmp(key, "gbps_to_hosts") &&
	    (is_count || json_object_is_type(value, json_type_double)))
		top->gbps = json_object_get_double(value);
	for (enum ib_total i = IB_PORTS; i < IB_CYCLES; i++) {
		if (strcmp(key, ib_total_names[i].key) != 0)
			continue;
		reader->has_totals[i] = is_count && json_object_get_int64(value) >= 0;
		top->totals[i] = json_object_get_uint64(value);
	}
	json_object_put(value);
}

static void read_member(const char *key, void *context)
{
	struct reader *reader = context;
	struct json_reader *json = &reader->document.json;

	for (enum ib_total i = IB_CYCLES; i < IB_TOTALS; i++) {
		if (strcmp(key, ib_total_names[i].key) != 0)
			continue;
		reader->total = &reader->top->totals[i];
		reader->has_totals[i] = json_read_array(json, count_item, reader);
		return;
	}
	if (!strcmp(key, "roots"))
		reader->has_roots = json_read_array(json, read_root, reader);
	else if (!strcmp(key, "time"))
		document_read_string(&reader->document, &reader->top->time);
	else
		take_value(reader, key, json_read_value(json));
}

static void check_members(void *context)
{
	struct reader *reader = context;

	document_require(&reader->document, reader->top->time, "time");
	document_require(&reader->document, reader->has_roots, "roots");
	for (enum ib_total i = 0; i < IB_TOTALS; i++)
		document_require(&reader->document, reader->has_totals[i], ib_total_names[i].key);
}

int ib_saved_top_read(struct ib_saved_top *top, const char *path, char **why)
{
	static const struct document_type type = {
		IB_TOP_FORMAT, IB_TOP_VERSION, "a result of 'ib top'", read_member, check_members
	};
	struct reader reader = { .top = top };
	int status;

	*top = (struct ib_saved_top){ .gbps = NAN };
	status = document_read(&reader.document, &type, path, why);
	free(reader.document.format);
	return status;
}

void ib_saved_top_free(struct ib_saved_top *top)
{
	for_each(root, &top->roots) {
		free((char *)root->id.name);
		free(root->kind);
	}
	free(top->roots.items);
	free(top->time);
}
