/* SPDX-License-Identifier: GPL-2.0 */
/* The names by which a command line or a profile selects an RDMA port. */
#ifndef FABCTL_HOST_NAMES_H
#define FABCTL_HOST_NAMES_H

#include "lib/util.h"

/*
 * A port is named by its device (the first name), DEVICE/PORT, its PCI address and each of its
 * @netdevs. @pci and @netdevs may be NULL. Free the result with strings_free().
 */
struct strings port_names(const char *device, u64 number, const char *pci,
			  const struct strings *netdevs);
/* Does the shell pattern match one of the @names? */
bool names_match(const struct strings *names, const char *pattern);
/* Does one of the @patterns match? An empty list selects every port. */
bool names_are_selected(const struct strings *names, const struct strings *patterns);
/* Is one of the @patterns a name itself? Only that overrules a profile that protects the port. */
bool names_are_spelled_out(const struct strings *names, const struct strings *patterns);

#endif
