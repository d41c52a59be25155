// SPDX-License-Identifier: GPL-2.0
/* The names of an RDMA port, and matching them against what a user typed. */

#include <ctype.h>
#include <fnmatch.h>

#include "host/names.h"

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
