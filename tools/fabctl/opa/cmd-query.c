// SPDX-License-Identifier: GPL-2.0
/* fabctl opa query, and fabctl opa decode for the replies that it saves */

#include "lib/complain.h"
#include "lib/file.h"
#include "lib/output.h"
#include "opa/options.h"
#include "opa/sa.h"

static struct opa_query query;
static const char *raw_path;
static double timeout = OPA_DEFAULT_TIMEOUT;

static void write_raw(FILE *stream, void *context)
{
	const struct opa_reply *reply = context;

	fwrite(reply->mad, 1, reply->size, stream);
}

static int save_reply(struct opa_reply *reply)
{
	enum output_mode mode = opa_has_secret(query.type->layout) ? OUTPUT_SECRET : OUTPUT_UMASK;

	return raw_path ? output_write(raw_path, mode, write_raw, reply) : STATUS_OK;
}

static int send_query(const struct args *args, struct opa_reply *reply, char **why)
{
	struct opa_sa sa;
	int status;

	status = opa_sa_open(&sa, args->ca, args->port, timeout, why);
	if (status)
		return status;
	status = opa_sa_query(&sa, &query, reply, why);
	opa_sa_close(&sa);
	if (!status && sa.port.full_pkey == NO_PKEY)
		complain("warning: %s port %d is a limited member, so the SA may leave records out",
			 sa.port.id.ca, sa.port.id.number);
	return status;
}

static int run_query(const struct args *args)
{
	struct opa_reply reply = {};
	char *why = NULL;
	int status;

	query.type = opa_type_named(args->operands[0]);
	if (!query.type)
		return fail(STATUS_USAGE,
			    "'%s' is not a record type; 'fabctl opa types' lists them",
			    args->operands[0]);

	/* Save the reply before checking it, because a bad one is the most useful to keep. */
	status = opa_query_check(&query, &why) ?: send_query(args, &reply,
							     &why) ?: save_reply(&reply) ?:
		 opa_sa_check(&query, &reply, &why);
	if (!status && !(raw_path && output_is_stdout(raw_path)))
		opa_print_reply(&reply, &query);
	free(reply.buffer);
	return fail_with(status, why);
}

static const char *type_word(size_t index)
{
	const struct opa_type *type = opa_usable_type(index);

	return type ? type->name : NULL;
}

static const struct opt query_opts[] = {
	{ "lid", 0, OPT_NUMBER, &query.numbers[OPA_BY_LID], "N",
	  "only this LID; for a path or trace, the destination (default: all)", .max = 0xffffffff,
	  .given = &query.given[OPA_BY_LID] },
	{ "port", 0, OPT_NUMBER, &query.numbers[OPA_BY_PORT], "N",
	  "only this port number (default: all)", .max = 0xff, .given = &query.given[OPA_BY_PORT] },
	{ "guid", 0, OPT_GUID, &query.numbers[OPA_BY_GUID], "GUID",
	  "only this GUID; for a path or trace, the destination (default: all)",
	  .given = &query.given[OPA_BY_GUID] },
	{ "name", 0, OPT_STRING, &query.name, "NAME", "only this exact name (default: all)",
	  .given = &query.given[OPA_BY_NAME] },
	{ "raw", 0, OPT_FILE, &raw_path, "FILE",
	  "also save the reply, for 'opa decode' (default: not saved)" },
	OPA_TIMEOUT_OPTION(&timeout),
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

static int run_decode(const struct args *args)
{
	struct opa_reply reply = {};
	char *why = NULL;
	int status;

	reply.buffer = file_read(args->operands[0], OPA_MAX_REPLY, &reply.size, &why);
	reply.mad = reply.buffer;
	status = reply.mad ? opa_reply_parse(&reply, args->operands[0], &why) : STATUS_USAGE;
	if (!status)
		opa_print_reply(&reply, NULL);
	free(reply.buffer);
	return fail_with(status, why);
}

const struct command opa_decode_command = {
	.name = "opa decode",
	.summary = "Show the records in a saved reply",
	.example = "nodes.raw",
	.run = run_decode,
	.operands = "FILE",
	.min_operands = 1,
	.max_operands = 1,
};
