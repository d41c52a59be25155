// SPDX-License-Identifier: GPL-2.0
/*
 * Finding what a counter means. The reports, "fabctl explain", the metrics' HELP and
 * Documentation/catalogue.md all come from the drivers' tables; that page names the sources.
 *
 * The three texts of an entry are its meaning, its likely cause and the next
 * thing to check. A report prints the cause on one line, so keep it to 76 columns.
 * advice.h has the last two for the faults that several drivers count.
 */

#include <fnmatch.h>
#include <string.h>

#include "catalogue/catalogue.h"

static const struct counter_info *const tables[] = {
	mlx5_catalogue, mlx5e_catalogue, port_catalogue, qede_catalogue, bnxt_catalogue,
	irdma_catalogue, cloud_catalogue, rxe_catalogue, NULL
};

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

const char *catalogue_name(const struct counter_info *info, size_t index)
{
	if (!index)
		return info->name;
	return info->also ? info->also[index - 1] : NULL;
}

static const char *matching_name(const struct counter_info *info, const char *name)
{
	const char *known;

	name = summed_name(info, name);
	for (size_t i = 0; (known = catalogue_name(info, i)); i++)
		if (*known == *name && !fnmatch(known, name, 0))
			break;
	return known;
}

bool catalogue_matches(const struct counter_info *info, const char *name)
{
	return matching_name(info, name);
}

struct scope catalogue_scope(const struct counter_info *info, const char *name)
{
	const char *known = info ? matching_name(info, name) : NULL;
	const char *pattern = known ? strstr(known, PRIORITY_PATTERN) : NULL;

	if (!pattern)
		return (struct scope){ SCOPE_PORT };
	name = summed_name(info, name);
	return (struct scope){ SCOPE_PRIORITY, name[pattern - known] - '0' };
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

const char *rdma_driver_above(const char *driver)
{
	static const struct {
		const char *below, *above;
	} drivers[] = {
		{ "mlx5_core", "mlx5_ib" },
		{ "mlx5_core.sf", "mlx5_ib" },
		{ "bnxt_en", "bnxt_re" },
		{ "i40e", "irdma" },
		{ "ice", "irdma" },
		{ "idpf", "irdma" },
		{ "efa", "efa" },
		{ "mana", "mana_ib" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (same_string(driver, drivers[i].below))
			return drivers[i].above;
	return NULL;
}

const char *ethtool_driver_of(const char *driver)
{
	if (same_string(rdma_driver_above(driver), "mlx5_ib"))
		return "mlx5_core";
	return same_string(driver, "qede") ? "qede" : NULL;
}

/* No other driver has the first of rxe's names. */
const char *rdma_driver_with(const char *name)
{
	return strcmp(name, rxe_catalogue->name) ? NULL : rxe_catalogue->group->driver;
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
