// SPDX-License-Identifier: GPL-2.0
/*
 * Looking counters up. The reports, "fabctl explain", the metrics' HELP, the doctor's signals,
 * the self-test and Documentation/catalogue.md all come from the drivers' tables.
 *
 * Every sample looks up each of its counters, so the first lookup builds a hash table.
 */

#include "catalogue/catalogue.h"

#define SLOTS	2048	/* at least twice the number of names */

static struct catalogue_names driver_names, kernel_names;
/* With linear probing, so equal names are found in the order of the tables */
static const struct catalogue_name *slots[SLOTS];

/* Hashes only letters and underscores, so that a name has the slot of its PRIORITY_PATTERN. */
static size_t first_slot(const char *name)
{
	u32 hash = 0;

	for (; *name; name++)
		if (*name >= '_')
			hash = hash * 31 + *name;
	return hash % SLOTS;
}

static void add_rows(struct catalogue_names *names, const struct counter_info *info)
{
	for (; info->name; info++) {
		list_add(names, info->name, info->signal, info->test, info->overlaps,
			 info->no_signal, info->node_exporter, info->perfquery, info);
		if (info->older)
			list_add(names, info->older, info->signal, .overlaps = info->overlaps,
				 .no_signal = info->no_signal, .info = info);
		for (const struct catalogue_name *also = info->also; also && also->name; also++) {
			struct catalogue_name *entry = list_add(names);

			*entry = *also;
			entry->info = info;
		}
	}
}

static void fill_slots(const struct catalogue_names *names)
{
	for_each(entry, names) {
		size_t slot = first_slot(entry->name);

		while (slots[slot])
			slot = (slot + 1) % SLOTS;
		slots[slot] = entry;
	}
}

const struct catalogue_names *catalogue_names(void)
{
	static const struct counter_info *const tables[] = {
		mlx5_catalogue, mlx5e_catalogue, port_catalogue, qede_catalogue, bnxt_catalogue,
		bnxt_en_catalogue, irdma_catalogue, cloud_catalogue, ionic_catalogue, rxe_catalogue,
		NULL
	};

	if (!driver_names.count) {
		for (size_t i = 0; tables[i]; i++)
			add_rows(&driver_names, tables[i]);
		add_rows(&kernel_names, kernel_catalogue);
		fill_slots(&driver_names);
		fill_slots(&kernel_names);
	}
	return &driver_names;
}

static bool name_matches(const char *known, const char *name)
{
	const char *pattern = strchr(known, *PRIORITY_PATTERN);
	size_t at = pattern ? pattern - known : 0;

	if (!pattern)
		return !strcmp(known, name);
	return !strncmp(known, name, at) && name[at] >= '0' && name[at] <= '7' &&
	       !strcmp(pattern + strlen(PRIORITY_PATTERN), name + at + 1);
}

/* Without a @driver, finds an entry of any driver that has a signal. */
static const struct catalogue_name *lookup(enum counter_source source, const char *driver,
					   const char *name)
{
	catalogue_names();
	for (size_t slot = first_slot(name); slots[slot]; slot = (slot + 1) % SLOTS) {
		const struct catalogue_name *entry = slots[slot];
		const struct counter_group *group = entry->info->group;

		if (group->source == source && name_matches(entry->name, name) &&
		    (driver ? same_string(group->driver, driver) : entry->signal != SIGNAL_NONE))
			return entry;
	}
	return NULL;
}

/* A saved host need not say which driver it had, so a signal depends on the name alone. */
const struct catalogue_name *signal_named(enum counter_source source, const char *name)
{
	return lookup(source, NULL, name);
}

bool is_vport(const char *name)
{
	return starts_with(name, VPORT_PREFIX);
}

/*
 * bnxt_re, mana and rxe use some of mlx5's names, not always with the same meaning.
 * A vport counter has the row of the counter that it sums.
 */
const struct counter_info *catalogue_find(enum counter_source source, const char *driver,
					  const char *name)
{
	size_t prefix = is_vport(name) ? strlen(VPORT_PREFIX) : 0;
	const struct catalogue_name *entry = driver ? lookup(source, driver, name + prefix) : NULL;

	return entry && (!prefix || entry->info->group->has_vport) ? entry->info : NULL;
}

int catalogue_priority(const struct counter_info *info, const char *name)
{
	const struct catalogue_name *entry;
	const char *pattern;

	entry = info ? lookup(info->group->source, info->group->driver, name) : NULL;
	pattern = entry ? strstr(entry->name, PRIORITY_PATTERN) : NULL;
	return pattern ? name[pattern - entry->name] - '0' : -1;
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
		{ "ionic", "ionic_rdma" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (same_string(driver, drivers[i].below))
			return drivers[i].above;
	return NULL;
}

const char *ethtool_driver_of(const char *driver)
{
	static const char * const drivers[] = { "qede", "bnxt_en", "ionic" };

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (same_string(driver, drivers[i]))
			return drivers[i];
	return same_string(rdma_driver_above(driver), "mlx5_ib") ? "mlx5_core" : NULL;
}

/* No other driver has the name of rxe's first row. */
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
