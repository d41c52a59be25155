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
	const struct port_view *port;
	const struct wire *wire;	/* or NULL */
	count_filter *wanted;
	struct counts counts;
};

/* For port_counters_read(), whose filter has no context */
static count_filter *port_filter;

static void add(struct gathering *to, const char *name, u64 total)
{
	bool is_member = to->wire && to->port->link.wires.count > 1;

	list_add(&to->counts, is_member ? xasprintf("%s/%s", to->wire->name, name) : xstrdup(name),
		 total, NONE, NONE);
}

static void add_all(struct gathering *to, struct hw_counters counters)
{
	if (counters.result == HW_FAILED || counters.result == HW_GONE)
		to->counts.unknown = xstrdup(counters.error ?: "the device has gone");
	else
		to->counts.refused = copy_string(counters.error);
	for_each(counter, &counters)
		add(to, counter->name, counter->value);
	hw_counters_free(&counters);
}

static int read_rdma(struct netlink *nl, void *context)
{
	struct gathering *to = context;
	struct host_port port = port_view_identity(to->port);

	add_all(to, hw_counters_read(nl, &port));
	return 0;
}

static void add_if_wanted(const char *name, u64 value, void *context)
{
	struct gathering *to = context;

	if (to->wanted(FROM_LINK, name))
		add(to, name, value);
}

static bool is_wanted_of_port(const char *name)
{
	return port_filter(FROM_LINK, name);
}

/* ethtool has all of them for the price of one request. A device in software has no link. */
static void read_link(struct gathering *to)
{
	const struct port_view *port = to->port;
	struct host_port identity = port_view_identity(port);

	port_filter = to->wanted;
	if (!port->link.wires.count)
		add_all(to, port_counters_read(&identity, is_wanted_of_port));
	for_each(wire, &port->link.wires) {
		to->wire = wire;
		if (port->pci && !to->counts.unknown)
			to->counts.unknown = ethtool_read_counters(wire->name, add_if_wanted, to);
	}
}

static void add_of_netdev(struct gathering *to, const char *folder, const char *name)
{
	u64 value;

	if (number_at(&value, "/sys/class/net/%s/%s%s", to->wire->name, folder, name))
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
	const struct port_view *port = to->port;
	u64 value;

	to->counts.unknown = netlink_with(NETLINK_RDMA, count_qps, to);
	for (size_t i = 0; port->pci && i < ARRAY_SIZE(kinds); i++) {
		char *name = xasprintf("aer_dev_%s", kinds[i]);

		if (bus_errors(port->pci, kinds[i], &value))
			add(to, name, value);
		free(name);
	}
	for_each(wire, &port->link.wires) {
		to->wire = wire;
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
	to->counts.unknown = devlink_health(pci, "fw", &fw) ?:
			     devlink_health(pci, "fw_fatal", &fatal);
	if (to->counts.unknown)
		return;
	if (fw.errors != NONE)
		add(to, "fw_errors", fw.errors);
	if (fatal.errors != NONE) {
		add(to, "fw_fatal_errors", fatal.errors);
		add(to, "fw_fatal_in_error", fatal.in_error);
	}
}

struct counts counts_read(const struct port_view *port, enum count_source source,
			  count_filter *wanted)
{
	struct gathering to = { port, NULL, wanted };
	char *why = NULL;

	if (source == FROM_RDMA)
		why = netlink_with(NETLINK_RDMA, read_rdma, &to);
	else if (source == FROM_LINK)
		read_link(&to);
	else if (source == FROM_KERNEL)
		read_kernel(&to);
	else
		read_devlink(&to);
	to.counts.unknown = to.counts.unknown ?: why;
	to.counts.time = monotonic_time() * 1000;
	return to.counts;
}
