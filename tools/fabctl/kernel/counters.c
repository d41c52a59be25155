// SPDX-License-Identifier: GPL-2.0
/* Reading a port's counters from each source, under the names that the source's own tool shows. */

#include <string.h>
#include <unistd.h>

#include "kernel/devlink.h"
#include "kernel/ethtool.h"
#include "kernel/nldev.h"
#include "kernel/port.h"
#include "kernel/qp.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"

struct reader {
	const struct port *port;
	counter_filter *wanted;			/* or NULL for all */
	const struct lower_netdev *lower;	/* that is being read, or NULL */
	struct counters counters;
};

static void add(const char *name, u64 total, void *context)
{
	__autofree char *qualified = NULL;
	struct reader *reader = context;

	if (reader->wanted && !reader->wanted(reader->port, name))
		return;
	if (reader->lower && reader->port->link.lowers.count > 1)
		qualified = xasprintf("%s/%s", reader->lower->name, name);
	counters_add(qualified ?: name, total, &reader->counters);
}

static struct counters finish(struct counters counters)
{
	if (!counters.unknown || counters.count)
		counters_set_time(&counters, monotonic_time());
	return counters;
}

static char *port_directory(const struct port *port, const char *name)
{
	return xasprintf("%s/%s/ports/%llu/%s", sysfs_devices, port->device, port->number, name);
}

/*
 * A file that holds no number is a counter that the device lacks: old kernels write
 * "N/A (no PMA)" there. A file that is refused does not keep the others from being read.
 * This frees the @directory.
 */
static struct counters read_directory(char *directory, const struct port *port,
				      counter_filter *wanted)
{
	__autofree_strings struct strings names = names_at("%s", directory);
	struct counters counters = {};
	char *why = NULL;
	u64 total;

	for_each(name, &names) {
		if (!strcmp(*name, "lifespan") || (wanted && !wanted(port, *name)))
			continue;
		if (number_at(&total, "%s/%s", directory, *name))
			counters_add(*name, total, &counters);
		else if (errno != EBADMSG && !why)
			why = xasprintf("%s: %s", *name, strerror(errno));
	}
	free(directory);
	*(counters.count ? &counters.refused : &counters.unknown) = why;
	counters.unsupported = !counters.count && !why;
	return finish(counters);
}

struct counters standard_counters_read(const struct port *port, counter_filter *wanted)
{
	return read_directory(port_directory(port, "counters"), port, wanted);
}

struct counters rdma_counters_sweep(const struct port *port)
{
	return read_directory(port_directory(port, "hw_counters"), port, NULL);
}

/* mlx5 in switchdev mode shows the first port's counters once more as the device's. */
static bool is_not_of_port(const struct port *port, const char *name)
{
	return !counter_named(&port->counters[SOURCE_RDMA], name);
}

struct counters device_counters_read(const struct port *port)
{
	return read_directory(sysfs_path(port->device, "hw_counters"), port, is_not_of_port);
}

/* Linux 5.10 does not know the request, and so says no for every port. */
static bool has_counters(struct netlink *nl, const struct port *port)
{
	__autofree char *directory = port_directory(port, "hw_counters");

	return nldev_has_counters(nl, port->index, port->number) ||
	       (!access(directory, F_OK) && nldev_has_device(nl, port->index));
}

/* The kernel has one errno for three causes, and further requests tell them apart. */
static struct counters why_unread(struct netlink *nl, const struct port *port, int error)
{
	if (error != -EINVAL)
		return (struct counters){ netlink_error(nl, error) };
	if (has_counters(nl, port))
		return (struct counters){ xstrdup("the driver's query failed; see dmesg") };
	if (nldev_has_device(nl, port->index))
		return (struct counters){ .unsupported = true };
	return (struct counters){ xstrdup(cause_text(CAUSE_GONE)), .cause = CAUSE_GONE };
}

static int read_rdma(struct netlink *nl, void *context)
{
	struct reader *reader = context;
	const struct port *port = reader->port;
	int error = nldev_counters(nl, port->index, port->number, counters_add, &reader->counters);

	if (!error)
		return 0;
	record_free(&counters_record, &reader->counters);
	/* The kernel's reply has one page, which hfi1's list outgrows. */
	if (error == -EMSGSIZE)
		reader->counters = rdma_counters_sweep(port);
	if (error != -EMSGSIZE || reader->counters.unsupported)
		reader->counters = why_unread(nl, port, error);
	return 0;
}

struct counters rdma_counters_read(const struct port *port)
{
	struct reader reader = { port };
	char *why = netlink_with(NETLINK_RDMA, read_rdma, &reader);

	return why ? (struct counters){ why } : finish(reader.counters);
}

struct counters ethtool_counters_read(const struct port *port, counter_filter *wanted)
{
	struct reader reader = { port, wanted };

	for_each(lower, &port->link.lowers) {
		__autofree char *why = NULL;

		reader.lower = lower;
		why = ethtool_read_counters(lower->name, add, &reader);
		reader.counters.unknown = reader.counters.unknown ?: copy_string(why);
	}
	return finish(reader.counters);
}

static void add_of_netdev(struct reader *reader, const char *directory, const char *name)
{
	u64 total;

	if (number_at(&total, "/sys/class/net/%s/%s%s", reader->lower->name, directory, name))
		add(name, total, reader);
}

/* RDMA's packets pass through the netdev only on a software device. */
static struct counters add_netdevs(struct reader *reader)
{
	for_each(lower, &reader->port->link.lowers) {
		reader->lower = lower;
		add_of_netdev(reader, "", "carrier_down_count");
		add_of_netdev(reader, "", "carrier_up_count");
		if (reader->port->pci)
			continue;
		add_of_netdev(reader, "statistics/", "tx_bytes");
		add_of_netdev(reader, "statistics/", "rx_bytes");
	}
	return finish(reader->counters);
}

struct counters netdev_counters_read(const struct port *port)
{
	return add_netdevs(&(struct reader){ port });
}

static int count_qps(struct netlink *nl, void *context)
{
	struct reader *reader = context;
	u64 count;

	if (!qp_count_read(nl, reader->port->index, &count) && count != NONE)
		add("queue_pairs", count, reader);
	return 0;
}

struct counters kernel_counters_read(const struct port *port)
{
	static const char * const kinds[] = { "correctable", "nonfatal", "fatal" };
	struct reader reader = { port };
	u64 total;

	reader.counters.unknown = netlink_with(NETLINK_RDMA, count_qps, &reader);
	for (size_t i = 0; port->pci && i < ARRAY_SIZE(kinds); i++) {
		__autofree char *name = xasprintf("aer_dev_%s", kinds[i]);

		if (bus_errors(port->pci, kinds[i], &total))
			add(name, total, &reader);
	}
	return add_netdevs(&reader);
}

/* The state of "fw" is left out. Nothing recovers that reporter, so it stays in error for good. */
struct counters devlink_counters_read(const struct port *port)
{
	struct devlink_health fw = { NONE }, fatal = { NONE };
	struct counters counters = {};

	if (port->pci)
		counters.unknown = devlink_health(port->pci, "fw", &fw) ?:
				   devlink_health(port->pci, "fw_fatal", &fatal);
	if (counters.unknown)
		return counters;
	if (fw.errors != NONE)
		counters_add("fw_errors", fw.errors, &counters);
	if (fatal.errors != NONE) {
		counters_add("fw_fatal_errors", fatal.errors, &counters);
		counters_add("fw_fatal_in_error", fatal.in_error, &counters);
	}
	return finish(counters);
}
