// SPDX-License-Identifier: GPL-2.0
/*
 * Each sample opens its own socket and lists the devices again. So a long run
 * sees devices come and go, and does not keep ib_core from being unloaded.
 */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/sample.h"
#include "host/nldev.h"
#include "lib/clock.h"
#include "lib/complain.h"

struct listing {
	struct sample *sample;
	const struct selection *selection;
	char *all;		/* every device and its ports, for an error message */
};

struct reading {
	struct port *port;
	const char *driver;
};

static struct port *add_port(struct sample *sample, const char *device, u32 index, u32 number)
{
	struct port *port;

	sample->ports = grow(sample->ports, sample->nr_ports, sizeof(*port));
	port = &sample->ports[sample->nr_ports++];
	*port = (struct port){ .device = xstrdup(device), .index = index, .number = number };
	return port;
}

static void drop_counters(struct port *port)
{
	while (port->nr_counters)
		free(port->counters[--port->nr_counters].name);
	free(port->counters);
	port->counters = NULL;
}

void sample_free(struct sample *sample)
{
	for (size_t i = 0; i < sample->nr_ports; i++) {
		drop_counters(&sample->ports[i]);
		free(sample->ports[i].device);
	}
	free(sample->ports);
	*sample = (struct sample){};
}

static void list_device(const struct nldev_device *device, void *context)
{
	struct listing *listing = context;
	const struct selection *wanted = listing->selection;
	char *before = listing->all;

	listing->all = xasprintf("%s%s%s/%s%u", before ?: "", before ? ", " : "", device->name,
				 device->last_port > 1 ? "1-" : "", device->last_port);
	free(before);

	if (wanted->device && strcmp(wanted->device, device->name) != 0)
		return;
	/* A switch has port 0 alone, and all others count from 1. */
	for (long long port = device->last_port ? 1 : 0; port <= device->last_port; port++)
		if (wanted->port == ANY_PORT || wanted->port == port)
			add_port(listing->sample, device->name, device->index, port);
}

static int nothing_matches(const struct listing *listing)
{
	const struct selection *wanted = listing->selection;

	if (!listing->all)
		return fail(STATUS_NO_FABRIC, "there is no RDMA device");
	if (wanted->port == ANY_PORT)
		return fail(STATUS_NO_FABRIC, "there is no RDMA device '%s', only %s",
			    wanted->device, listing->all);
	return fail(STATUS_NO_FABRIC, "there is no RDMA port '%s/%lld', only %s",
		    wanted->device ?: "*", wanted->port, listing->all);
}

/*
 * The RDMA driver, if the catalogue knows it. Names say nothing, as udev changes
 * them, but mlx5_core drives the parent of every mlx5_ib device, and mlx5_core.sf
 * that of a subfunction.
 */
static const char *known_driver(const char *device)
{
	char *path = xasprintf("/sys/class/infiniband/%s/device/driver", device);
	char target[PATH_MAX] = "";
	ssize_t length = readlink(path, target, sizeof(target) - 1);

	free(path);
	return length > 0 && strstr(target, "/drivers/mlx5_core") ? "mlx5_ib" : NULL;
}

static void add_counter(const char *name, u64 value, void *context)
{
	const struct reading *reading = context;
	struct port *port = reading->port;

	port->counters = grow(port->counters, port->nr_counters, sizeof(*port->counters));
	port->counters[port->nr_counters++] = (struct counter){
		.name = xstrdup(name),
		.info = catalogue_find_for(reading->driver, name),
		.value = value,
	};
}

/* The kernel has one error for three causes, and further requests tell them apart. */
static enum port_status why_unread(struct netlink *nl, const struct port *port)
{
	if (port->error != EINVAL || nldev_has_counters(nl, port->index, port->number))
		return PORT_FAILED;
	return nldev_has_device(nl, port->index) ? PORT_NO_COUNTERS : PORT_GONE;
}

static void read_port(struct netlink *nl, struct port *port)
{
	struct reading reading = { port, known_driver(port->device) };

	port->error = -nldev_counters(nl, port->index, port->number, add_counter, &reading);
	port->time = monotonic_time();
	if (port->error) {
		drop_counters(port);
		port->status = why_unread(nl, port);
	}
}

