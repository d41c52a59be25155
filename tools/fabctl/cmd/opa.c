// SPDX-License-Identifier: GPL-2.0
/* The commands of "fabctl opa" */
#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "lib/complain.h"
#include "lib/file.h"
#include "lib/output.h"
#include "lib/print.h"
#include "lib/table.h"
#include "opa/settings.h"
#include "opa/show.h"
#include "survey/snapshot.h"

static const char settings_note[] =
	"These are settings, as the fabric manager holds them, and not measured congestion.";
static const char empty_note[] =
	"The SA has no congestion records, as when congestion control is disabled in opafm.xml.";

static struct {
	struct opa_query query;
	const char *file;
	double timeout;
} options = { .timeout = OPA_DEFAULT_TIMEOUT };

static int prepare_query(struct opa_query *query, const char *name)
{
	query->type = opa_type_named(name);
	if (!query->type)
		return fail(STATUS_USAGE,
			    "'%s' is no type of record; 'fabctl opa types' lists them", name);
	return opa_query_check(query);
}

static void write_raw(FILE *stream, void *context)
{
	const struct opa_reply *reply = context;

	fwrite(reply->mad, 1, reply->size, stream);
}

static int save_reply(const struct opa_type *type, struct opa_reply *reply)
{
	enum output_mode mode = opa_has_secret(type->layout) ? OUTPUT_SECRET : OUTPUT_UMASK;

	return output_write(options.file, mode, write_raw, reply);
}

static int run_query(const struct args *args)
{
	struct opa_query *query = &options.query;
	struct opa_reply reply;
	struct opa_sa sa;
	int status;

	status = prepare_query(query, args->operands[0]) ?:
		 opa_sa_open(&sa, args->ca, args->port, options.timeout);
	if (status)
		return status;
	status = opa_sa_ask(&sa, query, &reply);
	opa_sa_close(&sa);
	if (!status && sa.port.full_pkey == NO_PKEY)
		complain("warning: %s port %d is a limited member, so the SA may leave records out",
			 sa.port.id.ca, sa.port.id.number);

	/* Before the check, because a bad reply is the one most worth keeping */
	if (!status && options.file)
		status = save_reply(query->type, &reply);
	status = status ?: opa_sa_check(query, &reply);
	if (!status && !(options.file && output_is_stdout(options.file)))
		opa_show_reply(&reply, query);
	free(reply.buffer);
	return status;
}

static int run_decode(const struct args *args)
{
	struct opa_reply reply = {};
	int status;

	reply.buffer = file_read(args->operands[0], OPA_MAX_REPLY, &reply.size);
	if (!reply.buffer)
		return STATUS_USAGE;
	reply.mad = reply.buffer;
	status = opa_reply_parse(&reply, args->operands[0]);
	if (!status)
		opa_show_reply(&reply, NULL);
	free(reply.buffer);
	return status;
}

static int with_survey(const struct args *args, bool links,
		       int (*use)(struct survey *survey, bool empty))
{
	struct survey *survey;
	struct opa_sa sa;
	bool empty;
	int status;

	status = opa_sa_open(&sa, args->ca, args->port, options.timeout);
	if (status)
		return status;
	survey = survey_new(&sa.port.id);
	status = opa_survey(&sa, survey, links, &empty) ?: use(survey, empty);
	survey_free(survey);
	opa_sa_close(&sa);
	return status;
}

