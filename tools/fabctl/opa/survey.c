// SPDX-License-Identifier: GPL-2.0
/*
 * Joining the congestion records with the nodes that have them.
 *
 * Every record here starts with its id: a big-endian LID, and perhaps a port or
 * block number. So memcmp() sorts them, and one pass over all tables joins them.
 */

#include "opa/survey.h"

#define LID_SIZE	4
#define NO_LID		(1ULL << 32)
#define NODE_SWITCH	2
#define NO_RECORDS	(UMAD_SA_STATUS_NO_RECORDS << 8)

struct table {
	const struct opa_source *source;
	struct opa_reply reply;
	const u8 **records;	/* sorted, and one for each id */
	size_t count;
	size_t next;
};

/* The node records come first. */
struct fabric {
	struct table tables[1 + OPA_CONGESTION_SOURCES + 1];
	size_t count;
	struct survey *survey;
};

static u32 lid_of(const u8 *record)
{
	return get_bits(record, 0, 8 * LID_SIZE);
}

static int by_id(const void *left, const void *right, void *table)
{
	const u8 *a = *(const u8 *const *)left, *b = *(const u8 *const *)right;

	return memcmp(a, b, ((struct table *)table)->source->id_size) ?: (a > b) - (a < b);
}

/* Drops records with LID 0: the manager repeats a switch's HFI settings so for each port. */
static void sort_records(struct table *table)
{
	const u8 **records = xcalloc(table->reply.count + 1, sizeof(*records));
	size_t id_size = table->source->id_size;

	for (size_t i = 0; i < table->reply.count; i++)
		records[i] = opa_record(&table->reply, i);
	qsort_r(records, table->reply.count, sizeof(*records), by_id, table);

	for (size_t i = 0; i < table->reply.count; i++)
		if (lid_of(records[i]) &&
		    (!table->count || memcmp(records[table->count - 1], records[i], id_size) != 0))
			records[table->count++] = records[i];
	table->records = records;
}

static int fetch(struct opa_sa *sa, struct fabric *fabric, const struct opa_source *source,
		 char **why)
{
	struct opa_query query = { opa_type_named(source->type) };
	struct table *table = &fabric->tables[fabric->count++];
	int status;

	table->source = source;
	status = opa_sa_query(sa, &query, &table->reply, why);
	if (!status && opa_reply_status(&table->reply) != NO_RECORDS)
		status = opa_sa_check(&query, &table->reply, why);
	if (!status)
		sort_records(table);
	return status;
}

static u64 next_lid(const struct fabric *fabric)
{
	u64 lid = NO_LID;

	for (const struct table *t = fabric->tables; t < fabric->tables + fabric->count; t++)
		if (t->next < t->count && lid_of(t->records[t->next]) < lid)
			lid = lid_of(t->records[t->next]);
	return lid;
}

static void take_run(struct table *table, struct opa_run *run)
{
	run->type = table->reply.type;
	run->records = table->records + table->next;
	for (run->count = 0; table->next < table->count; table->next++, run->count++)
		if (lid_of(table->records[table->next]) != run->node.lid)
			break;
}

/* Fills in run->node. The caller frees its name. */
static enum opa_role identify(struct opa_run *run)
{
	const struct opa_field *layout = run->type->layout;
	struct opa_field_ref name = opa_locate(layout, "node_desc");
	const u8 *record = run->records[0];

	run->node.name = xasprintf("%.*s", (int)name.field->bits / 8, record + name.bit / 8);
	run->node.guid = opa_get(layout, "node_info.node_guid", record);
	if (opa_get(layout, "node_info.node_type", record) == NODE_SWITCH)
		return OPA_SWITCH;
	run->node.port = opa_get(layout, "node_info.u1.local_port_num", record);
	return OPA_HFI;
}

static bool add_run(const struct opa_source *source, struct opa_run *run, enum opa_role role)
{
	run->source = source;
	run->kind = source->kinds[role];
	if (!run->count || !run->kind)
		return !source->required[role];
	return source->add(run);
}

static void add_node(struct fabric *fabric, struct opa_run *run)
{
	__autofree char *cause = NULL;
	enum opa_role role = identify(run);

	for (size_t i = 1; i < fabric->count; i++) {
		const struct opa_source *source = fabric->tables[i].source;

		take_run(&fabric->tables[i], run);
		if (!add_run(source, run, role))
			append(&cause, "%s %s", cause ? "," : "the SA lacks these records for it:",
			       source->type);
	}
	if (cause)
		survey_add_member(&fabric->survey->failed, &run->node, cause);
	free((char *)run->node.name);
}

static void add_lid(struct fabric *fabric, u32 lid)
{
	struct opa_run run = { .survey = fabric->survey, .node = { .lid = lid, .name = "" } };

	take_run(&fabric->tables[0], &run);
	if (run.count) {
		add_node(fabric, &run);
		return;
	}
	for (size_t i = 1; i < fabric->count; i++)
		take_run(&fabric->tables[i], &run);
	survey_add_member(&fabric->survey->failed, &run.node,
			  "the SA has settings for this LID but no node record; the fabric may have changed");
}

static void drop_tables(struct fabric *fabric, size_t keep)
{
	while (fabric->count > keep) {
		struct table *table = &fabric->tables[--fabric->count];

		free(table->reply.buffer);
		free(table->records);
		*table = (struct table){};
	}
}

static int fetch_all(struct opa_sa *sa, struct fabric *fabric, bool links, bool *empty, char **why)
{
	static const struct opa_source nodes = { "node", LID_SIZE };
	int status = fetch(sa, fabric, &nodes, why);

	if (!status && !fabric->tables[0].count)
		return fail_why(why, STATUS_NO_FABRIC,
			    "the SA knows no nodes; the manager may not have swept the fabric yet");

	*empty = true;
	for (size_t i = 0; i < OPA_CONGESTION_SOURCES && !status; i++) {
		status = fetch(sa, fabric, &opa_congestion_sources[i], why);
		if (fabric->tables[fabric->count - 1].count)
			*empty = false;
	}
	/* With congestion control off, missing records do not make a node fail. */
	if (*empty)
		drop_tables(fabric, 1);
	return !status && links ? fetch(sa, fabric, &opa_link_source, why) : status;
}

int opa_survey(struct opa_sa *sa, struct survey *survey, bool links, bool *empty, char **why)
{
	struct fabric fabric = { .survey = survey };
	int status = fetch_all(sa, &fabric, links, empty, why);
	u64 lid;

	while (!status && (lid = next_lid(&fabric)) != NO_LID)
		add_lid(&fabric, lid);
	drop_tables(&fabric, 0);
	survey_sort(survey);
	return status;
}
