// SPDX-License-Identifier: GPL-2.0
/* Reading a saved result of "ib top". */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ib/top/saved.h"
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
	struct document_entry root = { "kind", "victims" };
	struct reader *reader = context;

	if (document_read_entry(&reader->document, &root, sizeof(struct ib_saved_root)))
		ib_saved_top_add_root(reader->top, root.id, root.text, root.number);
	document_entry_free(&root);
}

static void count_item(const char *unused, void *context)
{
	struct reader *reader = context;

	json_skip(&reader->document.json);
	++*reader->total;
}

static void read_complete(struct reader *reader)
{
	struct value value = json_read_scalar(&reader->document.json);

	value_is_bool(&value, &reader->top->complete);
	value_free(&value);
}

static void read_gbps(struct reader *reader)
{
	struct value value = json_read_scalar(&reader->document.json);
	bool truth;

	if (value.type == VALUE_NUMBER)
		reader->top->gbps = value.number;
	else if (value.type == VALUE_LITERAL && !value_is_bool(&value, &truth))
		reader->top->gbps = strtod(value.text, NULL);
	value_free(&value);
}

static void read_member(const char *key, void *context)
{
	struct reader *reader = context;
	struct json_reader *json = &reader->document.json;

	for (enum ib_total i = 0; i < IB_TOTALS; i++) {
		if (strcmp(key, ib_total_names[i].key) != 0)
			continue;
		reader->total = &reader->top->totals[i];
		if (i < IB_CYCLES)
			reader->has_totals[i] = json_read_number(json, NONE, reader->total);
		else
			reader->has_totals[i] = json_read_array(json, count_item, reader);
		return;
	}
	if (!strcmp(key, "roots"))
		reader->has_roots = json_read_array(json, read_root, reader);
	else if (!strcmp(key, "time"))
		document_read_string(&reader->document, &reader->top->time);
	else if (!strcmp(key, "complete"))
		read_complete(reader);
	else if (!strcmp(key, "gbps_to_hosts"))
		read_gbps(reader);
	else
		json_skip(json);
}

static void check_members(void *context)
{
	struct reader *reader = context;

	document_require(&reader->document, reader->top->time, "time");
	document_require(&reader->document, reader->has_roots, "roots");
	for (enum ib_total i = 0; i < IB_TOTALS; i++)
		document_require(&reader->document, reader->has_totals[i], ib_total_names[i].key);
}

static int load(struct ib_saved_top *top, const char *name, const char *text, char **why)
{
	static const struct document_type type = {
		IB_TOP_FORMAT, IB_TOP_VERSION, "a result of 'ib top'", read_member, check_members
	};
	struct reader reader = { .top = top };

	*top = (struct ib_saved_top){ .gbps = NAN };
	return document_read(&reader.document, &type, name, text, why);
}

int ib_saved_top_read(struct ib_saved_top *top, const char *path, char **why)
{
	return load(top, path, NULL, why);
}

char *ib_saved_top_check(const char *text)
{
	struct ib_saved_top top;
	char *why = NULL;

	load(&top, "it", text, &why);
	ib_saved_top_free(&top);
	return why;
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
