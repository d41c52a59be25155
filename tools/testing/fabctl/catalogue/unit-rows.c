// SPDX-License-Identifier: GPL-2.0
/*
 * Checks the catalogue's rows and its index. With the argument "exported", prints each name
 * that another tool spells differently, followed by that spelling.
 */

#include "catalogue/catalogue.h"
#include "unit.h"

#define MAX_CAUSE	76
#define MAX_NAMES	1024	/* half of the index's slots */

/* Returns the name as a driver shows it, with 3 for a priority. */
static char *example_of(const struct catalogue_name *entry)
{
	const char *pattern = strstr(entry->name, PRIORITY_PATTERN);

	if (!pattern)
		return xstrdup(entry->name);
	return xasprintf("%.*s3%s", (int)(pattern - entry->name), entry->name,
			 pattern + strlen(PRIORITY_PATTERN));
}

/* Returns what is wrong with an entry, or NULL. */
static const char *fault_of(const struct catalogue_name *entry)
{
	__autofree char *name = example_of(entry);
	const struct counter_info *info = entry->info;
	const struct counter_group *group = info->group;
	const struct catalogue_name *used = signal_named(group->source, name);

	if (catalogue_find(group->source, group->driver, name) != info)
		return "its driver has the name twice";
	if (info->kind == KIND_ERROR && !entry->signal && !entry->no_signal)
		return "an error counter needs a signal, or a reason in .no_signal";
	if (entry->signal && entry->no_signal)
		return "it has both a signal and a reason to have none";
	if (entry->signal != (used ? used->signal : SIGNAL_NONE) ||
	    (used && (used->overlaps != entry->overlaps || used->info->unit != info->unit ||
		      used->info->limit != info->limit)))
		return "another driver gives the name a different signal";
	if (entry->test && (group->source != SOURCE_RDMA || info->kind > KIND_WARNING))
		return "the self-test reads only RDMA errors and warnings";
	if (strlen(info->cause) > MAX_CAUSE || strlen(info->otherwise ?: "") > MAX_CAUSE)
		return "its cause does not fit a line";
	if (info->unless && !catalogue_find(group->source, group->driver, info->unless))
		return "its cause depends on an unknown counter";
	return NULL;
}

static void check_rows(void)
{
	size_t faults = 0;

	CHECK(catalogue_names()->count < MAX_NAMES);
	for_each(entry, catalogue_names()) {
		const char *fault = fault_of(entry);

		if (fault)
			fprintf(stderr, "%s of %s: %s\n", entry->name, entry->info->group->driver,
				fault);
		faults += !!fault;
	}
	CHECK_EQ(faults, 0);
}

static void check_planted_fault(void)
{
	const struct catalogue_name *real = signal_named(SOURCE_RDMA, "local_protection_err");
	struct catalogue_name planted = { real->name, .info = real->info };

	CHECK(strstr(fault_of(&planted) ?: "", "needs a signal"));
	planted.signal = SIGNAL_TIMEOUTS;
	CHECK(strstr(fault_of(&planted) ?: "", "a different signal"));
}

static void check_lookups(void)
{
	CHECK(catalogue_find(SOURCE_RDMA, "mlx5_ib", "vport_out_of_buffer"));
	CHECK(!catalogue_find(SOURCE_RDMA, "mlx5_ib", "vport_np_cnp_sent"));
	CHECK(!catalogue_find(SOURCE_LINK, "mlx5_ib", "out_of_buffer"));
	CHECK(!catalogue_find(SOURCE_RDMA, "qede", "dcbx_mib_errors"));
	CHECK(!catalogue_find(SOURCE_RDMA, "irdma", "out_of_buffer"));
	CHECK(!catalogue_find(SOURCE_RDMA, NULL, "out_of_buffer"));
	CHECK(!catalogue_find(SOURCE_KERNEL, "mlx5_core", "tx_bytes"));

	CHECK_EQ(signal_named(SOURCE_RDMA, "tx_bytes")->signal, SIGNAL_SENT_BYTES);
	CHECK_EQ(signal_named(SOURCE_KERNEL, "tx_bytes")->signal, SIGNAL_NETDEV_SENT);
	CHECK(!signal_named(SOURCE_LINK, "tx_bytes") && !signal_named(SOURCE_RDMA, ""));
	CHECK(!signal_named(SOURCE_RDMA, "vport_out_of_buffer"));
	CHECK(!signal_named(SOURCE_RDMA, "ip5OutOctets"));
}

static const struct counter_info *ethtool_row(const char *name)
{
	return catalogue_find(SOURCE_LINK, "mlx5_core", name);
}

static void check_patterns(void)
{
	const struct counter_info *pause = ethtool_row("rx_prio3_pause");

	CHECK_STR(pause->name, "rx_prio[0-7]_pause");
	CHECK(!ethtool_row("rx_prio8_pause") && !ethtool_row("rx_prio33_pause"));
	CHECK(!ethtool_row("rx_prio_pause") && !ethtool_row(pause->name));
	CHECK(ethtool_row("rx_prio3_pause_duration") != pause);
	CHECK_EQ(catalogue_priority(pause, "rx_prio3_pause"), 3);
	CHECK(catalogue_priority(pause, "rx_global_pause") < 0);
}

static void print_exported(void)
{
	for_each(entry, catalogue_names()) {
		if (entry->node_exporter)
			printf("%s node_infiniband_%s\n", entry->name, entry->node_exporter);
		if (entry->perfquery)
			printf("%s %s\n", entry->name, entry->perfquery);
	}
}

int main(int argc, char **argv)
{
	check_rows();
	check_planted_fault();
	check_lookups();
	check_patterns();
	if (same_string(argv[1], "exported"))
		print_exported();
	return 0;
}
