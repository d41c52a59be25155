/* SPDX-License-Identifier: GPL-2.0 */
/* fabctl diff, for the snapshots of hosts. */
#ifndef FABCTL_FLEET_CMD_DIFF_H
#define FABCTL_FLEET_CMD_DIFF_H

#include "cli/command.h"

/* Are the operands two files, which may be of any kind? */
bool is_pair(const struct args *args);

int diff_hosts(const struct args *args);

#endif
