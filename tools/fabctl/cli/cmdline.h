/* SPDX-License-Identifier: GPL-2.0 */
/* The command-line parser, with its help and completion. */
#ifndef FABCTL_CLI_CMDLINE_H
#define FABCTL_CLI_CMDLINE_H

#include "cli/command.h"

/* An array of these ends with an empty entry. */
struct command_entry {
	const struct command *command;
	const char *heading;	/* if set, it starts a group of commands in the help */
};

typedef const struct command_entry command_list[];

extern const char fabctl_version[];

/*
 * Set @command to the command to run, or to NULL if the command line has been answered
 * already with the help, the version or an error. Returns an enum status.
 */
int cmdline_parse(command_list commands, int argc, char **argv, const struct command **command,
		  struct args *args);

/* The rest is private to cli/. */

/* A family is the first word of a command's name, such as "ib". */
bool command_in_family(const struct command *command, const char *family);
/* Returns the command that @words start with, or NULL. @used gets the words in its name. */
const struct command *command_find(command_list commands, int count, char **words, int *used);

/* Returns option number @index of @command, which may be NULL, or NULL past the last one. */
const struct opt *option_at(const struct command *command, size_t index);
/* Returns the option that @word names, if the next word is that option's argument. */
const struct opt *option_wanting_argument(const struct command *command, const char *word);
/* Prints any error, and returns an enum status. With --help, no option is required. */
int options_parse(const struct command *command, int argc, char **argv, struct args *args);

/* Each prints an error with the closest known names, and returns STATUS_USAGE. */
int unknown_command(command_list commands, const char *family, const char *word);
int unknown_option(const struct command *command, const char *word);

void help_command(const struct command *command);
/* List the commands of @family, or all commands if it is NULL. */
void help_list(command_list commands, const char *family);

/* Print the completions of the last of @words. Fails if the shell should complete a file name. */
int complete(command_list commands, int count, char **words);

#endif
