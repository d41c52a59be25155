// SPDX-License-Identifier: GPL-2.0
/* The help texts, made from the tables of commands. */

#include <stdio.h>
#include <sys/param.h>

#include "cli/help.h"
#include "cli/options.h"
#include "lib/print.h"
#include "lib/text.h"

#define WIDTH		80
#define OPTION_WIDTH	27

static void print_option(const struct opt *opt)
{
	char letter[] = { '-', opt->letter, ',', '\0' };
	int used = printf("  %3s --%s %s ", opt->letter ? letter : "", opt->name,
			  opt->argument ?: "");

	for (const char *text = opt->help; *text; used = 0) {
		int indent = MAX(used, OPTION_WIDTH);
		int length = text_wrap(text, WIDTH - indent, WRAP_PHRASES);

		printf("%*s%.*s\n", indent - used, "", length, text);
		text += length + (text[length] == ' ');
	}
}

static void print_options(const struct command *command)
{
	const struct opt *opt;

	puts("\nOptions:");
	for (size_t i = 0; (opt = option_offered(command, i)); i++)
		print_option(opt);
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
