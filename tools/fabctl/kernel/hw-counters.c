// SPDX-License-Identifier: GPL-2.0
/* Reading a port's hardware counters, or finding out why there are none. */

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <string.h>

#include "kernel/hw-counters.h"
#include "kernel/nldev.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"

void hw_counters_add(const char *name, u64 value, void *context)
{
	struct hw_counters *counters = context;

	counters->items = grow(counters->items, counters->count, sizeof(*counters->items));
	counters->items[counters->count++] = (struct hw_counter){ xstrdup(name), value };
}

const struct hw_counter *hw_counters_find(const struct hw_counters *counters, const char *name)
{
	for_each(counter, counters)
		if (!strcmp(counter->name, name))
			return counter;
	return NULL;
}

/*
 * Takes the @dir. A file that holds no number is a counter that the device lacks:
 * old kernels write "N/A (no PMA)" there. One that is refused does not
 * keep the others from being read.
 */
static struct hw_counters read_dir(char *dir, bool (*wanted)(const char *name),
				   const struct hw_counters *except)
{
	struct strings names = names_at("%s", dir);
	struct hw_counters counters = {};
	char *error = NULL;
	u64 value;

	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];

		if ((wanted && !wanted(name)) || (except && hw_counters_find(except, name)))
			continue;
		if (number_at(&value, "%s/%s", dir, name))
			hw_counters_add(name, value, &counters);
		else if (errno != EBADMSG && !error)
			error = xasprintf("%s: %s", name, strerror(errno));
	}
	strings_free(&names);
	free(dir);

	counters.result = counters.count ? HW_READ : error ? HW_FAILED : HW_NO_COUNTERS;
	counters.error = error;
	counters.time = monotonic_time();
	return counters;
}

static char *port_dir(const struct host_port *port, const char *name)
{
	return xasprintf("%s/%s/ports/%u/%s", sysfs_devices, port->device, port->number, name);
}

struct hw_counters port_counters_read(const struct host_port *port,
				      bool (*wanted)(const char *name))
{
	return read_dir(port_dir(port, "counters"), wanted, NULL);
}

static bool is_counter(const char *name)
{
	return strcmp(name, "lifespan");
}

struct hw_counters hw_counters_sweep(const struct host_port *port)
{
	return read_dir(port_dir(port, "hw_counters"), is_counter, NULL);
}

struct hw_counters device_counters_read(const char *device, const struct hw_counters *except)
{
	return read_dir(sysfs_path(device, "hw_counters"), is_counter, except);
}

/* Linux 5.10 does not know the request, and so says no for every port. */
static bool has_counters(struct netlink *nl, const struct host_port *port)
{
	char *dir = port_dir(port, "hw_counters");
	bool found = nldev_has_counters(nl, port->index, port->number) ||
		     (!access(dir, F_OK) && nldev_has_device(nl, port->index));

	free(dir);
	return found;
}

/* The kernel has one error for three causes, and further requests tell them apart. */
static struct hw_counters why_unread(struct netlink *nl, const struct host_port *port, int error)
{
	if (error != -EINVAL)
		return (struct hw_counters){ HW_FAILED, netlink_error(nl, error) };
	if (has_counters(nl, port))
		return (struct hw_counters){
			HW_FAILED, xstrdup("the driver's query failed; see dmesg")
		};
	return (struct hw_counters){ nldev_has_device(nl, port->index) ? HW_NO_COUNTERS : HW_GONE };
}

struct hw_counters hw_counters_read(struct netlink *nl, const struct host_port *port)
{
	struct hw_counters counters = {};
	int error = nldev_counters(nl, port->index, port->number, hw_counters_add, &counters);

	counters.time = monotonic_time();
	if (!error)
		return counters;
	hw_counters_free(&counters);

	/* The kernel's reply has one page, which hfi1's list outgrows. */
	if (error == -EMSGSIZE) {
		counters = hw_counters_sweep(port);
		if (counters.result != HW_NO_COUNTERS)
			return counters;
	}
	return why_unread(nl, port, error);
}

void hw_counters_free(struct hw_counters *counters)
{
	for (size_t i = 0; i < counters->count; i++)
		free(counters->items[i].name);
	free(counters->items);
	free(counters->error);
}
