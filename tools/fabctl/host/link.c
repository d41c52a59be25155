// SPDX-License-Identifier: GPL-2.0
/* Questions about a port's network link and its PCIe links. */

#include <sys/param.h>

#include "host/link.h"

const char * const link_state_names[] = {
	"none", "down", "init", "armed", "active", "deferred", NULL
};

const char * const link_layer_names[] = { "other", "ethernet", "infiniband", NULL };

/* efa calls its port active whatever happens. */
bool link_is_up(const struct port_link *link)
{
	bool carrier = !link->lowers.count;

	for_each(lower, &link->lowers)
		carrier |= lower->up;
	return !link->unknown && link->state >= LINK_ACTIVE && carrier;
}

bool link_is_whole(const struct port_link *link)
{
	for_each(lower, &link->lowers)
		if (!lower->up)
			return false;
	return link_is_up(link);
}

bool link_is_waiting(const struct port_link *link)
{
	return link->state == LINK_INIT || link->state == LINK_ARMED;
}

bool link_is_disabled(const struct port_link *link)
{
	for_each(lower, &link->lowers)
		if (!lower->disabled)
			return false;
	return link->lowers.count;
}

/* The line code is 8b/10b up to 5 GT/s, and 128b/130b above. */
u64 bus_mbits(struct bus_mode mode)
{
	return mode.lanes * (mode.speed <= 5000 ? mode.speed * 8 / 10 : mode.speed * 128 / 130);
}

struct bus_mode bus_best(const struct bus_link *link)
{
	return (struct bus_mode){ MIN(link->lower.speed, link->upper.speed),
				  MIN(link->lower.lanes, link->upper.lanes) };
}

const struct bus_link *bus_narrowest(const struct port_bus *bus)
{
	const struct bus_link *narrowest = NULL;

	for_each(link, &bus->links)
		if (!narrowest || bus_mbits(link->now) < bus_mbits(narrowest->now))
			narrowest = link;
	return narrowest;
}

const struct bus_link *bus_bottleneck(const struct port_bus *bus, u64 mbits)
{
	const struct bus_link *link = bus_narrowest(bus);

	return link && bus_mbits(link->now) < MIN(mbits, bus_mbits(link->lower)) ? link : NULL;
}

bool bus_is_degraded(const struct bus_link *link)
{
	return bus_mbits(link->now) < bus_mbits(bus_best(link));
}

char *bus_text(struct bus_mode mode)
{
	return xasprintf("%g GT/s x%llu", mode.speed / 1000.0, mode.lanes);
}
