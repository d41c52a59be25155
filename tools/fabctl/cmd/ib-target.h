/* SPDX-License-Identifier: GPL-2.0 */
/* The options that the commands on a fabric share, and what they lead to. */
#ifndef FABCTL_CMD_IB_TARGET_H
#define FABCTL_CMD_IB_TARGET_H

#include "cli/command.h"
#include "cmd/ib-check.h"
#include "ib/fabric.h"

#define IB_TARGET_OPTIONS(target) \
	{ "exclude", 'x', OPT_STRINGS, &(target)->excluded, "NODE", \
	  "leave out this name, pattern or GUID; may be repeated" }, \
	{ "port-guid", 0, OPT_GUID, &(target)->port.guid, "GUID", \
	  "use the local port that has this GUID", .min = 1 }

/* Add -C and -P to @target. */
void ib_target_take(struct ib_target *target, const struct args *args);

void ib_fabric_warn(const struct ib_fabric *fabric);

/* Open the fabric with the keys of the file at @path, or of none. Returns the status of @use. */
int ib_with_fabric(const struct args *args, struct ib_target *target, const char *path,
		   int (*use)(struct ib_fabric *fabric));

#endif
