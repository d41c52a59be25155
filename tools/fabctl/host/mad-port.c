// SPDX-License-Identifier: GPL-2.0
/*
 * The local ports through which a fabric can be managed. A name says nothing,
 * since udev changes it, and libibumad's own choice follows the order of a folder.
 *
 * An XDR port is two devices. The usual one has "SM disabled" set and takes no
 * SMP. The other has a port for each plane, takes only SMPs, and has the same GUID.
 */

#include <endian.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/inventory.h"
#include "host/mad-port.h"

#define PORT_ACTIVE	4
#define SM_DISABLED	(1 << 10)

static const char * const link_names[] = {
	[LINK_INFINIBAND] = "InfiniBand",
	[LINK_OMNI_PATH] = "Omni-Path",
	[LINK_ETHERNET] = "Ethernet",
	[LINK_EITHER] = "unknown driver",
};

/* Omni-Path's ports give their link layer as InfiniBand. */
static enum link_type link_of(const umad_port_t *port, const char *driver)
{
	if (!strcmp(port->link_layer, "Ethernet"))
		return LINK_ETHERNET;
	if (!driver)
		return LINK_EITHER;
	if (!strcmp(driver, "hfi1") || !strcmp(driver, "hfi2"))
		return LINK_OMNI_PATH;
	return LINK_INFINIBAND;
}

static int pkey_index(const umad_port_t *port, u16 key)
{
	for (unsigned int i = 0; i < port->pkeys_size; i++)
		if (port->pkeys[i] == key)
			return i;
	return NO_PKEY;
}

static struct local_port describe(const char *ca, const umad_port_t *from)
{
	struct host_port host = host_port_read(ca, from->portnum);
	struct local_port port = {
		.id = { .number = from->portnum, .guid = be64toh(from->port_guid) },
		.link = link_of(from, host.driver),
		.active = from->state == PORT_ACTIVE,
		.has_smi = !(be32toh(from->capmask) & SM_DISABLED),
		.is_function = host_port_is_function(&host),
		.prefix = be64toh(from->gid_prefix),
		.lid = from->base_lid,
		.sm_lid = from->sm_lid,
		.sm_sl = from->sm_sl,
		.full_pkey = pkey_index(from, FULL_PKEY),
		.limited_pkey = pkey_index(from, LIMITED_PKEY),
	};

	snprintf(port.id.ca, sizeof(port.id.ca), "%s", ca);
	port.smi = port.id;
	host_port_free(&host);
	return port;
}

static void add_ports(struct local_ports *ports, const char *name)
{
	umad_ca_t ca;

	if (umad_get_ca(name, &ca))
		return;
	for (size_t i = 0; i < UMAD_CA_MAX_PORTS; i++) {
		if (!ca.ports[i])
			continue;
		ports->items = grow(ports->items, ports->count, sizeof(*ports->items));
		ports->items[ports->count++] = describe(name, ca.ports[i]);
	}
	umad_release_ca(&ca);
}

static int by_use(const void *left, const void *right)
{
	const struct local_port *a = left, *b = right;

	return (a->link == LINK_EITHER) - (b->link == LINK_EITHER) ?: b->active - a->active ?:
	       b->has_smi - a->has_smi ?: a->is_function - b->is_function ?:
	       strverscmp(a->id.ca, b->id.ca) ?: a->id.number - b->id.number;
}

static void sort_ports(struct local_ports *ports)
{
	if (ports->count)
		qsort(ports->items, ports->count, sizeof(*ports->items), by_use);
}

static const struct local_port *best_plane(const struct local_ports *all, u64 guid)
{
	const struct local_port *end = all->items + all->count, *smi = all->items, *plane;

	while (smi < end && !(smi->has_smi && smi->id.guid == guid))
		smi++;
	for (plane = all->items; smi < end && plane < end; plane++)
		if (!strcmp(plane->id.ca, smi->id.ca))
			return plane;
	return NULL;
}