static int print_congestion(struct survey *survey, bool empty)
{
	open_object(NULL, NULL);
	print_string("note", "%s\n\n", settings_note);
	print_string("empty", empty ? "%s\n" : NO_TEXT, empty ? empty_note : NULL);
	survey_print(survey);
	print_close();
	return survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

static int run_congestion(const struct args *args)
{
	return with_survey(args, false, print_congestion);
}

static int write_snapshot(struct survey *survey, bool empty)
{
	int status = snapshot_write(options.file, "opa", survey);

	if (!status && empty && !output_is_stdout(options.file))
		print_line("%s", empty_note);
	return status;
}

static int run_snapshot(const struct args *args)
{
	return with_survey(args, true, write_snapshot);
}

/* Type @index of those that can be asked for, then NULL */
static const struct opa_type *usable_type(size_t index)
{
	const struct opa_type *type;

	for (unsigned int i = 0; (type = opa_type_at(i)); i++)
		if (type->layout && opa_type_named(type->name) == type && !index--)
			break;
	return type;
}

static const char *type_word(size_t index)
{
	const struct opa_type *type = usable_type(index);

	return type ? type->name : NULL;
}

static void print_type(struct table *table, const struct opa_type *type)
{
	char *attribute = xasprintf("0x%02x", type->attribute), *filters = NULL;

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
	free(attribute);
	free(filters);
}

static int run_types(const struct args *args)
{
	struct column columns[] = { { .width = 14, .gap = 1 }, { .gap = 2 }, { .width = 34 }, {} };
	struct table table = TABLE(columns);
	const struct opa_type *type;

	open_object(NULL, NULL);
	open_array("types", NO_TEXT);
	for (size_t i = 0; (type = usable_type(i)); i++)
		print_type(&table, type);
	print_close();
	print_close();
	return STATUS_OK;
}

#define TIMEOUT_OPTION \
	{ "timeout", 0, OPT_SECONDS, &options.timeout, "SECONDS", \
	  "wait this long for each of four tries (default 2)" }

static const struct opt query_opts[] = {
	{ "lid", 0, OPT_NUMBER, &options.query.numbers[OPA_BY_LID], "N",
	  "only this LID; for a path or trace, the destination", .max = 0xffffffff,
	  .given = &options.query.given[OPA_BY_LID] },
	{ "port", 0, OPT_NUMBER, &options.query.numbers[OPA_BY_PORT], "N",
	  "only this port number", .max = 0xff, .given = &options.query.given[OPA_BY_PORT] },
	{ "guid", 0, OPT_GUID, &options.query.numbers[OPA_BY_GUID], "GUID",
	  "only this GUID; for a path or trace, the destination",
	  .given = &options.query.given[OPA_BY_GUID] },
	{ "name", 0, OPT_STRING, &options.query.name, "NAME", "only this whole name",
	  .given = &options.query.given[OPA_BY_NAME] },
	{ "raw", 0, OPT_FILE, &options.file, "FILE", "also save the reply, for 'opa decode'" },
	TIMEOUT_OPTION,
	{}
};

static const struct opt congestion_opts[] = { TIMEOUT_OPTION, {} };

static const struct opt snapshot_opts[] = {
	{ "output", 'o', OPT_FILE, &options.file, "FILE", "where to write it", .required = true },
	TIMEOUT_OPTION,
	{}
};

const struct command opa_query_command = {
	.name = "opa query",
	.summary = "Ask Omni-Path's subnet administrator for records",
	.example = "portinfo --lid 9 --port 5",
	.run = run_query,
	.opts = query_opts,
	.uses_port = true,
	.operands = "TYPE",
	.min_operands = 1,
	.max_operands = 1,
	.operand_word = type_word,
};

const struct command opa_types_command = {
	.name = "opa types",
	.summary = "List the types of records, with their filters",
	.example = "--json",
	.run = run_types,
};

const struct command opa_decode_command = {
	.name = "opa decode",
	.summary = "Show the records in a saved reply",
	.example = "nodes.raw",
	.run = run_decode,
	.operands = "FILE",
	.min_operands = 1,
	.max_operands = 1,
};

const struct command opa_congestion_command = {
	.name = "opa congestion",
	.summary = "Show the congestion settings, outliers first",
	.example = "-C hfi1_0",
	.run = run_congestion,
	.opts = congestion_opts,
	.uses_port = true,
};

const struct command opa_snapshot_command = {
	.name = "opa snapshot",
	.summary = "Save the congestion settings and links, for 'diff'",
	.example = "-o monday.json",
	.run = run_snapshot,
	.opts = snapshot_opts,
	.uses_port = true,
};
