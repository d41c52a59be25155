// SPDX-License-Identifier: GPL-2.0
/* Reading a port's hardware counters, or finding out why there are none. */

#include <errno.h>
#include <stdlib.h>

#include "host/hw-counters.h"
#include "host/nldev.h"
#include "lib/clock.h"

static void add_counter(const char *name, u64 value, void *context)
{
	struct hw_counters *counters = context;

	counters->items = grow(counters->items, counters->count, sizeof(*counters->items));
	counters->items[counters->count++] = (struct hw_counter){ xstrdup(name), value };
}

/* The kernel has one error for three causes, and further requests tell them apart. */
static struct hw_counters why_unread(struct netlink *nl, const struct host_port *port, int error)
{
	if (error != -EINVAL)
		return (struct hw_counters){ HW_FAILED, netlink_error(nl, error) };
	if (nldev_has_counters(nl, port->index, port->number))
		return (struct hw_counters){
			HW_FAILED, xstrdup("the driver's query failed; see dmesg")
		};
	return (struct hw_counters){ nldev_has_device(nl, port->index) ? HW_NO_COUNTERS : HW_GONE };
}

struct hw_counters hw_counters_read(struct netlink *nl, const struct host_port *port)
{
	struct hw_counters counters = {};
	int error = nldev_counters(nl, port->index, port->number, add_counter, &counters);

	counters.time = monotonic_time();
	if (!error)
		return counters;
	hw_counters_free(&counters);
	return why_unread(nl, port, error);
}

void hw_counters_free(struct hw_counters *counters)
{
	for (size_t i = 0; i < counters->count; i++)
		free(counters->items[i].name);
	free(counters->items);
	free(counters->error);
}
