// SPDX-License-Identifier: GPL-2.0
/* The help texts, made from the tables of commands. */

#include <stdio.h>
#include <stdlib.h>

#include "cli/help.h"
#include "cli/options.h"
#include "lib/table.h"

static void print_option(struct table *table, const struct opt *opt)
{
	char letter[] = { '-', opt->letter, ',', '\0' };
	char *usage = xasprintf("  %3s --%s %s", opt->letter ? letter : "", opt->name,
				opt->argument ?: "");

	table_row(table, (const char *[]){ usage, opt->help });
	free(usage);
}

static void print_options(const struct command *command)
{
	struct column columns[] = { { .width = 26, .gap = 1 }, {} };
	struct table table = { columns, ARRAY_SIZE(columns) };
	const struct opt *opt;

	puts("\nOptions:");
	for (size_t i = 0; (opt = option_offered(command, i)); i++)
		print_option(&table, opt);
}

void help_command(const struct command *command)
{
	const struct opt *opt;

	printf("usage: fabctl %s", command->name);
	for (size_t i = 0; (opt = option_offered(command, i)); i++) {
		if (opt->required && opt->letter)
			printf(" -%c %s", opt->letter, opt->argument);
		else if (opt->required)
			printf(" --%s %s", opt->name, opt->argument);
	}
	if (command->operands)
		printf(" %s", command->operands);
	printf(" [OPTION...]\n\n%s\n", command->summary);
	print_options(command);
	printf("\nExample:\n  fabctl %s %s\n", command->name, command->example);
}

void help_list(command_list commands, const char *family)
{
	struct column columns[] = { { .gap = 2 }, { .width = 15, .gap = 1 }, {} };
	struct table table = { columns, ARRAY_SIZE(columns) };

	puts("usage: fabctl COMMAND [OPTION...]\n"
	     "       fabctl help COMMAND\n"
	     "       fabctl --version\n\nCommands:");
	for (; *commands; commands++)
		if (!family || command_in_family(*commands, family))
			table_row(&table,
				  (const char *[]){ "", (*commands)->name, (*commands)->summary });
	print_options(NULL);
	puts("\nExit status: 0 all in order, 1 drift or nodes that failed,\n"
	     "2 bad usage or configuration, 3 no fabric.\n"
	     "'fabctl help COMMAND' gives a command's own options and an example.");
}
