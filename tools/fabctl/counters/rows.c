// SPDX-License-Identifier: GPL-2.0
/* A sample's counters joined with the catalogue, and the status of each port. */

#include <string.h>

#include "counters/counters.h"

const struct counters *port_main_counters(const struct port *port)
{
	const struct counters *rdma = &port->counters[SOURCE_RDMA];
	const struct counters *link = &port->counters[SOURCE_LINK];

	return rdma->unsupported && link->count ? link : rdma;
}

enum port_status port_status(const struct port *port, bool compared)
{
	const struct counters *rdma = &port->counters[SOURCE_RDMA];
	const struct counters *link = &port->counters[SOURCE_LINK];

	if (rdma->unknown)
		return rdma->cause == CAUSE_GONE ? PORT_GONE : PORT_FAILED;
	if (rdma->unsupported && !port->device_counters.count && (link->unknown || !link->count))
		return PORT_NO_COUNTERS;
	if (compared && port->reloaded)
		return PORT_RESET;
	return compared && !port_main_counters(port)->span ? PORT_NEW : PORT_OK;
}

char *port_unread(const struct port *port)
{
	const struct {
		const char *what;
		const struct counters *counters;
	} parts[] = {
		{ "driver", &port->counters[SOURCE_RDMA] },
		{ "device", &port->device_counters },
		{ "link", &port->counters[SOURCE_LINK] },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts) && !parts->counters->unknown; i++) {
		const char *why = parts[i].counters->unknown ?: parts[i].counters->refused;

		/* The link's own reading says better why its counters were not asked for. */
		if (parts[i].counters->cause == CAUSE_NOT_ASKED)
			why = port->link.unknown ?: why;
		if (why)
			return xasprintf("the %s's counters are unknown: %s", parts[i].what, why);
	}
	return NULL;
}

bool port_has_link(const struct port *port)
{
	return !port->counters[SOURCE_RDMA].unknown &&
	       (port->link.unknown || port->link.state || port->link.physical);
}

/* The kernel's counters of a bond's last member have no prefix. */
const char *counter_member(const struct port *port, const struct counter *counter)
{
	size_t length = counter_name(counter) - counter->name;

	for_each(lower, &port->link.lowers) {
		if (!length)
			return same_string(port->netdev, lower->name) ? NULL : lower->name;
		if (strlen(lower->name) + 1 == length &&
		    !strncmp(lower->name, counter->name, length - 1))
			return lower->name;
	}
	return NULL;
}

int counter_scope_order(const struct counter_row *a, const struct counter_row *b)
{
	return a->priority - b->priority ?: ORDER((size_t)a->set, (size_t)b->set) ?:
	       strcmp(a->member ?: "", b->member ?: "");
}

/* A software device names no driver, so its counters must tell. */
static const char *rdma_driver_of(const struct port *port)
{
	for_each(counter, &port->counters[SOURCE_RDMA])
		if (rdma_driver_with(counter->name))
			return rdma_driver_with(counter->name);
	return rdma_driver_above(port->driver);
}

/* A port has one row of each name and scope, and the RDMA driver's counter has the first claim. */
static void add_link_rows(struct counter_rows *rows, const struct port *port)
{
	const struct counters *reading = &port->counters[SOURCE_LINK];
	bool is_ethtool = port->layer == LAYER_ETHERNET;
	const char *driver = is_ethtool ? ethtool_driver_of(port->driver) : PORT_DRIVER;

	for_each(counter, reading) {
		const char *member = is_ethtool ? counter_member(port, counter) : NULL;
		const char *name = counter_name(counter);
		const struct counter_info *info = catalogue_find(SOURCE_LINK, driver, name);

		if (member || !(counter_named(&port->counters[SOURCE_RDMA], name) ||
				counter_named(&port->device_counters, name)))
			list_add(rows, port, counter, reading, SOURCE_LINK, name, info, NULL,
				 member, catalogue_priority(info, name));
	}
}

static void add_rdma_rows(struct counter_rows *rows, struct counter_row row)
{
	const char *driver = rdma_driver_of(row.port);

	row.priority = -1;
	for_each(counter, row.reading) {
		row.counter = counter;
		row.name = counter->name;
		row.info = catalogue_find(SOURCE_RDMA, driver, counter->name);
		*list_add(rows) = row;
	}
}

struct counter_rows counter_rows(const struct ports *ports)
{
	struct counter_rows rows = {};

	for_each(port, ports) {
		if (port->gone)
			continue;
		add_rdma_rows(&rows, (struct counter_row){
			port, .reading = &port->counters[SOURCE_RDMA], .source = SOURCE_RDMA
		});
		add_rdma_rows(&rows, (struct counter_row){
			port, .reading = &port->device_counters, .source = SOURCE_DEVICE
		});
		add_link_rows(&rows, port);
		for_each(set, &port->sets)
			add_rdma_rows(&rows, (struct counter_row){
				port, .reading = &set->counters, .source = SOURCE_RDMA, .set = set
			});
	}
	return rows;
}
