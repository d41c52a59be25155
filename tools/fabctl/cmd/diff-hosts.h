/* SPDX-License-Identifier: GPL-2.0 */
/* fabctl diff, for the snapshots of hosts. */
#ifndef FABCTL_CMD_DIFF_HOSTS_H
#define FABCTL_CMD_DIFF_HOSTS_H

#include "cli/command.h"

/* Is that what the operands are? This may peek at the first. */
bool are_hosts(const struct args *args, char **why);

int diff_hosts(const struct args *args);

#endif