static struct port *find_port(const struct sample *sample, const struct port *like)
{
	for (size_t i = 0; i < sample->nr_ports; i++)
		if (sample->ports[i].number == like->number &&
		    strcmp(sample->ports[i].device, like->device) == 0)
			return &sample->ports[i];
	return NULL;
}

/* Optional counters come and go, so @position is only where the search starts. */
static void compare_counter(struct counter *counter, const struct port *old, size_t position)
{
	for (size_t i = 0; i < old->nr_counters && !counter->compared; i++) {
		const struct counter *before = &old->counters[(position + i) % old->nr_counters];

		if (strcmp(before->name, counter->name) == 0) {
			counter->previous = before->value;
			counter->compared = true;
		}
	}
}

static void keep_last_counters(struct port *port, struct port *old)
{
	port->time = old->time;
	port->counters = old->counters;
	port->nr_counters = old->nr_counters;
	old->counters = NULL;
	old->nr_counters = 0;
}

static void compare_port(struct port *port, const struct port *old)
{
	if (old && old->index != port->index) {
		port->status = PORT_RESET;
	} else if (!old || !(port_was_read(old) || old->nr_counters)) {
		port->status = PORT_NEW;
	} else {
		port->seconds = port->time - old->time;
		for (size_t i = 0; i < port->nr_counters; i++)
			compare_counter(&port->counters[i], old, i);
	}
}

static void update_port(struct netlink *nl, struct port *port, struct sample *previous)
{
	struct port *old = previous ? find_port(previous, port) : NULL;
	bool same = old && old->index == port->index;

	if (same && old->status == PORT_NO_COUNTERS)
		port->status = PORT_NO_COUNTERS;
	else
		read_port(nl, port);

	if (same && port->status == PORT_FAILED)
		keep_last_counters(port, old);
	else if (previous && port->status == PORT_OK)
		compare_port(port, old);
}

/* A port is named as gone in one sample, and then forgotten. */
static void add_gone_ports(struct sample *sample, const struct sample *previous)
{
	for (size_t i = 0; i < previous->nr_ports; i++) {
		const struct port *old = &previous->ports[i];

		if (old->status != PORT_GONE && !find_port(sample, old))
			add_port(sample, old->device, old->index, old->number)->status = PORT_GONE;
	}
}

/* Returns why the devices cannot be listed, or NULL. */
static char *read_ports(struct listing *listing, struct sample *previous)
{
	struct sample *sample = listing->sample;
	struct netlink nl;
	int err;

	err = netlink_open(&nl, NETLINK_RDMA);
	if (err)	/* EPROTONOSUPPORT is from a kernel without ib_core. */
		return err == -EPROTONOSUPPORT ? NULL : netlink_error(&nl, err);

	err = nldev_devices(&nl, list_device, listing);
	for (size_t i = 0; !err && i < sample->nr_ports; i++)
		update_port(&nl, &sample->ports[i], previous);
	netlink_close(&nl);
	return err ? netlink_error(&nl, err) : NULL;
}

int sample_take(struct sample *sample, const struct selection *selection, struct sample *previous)
{
	struct listing listing = { sample, selection };
	char *error = read_ports(&listing, previous);
	int status = STATUS_OK;

	if (error) {
		sample_free(sample);
		status = fail(STATUS_FAILED, "cannot list the RDMA devices: %s", error);
	} else if (previous) {
		add_gone_ports(sample, previous);
	} else if (!sample->nr_ports) {
		status = nothing_matches(&listing);
	}
	free(listing.all);
	free(error);
	return status;
}

int sample_complain(const struct sample *sample)
{
	int status = STATUS_OK;

	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct port *port = &sample->ports[i];

		if (port->status == PORT_GONE)
			status = fail(STATUS_FAILED, "%s/%u is gone", port->device, port->number);
		else if (port->status == PORT_FAILED)
			status = fail(STATUS_FAILED, "%s/%u: cannot read the counters: %s",
				      port->device, port->number,
				      port->error != EINVAL ? strerror(port->error) :
				      "the driver's query failed; see dmesg");
	}
	return status;
}
