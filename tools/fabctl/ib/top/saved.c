// SPDX-License-Identifier: GPL-2.0
/* Loading a saved result of "ib top". */

#include <math.h>

#include "ib/top/saved.h"

const struct ib_total_name ib_total_names[IB_TOTALS] = {
	[IB_PORTS] = { "ports", "linked ports" },
	[IB_WAITING] = { "waiting", "waiting ports" },
	[IB_CYCLES] = { "cycles", "cycles of waiting ports" },
	[IB_WITH_ERRORS] = { "errors", "ports with new errors" },
	[IB_SLOW_LINKS] = { "slow_links", "links below their rate" },
};

struct reader {
	struct survey_loader loader;
	struct ib_saved_top *top;
	bool has_roots, has_totals[IB_TOTALS];
	u64 *total;		/* the total whose array is being counted */
};

void ib_saved_top_add_root(struct ib_saved_top *top, struct identity id, const char *kind,
			   u64 victims)
{
	id.name = xstrdup(id.name);
	list_add(&top->roots, id, xstrdup(kind), victims);
}

static void read_root(const char *unused, void *context)
{
	struct survey_entry root = { "kind", "victims" };
	struct reader *reader = context;

	if (survey_load_entry(&reader->loader, &root, sizeof(struct ib_saved_root)))
		ib_saved_top_add_root(reader->top, root.id, root.text, root.number);
	survey_entry_free(&root);
}

static void count_item(const char *unused, void *context)
{
	struct reader *reader = context;

	json_skip(reader->loader.json);
	++*reader->total;
}

static void read_complete(struct reader *reader)
{
	struct value value = json_read_scalar(reader->loader.json);

	value_is_bool(&value, &reader->top->complete);
	value_free(&value);
}

static void read_gbps(struct reader *reader)
{
	struct value value = json_read_scalar(reader->loader.json);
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
	struct json_reader *json = reader->loader.json;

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
		survey_load_string(&reader->loader, &reader->top->time);
	else if (!strcmp(key, "complete"))
		read_complete(reader);
	else if (!strcmp(key, "gbps_to_hosts"))
		read_gbps(reader);
	else
		json_skip(json);
}

static char *load(struct json_reader *json, u64 version, void *top)
{
	struct reader reader = { { json }, top };

	reader.top->gbps = NAN;
	json_read_object(json, read_member, &reader);
	survey_require(&reader.loader, reader.top->time, "time");
	survey_require(&reader.loader, reader.has_roots, "roots");
	for (enum ib_total i = 0; i < IB_TOTALS; i++)
		survey_require(&reader.loader, reader.has_totals[i], ib_total_names[i].key);
	return survey_loader_error(&reader.loader);
}

void ib_saved_top_free(void *data)
{
	struct ib_saved_top *top = data;

	for_each(root, &top->roots) {
		free((char *)root->id.name);
		free(root->kind);
	}
	free(top->roots.items);
	free(top->time);
}

const struct document_format ib_top_format = {
	"fabctl-ib-top", 1, SURVEY_FILE_LIMIT, "a result of 'ib top'", "'fabctl ib top'",
	sizeof(struct ib_saved_top), load, ib_saved_top_free,
};
