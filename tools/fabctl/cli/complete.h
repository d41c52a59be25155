/* SPDX-License-Identifier: GPL-2.0 */
/* The words that completion.bash offers. */
#ifndef FABCTL_CLI_COMPLETE_H
#define FABCTL_CLI_COMPLETE_H

#include "cli/command.h"

/* Print what may stand for the last of @words. Fails if that is a file name. */
int complete(command_list commands, int count, char **words);

#endif
