/* SPDX-License-Identifier: GPL-2.0 */
/* From the command line to a command and its arguments. */
#ifndef FABCTL_CLI_CMDLINE_H
#define FABCTL_CLI_CMDLINE_H

#include "cli/command.h"

extern const char fabctl_version[];

/*
 * Set @command to the one to run. It is NULL if the words have been answered
 * already, by help, the version or a complaint. Returns a status.
 */
int cmdline_parse(command_list commands, int argc, char **argv, const struct command **command,
		  struct args *args);

#endif
