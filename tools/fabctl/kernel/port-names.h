/* SPDX-License-Identifier: GPL-2.0 */
/* The names by which a command line or a profile selects an RDMA port. */
#ifndef FABCTL_KERNEL_PORT_NAMES_H
#define FABCTL_KERNEL_PORT_NAMES_H

#include "kernel/inventory.h"

/*
 * A port is named by its device (the first), DEVICE/PORT, its PCI address and each of its
 * @netdevs. @pci and @netdevs may be NULL. Free the result with strings_free().
 */
struct strings port_names(const char *device, u64 number, const char *pci,
			  const struct strings *netdevs);

/* Does the shell pattern match one of the @names? */
bool names_match(const struct strings *names, const char *pattern);
/* Does one of the @patterns? No pattern at all selects every port. */
bool names_are_selected(const struct strings *names, const struct strings *patterns);
/* Is one of the @patterns a name itself? Only that overrules a profile that protects the port. */
bool names_are_spelled_out(const struct strings *names, const struct strings *patterns);

/*
 * These two read sysfs, without a lock or a firmware command. The first returns the @netdev,
 * which may be NULL, with the members of its bond and all that is stacked on it.
 */
struct strings netdev_stack_read(const char *netdev);
struct strings host_port_names(const struct host_port *port);

/* Returns the netdev of this host that has @name as an alternative name, or else @name. */
const char *port_name_resolve(const char *name);

#endif
