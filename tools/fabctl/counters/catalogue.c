// SPDX-License-Identifier: GPL-2.0
/*
 * Finding what a counter means. The reports, "fabctl explain", the metrics' HELP and
 * Documentation/counters.md all come from the drivers' tables; that page names the sources.
 *
 * The three texts of an entry are its meaning, its likely cause and the next
 * thing to check. A report prints the cause on one line, so keep it to 76 columns.
 */

#include <fnmatch.h>
#include <string.h>

#include "counters/catalogue.h"

static const struct counter_info *const tables[] = { mlx5_catalogue, qede_catalogue, NULL };

const struct counter_info *catalogue_at(size_t index)
{
	for (size_t i = 0; tables[i]; i++)
		for (const struct counter_info *info = tables[i]; info->name; info++)
			if (!index--)
				return info;
	return NULL;
}

bool is_vport(const char *name)
{
	return strncmp(name, VPORT_PREFIX, strlen(VPORT_PREFIX)) == 0;
}

/* A vport counter has the entry of the counter that it sums. */
static const char *summed_name(const struct counter_info *info, const char *name)
{
	return info->group->has_vport && is_vport(name) ? name + strlen(VPORT_PREFIX) : name;
}

bool catalogue_matches(const struct counter_info *info, const char *name)
{
	return !fnmatch(info->name, summed_name(info, name), 0);
}

struct scope catalogue_scope(const struct counter_info *info, const char *name)
{
	const char *pattern = info ? strstr(info->name, PRIORITY_PATTERN) : NULL;

	if (!pattern)
		return (struct scope){ SCOPE_PORT };
	name = summed_name(info, name);
	return (struct scope){ SCOPE_PRIORITY, name[pattern - info->name] - '0' };
}

/* bnxt_re, mana and rxe use some of mlx5's names, and need not mean the same. */
const struct counter_info *catalogue_find(enum counter_source source, const char *driver,
					  const char *name)
{
	for (size_t i = 0; driver && tables[i]; i++)
		for (const struct counter_info *info = tables[i]; info->name; info++)
			if (info->group->source == source && !strcmp(info->group->driver, driver) &&
			    catalogue_matches(info, name))
				return info;
	return NULL;
}

/* That of a subfunction is mlx5_core.sf. */
const char *rdma_driver_above(const char *driver)
{
	return driver && !fnmatch("mlx5_core*", driver, 0) ? "mlx5_ib" : NULL;
}

const char *kind_name(enum counter_kind kind)
{
	static const char * const names[] = {
		[KIND_ERROR] = "error",
		[KIND_WARNING] = "warning",
		[KIND_CONGESTION] = "congestion",
		[KIND_ACTIVITY] = "activity",
		[KIND_UNKNOWN] = "unknown",
	};

	return names[kind];
}