static bool is_plane(const struct local_ports *all, const struct local_port *port)
{
	for (const struct local_port *other = all->items; other < all->items + all->count; other++)
		if (!strcmp(other->smi.ca, port->id.ca) && strcmp(other->id.ca, port->id.ca) != 0)
			return true;
	return false;
}

static void pair_planes(struct local_ports *all)
{
	sort_ports(all);
	for (struct local_port *port = all->items; port < all->items + all->count; port++) {
		const struct local_port *plane = best_plane(all, port->id.guid);

		if (!port->has_smi && port->link != LINK_ETHERNET && plane)
			port->smi = plane->id;
	}
	for (struct local_port *port = all->items; port < all->items + all->count; port++)
		port->has_smi |= strcmp(port->smi.ca, port->id.ca) != 0;
	sort_ports(all);
}

static struct local_ports list_ports(void)
{
	struct local_ports all = { xcalloc(1, sizeof(*all.items)) };
	struct umad_device_node *devices;

	umad_init();
	devices = umad_get_ca_device_list();
	for (struct umad_device_node *device = devices; device; device = device->next)
		add_ports(&all, device->ca_name);
	umad_free_ca_device_list(devices);
	pair_planes(&all);
	return all;
}

static bool is_named(const struct port_id *id, struct port_filter filter)
{
	return (!filter.ca || !strcmp(filter.ca, id->ca)) &&
	       (!filter.number || filter.number == id->number);
}

static bool fits(const struct local_port *port, struct port_filter filter)
{
	return (is_named(&port->id, filter) || (filter.ca && is_named(&port->smi, filter))) &&
	       (!filter.guid || filter.guid == port->id.guid);
}

static char *filter_text(enum link_type link, struct port_filter filter)
{
	char *text = xasprintf("%s port", link_names[link]);

	if (filter.number)
		append(&text, " %d", filter.number);
	if (filter.ca)
		append(&text, " on %s", filter.ca);
	if (filter.guid)
		append(&text, " with the GUID 0x%016llx", filter.guid);
	return text;
}

static char *why_none(const struct local_ports *all, enum link_type link, struct port_filter filter)
{
	const struct local_port *port, *end = all->items + all->count;
	char *wanted, *why;

	for (port = all->items; (filter.ca || filter.guid) && port < end; port++)
		if (fits(port, filter))
			return xasprintf("%s port %d is not %s but %s", port->id.ca,
					 port->id.number, link_names[link], link_names[port->link]);

	wanted = filter_text(link, filter);
	why = xasprintf("there is no %s", wanted);
	free(wanted);
	if (!all->count)
		append(&why, "; is its driver loaded?");
	for (port = all->items; port < end; port++)
		append(&why, "%s %s port %d (%s)", port == all->items ? ", only" : ",", port->id.ca,
		       port->id.number, link_names[port->link]);
	return why;
}

int ports_find(struct local_ports *ports, enum link_type link, struct port_filter filter,
	       char **why)
{
	struct local_ports all = list_ports();

	*ports = (struct local_ports){};
	for (const struct local_port *port = all.items; port < all.items + all.count; port++) {
		if ((port->link != link && port->link != LINK_EITHER) || !fits(port, filter) ||
		    is_plane(&all, port))
			continue;
		ports->items = grow(ports->items, ports->count, sizeof(*port));
		ports->items[ports->count++] = *port;
	}
	if (!ports->count)
		*why = why_none(&all, link, filter);
	free(all.items);
	return ports->count ? STATUS_OK : STATUS_NO_FABRIC;
}

int port_open(const struct port_id *port, char **why)
{
	int fd = umad_open_port(port->ca, port->number);

	if (fd >= 0)
		return fd;
	return fail_why(why, -1,
			"cannot open %s port %d: %s; it takes the module ib_umad, and usually root",
			port->ca, port->number, strerror(-fd));
}
