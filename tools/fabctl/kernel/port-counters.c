// SPDX-License-Identifier: GPL-2.0
/* A port's counters from each source, under the names that their own tools show. */

#include <stdlib.h>

#include "kernel/devlink.h"
#include "kernel/ethtool.h"
#include "kernel/hw-counters.h"
#include "kernel/ports.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"

struct gathering {
	const struct port *port;
	const struct lower_netdev *lower;	/* or NULL */
	counter_filter *wanted;
	struct counters counters;
};

/* For port_counters_read(), whose filter has no context */
static counter_filter *port_filter;

static void add(struct gathering *to, const char *name, u64 total)
{
	bool is_member = to->lower && to->port->link.lowers.count > 1;

	list_add(&to->counters,
		 is_member ? xasprintf("%s/%s", to->lower->name, name) : xstrdup(name),
		 total, NONE, NONE);
}

static void add_all(struct gathering *to, struct hw_counters counters)
{
	if (counters.result == HW_FAILED || counters.result == HW_GONE)
		to->counters.unknown = xstrdup(counters.error ?: "the device has gone");
	else
		to->counters.refused = copy_string(counters.error);
	for_each(counter, &counters)
		add(to, counter->name, counter->value);
	hw_counters_free(&counters);
}

static int read_rdma(struct netlink *nl, void *context)
{
	struct gathering *to = context;
	struct host_port port = port_identity_of(to->port);

	add_all(to, hw_counters_read(nl, &port));
	return 0;
}

static void add_if_wanted(const char *name, u64 value, void *context)
{
	struct gathering *to = context;

	if (to->wanted(SOURCE_LINK, name))
		add(to, name, value);
}

static bool is_wanted_of_port(const char *name)
{
	return port_filter(SOURCE_LINK, name);
}

/* ethtool has all of them for the price of one request. A device in software has no link. */
static void read_link(struct gathering *to)
{
	const struct port *port = to->port;
	struct host_port identity = port_identity_of(port);

	port_filter = to->wanted;
	if (!port->link.lowers.count)
		add_all(to, port_counters_read(&identity, is_wanted_of_port));
	for_each(lower, &port->link.lowers) {
		to->lower = lower;
		if (port->pci && !to->counters.unknown)
			to->counters.unknown = ethtool_read_counters(lower->name, add_if_wanted,
								     to);
	}
}

static void add_of_netdev(struct gathering *to, const char *dir, const char *name)
{
	u64 value;

	if (number_at(&value, "/sys/class/net/%s/%s%s", to->lower->name, dir, name))
		add(to, name, value);
}

static int count_qps(struct netlink *nl, void *context)
{
	struct gathering *to = context;
	u64 count;

	if (!qp_count_read(nl, to->port->index, &count) && count != NONE)
		add(to, "queue_pairs", count);
	return 0;
}

/* Only the packets of a device in software pass through its netdev. */
static void read_kernel(struct gathering *to)
{
	static const char * const kinds[] = { "correctable", "nonfatal", "fatal" };
	const struct port *port = to->port;
	u64 value;

	to->counters.unknown = netlink_with(NETLINK_RDMA, count_qps, to);
	for (size_t i = 0; port->pci && i < ARRAY_SIZE(kinds); i++) {
		char *name = xasprintf("aer_dev_%s", kinds[i]);

		if (bus_errors(port->pci, kinds[i], &value))
			add(to, name, value);
		free(name);
	}
	for_each(lower, &port->link.lowers) {
		to->lower = lower;
		add_of_netdev(to, "", "carrier_down_count");
		add_of_netdev(to, "", "carrier_up_count");
		if (port->pci)
			continue;
		add_of_netdev(to, "statistics/", "tx_bytes");
		add_of_netdev(to, "statistics/", "rx_bytes");
	}
}

/* "fw" stays in error for good after a report, since nothing recovers it. */
static void read_devlink(struct gathering *to)
{
	struct devlink_health fw, fatal;
	const char *pci = to->port->pci;

	if (!pci)
		return;
	to->counters.unknown = devlink_health(pci, "fw", &fw) ?:
			     devlink_health(pci, "fw_fatal", &fatal);
	if (to->counters.unknown)
		return;
	if (fw.errors != NONE)
		add(to, "fw_errors", fw.errors);
	if (fatal.errors != NONE) {
		add(to, "fw_fatal_errors", fatal.errors);
		add(to, "fw_fatal_in_error", fatal.in_error);
	}
}

struct counters counters_read(const struct port *port, enum counter_source source,
			      counter_filter *wanted)
{
	struct gathering to = { port, NULL, wanted };
	char *why = NULL;

	if (source == SOURCE_RDMA)
		why = netlink_with(NETLINK_RDMA, read_rdma, &to);
	else if (source == SOURCE_LINK)
		read_link(&to);
	else if (source == SOURCE_KERNEL)
		read_kernel(&to);
	else
		read_devlink(&to);
	to.counters.unknown = to.counters.unknown ?: why;
	to.counters.time = monotonic_time() * 1000;
	return to.counters;
}
