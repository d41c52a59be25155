// SPDX-License-Identifier: GPL-2.0
/*
 * Reading one port of a sample from all its sources.
 *
 * The RDMA driver's counters come first, and decide the port's status. If they fail,
 * nothing else is asked: on a NIC that hangs each question takes a minute, and
 * ethtool's holds up all network configuration meanwhile. The other sources are often
 * out of reach, as in a container, so their failure is only noted.
 */

#include <stdlib.h>
#include <string.h>

#include "counters/sources.h"
#include "kernel/ethtool.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"

struct wire_reader {
	const char *driver;
	struct counter_port *port;
	const char *member;
};

struct rdma_query {
	const struct host_port *from;
	struct hw_counters counters;
};

static const enum port_status statuses[] = {
	[HW_READ] = PORT_OK,
	[HW_NO_COUNTERS] = PORT_NO_COUNTERS,
	[HW_FAILED] = PORT_FAILED,
	[HW_GONE] = PORT_GONE,
};

static const char *driver_of(const struct host_port *from, const struct hw_counters *counters)
{
	for_each(counter, counters)
		if (rdma_driver_with(counter->name))
			return rdma_driver_with(counter->name);
	return rdma_driver_above(from->driver);
}

static void add_all(struct counter_port *port, const struct hw_counters *counters,
		    enum counter_source source, const char *driver, struct scope scope)
{
	enum counter_source table = source == SOURCE_DEVICE ? SOURCE_RDMA : source;

	for_each(counter, counters)
		if (source == SOURCE_RDMA || !port_find_series(port, counter->name, scope))
			port_add_series(port, (struct series){ counter->name, scope,
					catalogue_find(table, driver, counter->name),
					counter->value, .source = source });
}

/* Also the last that is left in its bond. Empty for a port's own netdev. */
static const char *member_name(const struct counter_port *port, const struct lower_netdev *lower)
{
	bool is_own = port->link.lowers.count == 1 && same_string(port->identity.netdev,
								  lower->name);

	return is_own ? "" : lower->name;
}

static void add_of_wire(const char *name, u64 value, void *context)
{
	const struct wire_reader *reader = context;
	const struct counter_info *info = catalogue_find(SOURCE_LINK, reader->driver, name);
	struct scope scope = catalogue_scope(info, name);

	snprintf(scope.member, sizeof(scope.member), "%s", reader->member);
	if (info && !port_find_series(reader->port, name, scope))
		port_add_series(reader->port, (struct series){ (char *)name, scope, info, value,
				.source = SOURCE_LINK });
}

/* Of a switch's many ports, all but the first are representors, which have no cable. */
void sources_read_lowers(const struct host_port *from, struct counter_port *port)
{
	struct wire_reader reader = { ethtool_driver_of(from->driver), port };

	if (!reader.driver || !port->has_link || port->identity.layer != LAYER_ETHERNET)
		return;
	if (!port->link.lowers.count && port->number == 1)
		port_note_unread(port, "link",
				 port->link.unknown ?: "its interface is in another namespace");
	for_each(lower, &port->link.lowers) {
		char *why;

		reader.member = member_name(port, lower);
		why = ethtool_read_counters(lower->name, add_of_wire, &reader);
		port_note_unread(port, "link", why);
		free(why);
	}
	if (port->nr_series)
		port->status = PORT_OK;
}

/* The first port has them. mlx5 in switchdev mode shows that port's own once more. */
static void read_device(const struct host_port *from, struct counter_port *port)
{
	struct hw_counters known = {}, counters;

	for (size_t i = 0; i < port->nr_series; i++)
		hw_counters_add(port->series[i].name, 0, &known);
	counters = device_counters_read(port->device, &known);
	add_all(port, &counters, SOURCE_DEVICE, driver_of(from, &known), (struct scope){});
	port_note_unread(port, "device", counters.error);
	hw_counters_free(&counters);
	hw_counters_free(&known);
}

void sources_read_sets(const struct host_port *from, struct counter_port *port)
{
	port->sets = counter_sets_read(from);
	port->time = monotonic_time();
	if (port->sets.unknown) {
		port->status = PORT_FAILED;
		port->error = xstrdup(port->sets.unknown);
	}
	for_each(set, &port->sets)
		add_all(port, &set->counters, SOURCE_RDMA, rdma_driver_above(from->driver),
			scope_of_set(set));
}

/* On Ethernet, sysfs has less than ethtool, and costs a firmware command for each file. */
static void read_standard(const struct host_port *from, struct counter_port *port)
{
	struct hw_counters counters = port_counters_read(from, NULL);

	add_all(port, &counters, SOURCE_LINK, PORT_DRIVER, (struct scope){});
	port_note_unread(port, "link", counters.error);
	hw_counters_free(&counters);
}

void sources_read_link(const struct host_port *from, struct counter_port *port)
{
	if (port->status != PORT_OK && port->status != PORT_NO_COUNTERS)
		return;
	if (port->number <= 1)
		read_device(from, port);
	port->has_link = port->identity.layer != LAYER_OTHER || from->pci;
	if (port->has_link)
		port->link = link_read(from);
	free(port->identity.netdev);
	port->identity.netdev = link_netdev(from, &port->link);
	/* Some functions that manage NVSwitches refuse these, and the kernel logs each try. */
	if (port->identity.layer != LAYER_ETHERNET && !from->manages_nvswitch)
		read_standard(from, port);
	if (port->nr_series)
		port->status = PORT_OK;
}

static int ask_driver(struct netlink *nl, void *context)
{
	struct rdma_query *query = context;

	query->counters = hw_counters_read(nl, query->from);
	return 0;
}

void sources_read_rdma(const struct host_port *from, struct counter_port *port)
{
	struct rdma_query query = { from, { HW_NO_COUNTERS } };
	char *why = port->no_hw ? NULL : netlink_with(NETLINK_RDMA, ask_driver, &query);
	struct hw_counters counters = why ? (struct hw_counters){ HW_FAILED, why } : query.counters;

	port->no_hw = counters.result == HW_NO_COUNTERS;
	port->status = statuses[counters.result];
	if (counters.result == HW_READ)
		port_note_unread(port, "driver", counters.error);
	else
		port->error = copy_string(counters.error);
	port->time = port->no_hw ? monotonic_time() : counters.time;

	add_all(port, &counters, SOURCE_RDMA, driver_of(from, &counters), (struct scope){});
	hw_counters_free(&counters);
}

static void read_carriers(struct counter_port *port)
{
	u64 downs;

	for_each(lower, &port->link.lowers)
		if (number_at(&downs, "/sys/class/net/%s/carrier_down_count", lower->name))
			list_add(&port->carriers, xstrdup(member_name(port, lower)), downs);
}

void sources_read_rate(const struct host_port *from, struct counter_port *port)
{
	struct port_rate rate;

	if (!port->has_link)
		return;
	rate = rate_read(from, &port->link);
	port->mbits = rate.unknown ? 0 : rate.mbits;
	read_carriers(port);
	free(rate.unknown);
}

void sources_identify(const struct host_port *from, struct counter_port *port)
{
	port->identity = (struct port_identity){
		.netdev = copy_string(from->netdev),
		.pci = copy_string(from->pci),
		.driver = copy_string(from->driver),
		.firmware = sysfs_line(from->device, "fw_ver"),
		.hardware = host_port_hardware(from),
		.layer = link_layer_of(from),
		.is_virtual = host_port_is_function(from) || host_port_is_representor(from),
		.is_auxiliary = from->is_auxiliary || from->manages_nvswitch,
	};
}
