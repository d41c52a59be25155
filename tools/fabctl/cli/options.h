/* SPDX-License-Identifier: GPL-2.0 */
/* The options of one command. */
#ifndef FABCTL_CLI_OPTIONS_H
#define FABCTL_CLI_OPTIONS_H

#include "cli/command.h"

/* Option @index of those that have an effect on @command, which may be NULL; then NULL */
const struct opt *option_offered(const struct command *command, size_t index);

/* The option that @word is, if the next word is its argument */
const struct opt *option_wanting_argument(const struct command *command, const char *word);

/* Complains, and returns a status. With --help, nothing is required. */
int options_parse(const struct command *command, int argc, char **argv, struct args *args);

#endif
