// SPDX-License-Identifier: GPL-2.0
/* The help, generated from the descriptions of the commands. */

#include <sys/param.h>

#include "cli/cmdline.h"
#include "lib/print.h"
#include "lib/text.h"

#define OPTION_WIDTH	27

static void print_option(const struct opt *opt)
{
	__autofree char *help = xasprintf("%s%s", opt->help, opt->required ? " (required)" : "");
	char letter[] = { '-', opt->letter, ',', '\0' };
	int used = printf("  %3s --%s %s ", opt->letter ? letter : "", opt->name,
			  opt->argument ?: "");

	for (const char *text = help; *text; used = 0) {
		int indent = MAX(used, OPTION_WIDTH);
		int length = text_wrap(text, FOLD_WIDTH - indent, WRAP_PHRASES);

		printf("%*s%.*s\n", indent - used, "", length, text);
		text += length + (text[length] == ' ');
	}
}

void help_command(const struct command *command)
{
	const struct opt *opt;

	printf("usage: fabctl %s", command->name);
	for (size_t i = 0; (opt = option_at(command, i)); i++) {
		if (opt->required && opt->letter)
			printf(" -%c %s", opt->letter, opt->argument);
		else if (opt->required)
			printf(" --%s %s", opt->name, opt->argument);
	}
	if (command->operands)
		printf(" %s", command->operands);
	printf(" [OPTION...]\n\n%s\n", command->summary);
	puts("\nOptions:");
	for (size_t i = 0; (opt = option_at(command, i)); i++)
		print_option(opt);
	printf("\nExample:\n  fabctl %s %s\n", command->name, command->example);
}

void help_list(command_list commands, const char *family)
{
	const char *heading = NULL;

	puts("usage: fabctl COMMAND [OPTION...]\n"
	     "       fabctl help COMMAND\n"
	     "       fabctl --version");
	for (; commands->command; commands++) {
		heading = commands->heading ?: heading;
		if (family && !command_in_family(commands->command, family))
			continue;
		if (heading)
			printf("\n%s:\n", heading);
		heading = NULL;
		printf("  %-15s %s\n", commands->command->name, commands->command->summary);
	}
	puts("\nEvery command takes --json. 'fabctl help COMMAND' lists its other options.\n"
	     "Exit status: 0 success, 1 a fault, a difference or a node that failed,\n"
	     "2 bad usage or configuration, 3 no fabric or RDMA device.");
}
