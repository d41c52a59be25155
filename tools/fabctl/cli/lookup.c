// SPDX-License-Identifier: GPL-2.0
/* Looking up a command by its name. */

#include "cli/cmdline.h"

bool command_in_family(const struct command *command, const char *family)
{
	size_t length = strcspn(command->name, " ");

	return strlen(family) == length && !strncmp(command->name, family, length);
}

const struct command *command_find(command_list commands, int count, char **words, int *used)
{
	for (; count && commands->command; commands++) {
		const char *blank = strchr(commands->command->name, ' ');

		*used = blank ? 2 : 1;
		if (command_in_family(commands->command, words[0]) &&
		    (!blank || (count > 1 && !strcmp(blank + 1, words[1]))))
			return commands->command;
	}
	return NULL;
}
