// SPDX-License-Identifier: GPL-2.0
/*
 * Taking a sample of the chosen ports' counters.
 *
 * Each sample opens its own socket and lists the devices again. So a long run
 * sees devices come and go, and does not keep ib_core from being unloaded.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "counters/sample.h"
#include "host/hw-counters.h"

static const enum port_status statuses[] = {
	[HW_READ] = PORT_OK,
	[HW_NO_COUNTERS] = PORT_NO_COUNTERS,
	[HW_FAILED] = PORT_FAILED,
	[HW_GONE] = PORT_GONE,
};

struct port *sample_add_port(struct sample *sample, const char *device, u32 index, u32 number)
{
	struct port *port;

	sample->ports = grow(sample->ports, sample->nr_ports, sizeof(*port));
	port = &sample->ports[sample->nr_ports++];
	*port = (struct port){ .device = xstrdup(device), .index = index, .number = number };
	return port;
}

void port_add_series(struct port *port, struct series series)
{
	series.name = xstrdup(series.name);
	port->series = grow(port->series, port->nr_series, sizeof(series));
	port->series[port->nr_series++] = series;
}

void sample_free(struct sample *sample)
{
	for (size_t i = 0; i < sample->nr_ports; i++) {
		struct port *port = &sample->ports[i];

		while (port->nr_series)
			free(port->series[--port->nr_series].name);
		free(port->series);
		free(port->device);
		free(port->error);
	}
	free(sample->ports);
	*sample = (struct sample){};
}

const struct port *sample_find_port(const struct sample *sample, const struct port *like)
{
	for (size_t i = 0; i < sample->nr_ports; i++)
		if (sample->ports[i].number == like->number &&
		    strcmp(sample->ports[i].device, like->device) == 0)
			return &sample->ports[i];
	return NULL;
}

static void read_port(struct netlink *nl, const struct host_port *from, struct port *port)
{
	struct hw_counters counters = hw_counters_read(nl, from);
	const char *driver = rdma_driver_above(from->driver);

	port->status = statuses[counters.result];
	port->error = counters.error ? xstrdup(counters.error) : NULL;
	port->time = counters.time;
	for (size_t i = 0; i < counters.count; i++) {
		char *name = counters.items[i].name;
		const struct counter_info *info = catalogue_find(SOURCE_RDMA, driver, name);

		port_add_series(port, (struct series){ name, catalogue_scope(info, name), info,
				counters.items[i].value });
	}
	hw_counters_free(&counters);
}

static void add_port(struct netlink *nl, const struct host_port *from, struct sample *sample,
		     const struct sample *previous)
{
	struct port *port = sample_add_port(sample, from->device, from->index, from->number);
	const struct port *old = previous ? sample_find_port(previous, port) : NULL;

	if (old && old->index == port->index && old->status == PORT_NO_COUNTERS)
		port->status = PORT_NO_COUNTERS;
	else
		read_port(nl, from, port);
}

static bool is_selected(const struct host_port *port, const struct selection *wanted)
{
	return (!wanted->device || !strcmp(wanted->device, port->device)) &&
	       (wanted->port == ANY_PORT || wanted->port == port->number);
}

static char *why_none(const struct inventory *inventory, const struct selection *wanted)
{
	char *why;

	if (!inventory->count)
		return xstrdup("there is no RDMA device");
	if (wanted->port == ANY_PORT)
		why = xasprintf("there is no RDMA device '%s', only", wanted->device);
	else
		why = xasprintf("there is no RDMA port '%s/%lld', only", wanted->device ?: "*",
				wanted->port);
	for (size_t i = 0; i < inventory->count; i++) {
		const struct host_port *port = &inventory->ports[i];
		bool last = i + 1 == inventory->count;

		if (last || port[1].index != port->index)
			append(&why, " %s/%s%u%s", port->device, port->number > 1 ? "1-" : "",
			       port->number, last ? "" : ",");
	}
	return why;
}

int sample_take(struct sample *sample, const struct selection *selection,
		const struct sample *previous, char **why)
{
	struct inventory inventory = {};
	int status = STATUS_OK, error;
	struct netlink nl;

	error = netlink_open(&nl, NETLINK_RDMA);
	if (!error) {
		error = inventory_read(&nl, &inventory);
		for (size_t i = 0; !error && i < inventory.count; i++)
			if (is_selected(&inventory.ports[i], selection))
				add_port(&nl, &inventory.ports[i], sample, previous);
		netlink_close(&nl);
	}

	/* A kernel without ib_core lacks the protocol, and has no device. */
	if (error && error != -EPROTONOSUPPORT) {
		char *cause = netlink_error(&nl, error);

		status = fail_why(why, STATUS_FAILED, "cannot list the RDMA devices: %s", cause);
		free(cause);
	} else if (!previous && !sample->nr_ports) {
		*why = why_none(&inventory, selection);
		status = STATUS_NO_FABRIC;
	}
	inventory_free(&inventory);
	return status;
}
