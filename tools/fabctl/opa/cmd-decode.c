// SPDX-License-Identifier: GPL-2.0
/* fabctl opa decode */

#include <stdlib.h>

#include "cli/command.h"
#include "lib/complain.h"
#include "lib/file.h"
#include "opa/options.h"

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
