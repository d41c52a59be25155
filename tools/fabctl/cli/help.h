/* SPDX-License-Identifier: GPL-2.0 */
/* The help texts, made from the tables of commands. */
#ifndef FABCTL_CLI_HELP_H
#define FABCTL_CLI_HELP_H

#include "cli/command.h"

void help_command(const struct command *command);

/* The commands whose first word is @family, or all for NULL */
void help_list(command_list commands, const char *family);

#endif
