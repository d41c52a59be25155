// SPDX-License-Identifier: GPL-2.0
/* The names of an RDMA port, and matching them against what a user typed. */

#include <ctype.h>
#include <fnmatch.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/port-names.h"
#include "kernel/sysfs.h"

/* nvidia-smi and most BMCs print a PCI address in upper case. */
static void add_pci(struct strings *names, const char *pci)
{
	char *upper = xstrdup(pci);

	for (char *c = upper; *c; c++)
		*c = toupper((unsigned char)*c);
	strings_addf(names, "%s", pci);
	strings_add(names, upper);
}

struct strings port_names(const char *device, u64 number, const char *pci,
			  const struct strings *netdevs)
{
	struct strings names = {};

	strings_addf(&names, "%s", device);
	strings_addf(&names, "%s/%llu", device, number);
	if (pci)
		add_pci(&names, pci);
	for (size_t i = 0; netdevs && i < netdevs->count; i++)
		strings_addf(&names, "%s", netdevs->items[i]);
	return names;
}

bool names_match(const struct strings *names, const char *pattern)
{
	for_each(name, names)
		if (!strcmp(pattern, *name) || !fnmatch(pattern, *name, 0))
			return true;
	return false;
}

bool names_are_selected(const struct strings *names, const struct strings *patterns)
{
	for_each(pattern, patterns)
		if (names_match(names, *pattern))
			return true;
	return !patterns->count;
}

bool names_are_spelled_out(const struct strings *names, const struct strings *patterns)
{
	for_each(pattern, patterns)
		if (strings_have(names, *pattern))
			return true;
	return false;
}

/* @direction is the prefix of sysfs's links to adjacent netdevs. */
static void add_adjacent(struct strings *stack, const char *netdev, const char *direction)
{
	struct strings entries = names_at("/sys/class/net/%s", netdev);
	size_t length = strlen(direction);

	for_each(entry, &entries) {
		if (strncmp(*entry, direction, length) != 0 || strings_have(stack, *entry + length))
			continue;
		strings_addf(stack, "%s", *entry + length);
		add_adjacent(stack, *entry + length, direction);
	}
	strings_free(&entries);
}

struct strings netdev_stack_read(const char *netdev)
{
	struct strings stack = {};

	if (!netdev)
		return stack;
	strings_addf(&stack, "%s", netdev);
	add_adjacent(&stack, netdev, "lower_");
	add_adjacent(&stack, netdev, "upper_");
	return stack;
}

struct strings host_port_names(const struct host_port *port)
{
	struct strings netdevs = netdev_stack_read(port->netdev);
	struct strings names = port_names(port->device, port->number, port->pci, &netdevs);

	strings_free(&netdevs);
	return names;
}

/* The kernel runs modprobe for a netdev that it does not know, so other names are kept from it. */
const char *port_name_resolve(const char *name)
{
	static struct strings resolved;
	char *device = sysfs_path(name, ""), proper[IF_NAMESIZE];
	bool is_other = strpbrk(name, "*?[/:") || !access(device, F_OK);

	free(device);
	if (is_other || !if_indextoname(if_nametoindex(name), proper))
		return name;
	strings_addf(&resolved, "%s", proper);
	return resolved.items[resolved.count - 1];
}
