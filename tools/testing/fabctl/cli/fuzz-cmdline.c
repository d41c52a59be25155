// SPDX-License-Identifier: GPL-2.0
/* The input is a command line, one word per line. Accepted arguments must suit their command. */

#include "cli/cmdline.h"
#include "unit.h"

int fabctl_main(int argc, char **argv);

/* For its list of commands */
#define main fabctl_main
#include "main.c" /* NOLINT(bugprone-suspicious-include) */

#define MAX_WORDS	16

static void check_args(const struct command *command, const struct args *args)
{
	CHECK(args->count >= command->min_operands && args->count <= command->max_operands);
	CHECK(args->port >= 0 && args->port <= 254);
	CHECK(command->uses_port || (!args->ca && !args->port));
	CHECK(!args->ca || *args->ca);
	for (int i = 0; i <= args->count; i++)
		CHECK_EQ(!args->operands[i], i == args->count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = memcpy(xcalloc(size + 1, 1), data, size), *rest = size ? text : NULL;
	char *argv[MAX_WORDS + 1] = { "fabctl" };
	const struct command *command;
	int argc = 1, status;
	struct args args;

	while (rest && argc < MAX_WORDS)
		argv[argc++] = strsep(&rest, "\n");
	status = cmdline_parse(commands, argc, argv, &command, &args);
	CHECK(status == STATUS_OK || !command);
	if (command)
		check_args(command, &args);
	free(text);
	return 0;
}
