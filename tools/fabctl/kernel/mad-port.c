// SPDX-License-Identifier: GPL-2.0
/*
 * The local ports through which a fabric can be managed. A device's name says nothing
 * about its type, since udev changes it, and libibumad's own choice follows the order of a
 * directory.
 *
 * An XDR port is two devices. The usual one has "SM disabled" set and takes no
 * SMP. The other has a port for each plane, takes only SMPs, and has the same GUID.
 */

#include <endian.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/mad-port.h"
#include "kernel/port.h"
#include "kernel/worker.h"
#include "lib/clock.h"

#define PORT_ACTIVE	4
#define SM_DISABLED	(1 << 10)

struct adapter {
	char *unknown;
	struct {
		struct local_port *items;
		size_t count;
	} ports;
};

static const struct record local_port_record = PLAIN(local_port,
	{ UNSAVED, OF(local_port, active), MEMBER_BOOL });

static const struct record adapter_record = READING(adapter,
	{ "ports", OF(adapter, ports), MEMBER_LIST, .record = &local_port_record });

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
	struct port host = port_read(ca, from->portnum);
	struct local_port port = {
		.id = { .number = from->portnum, .guid = be64toh(from->port_guid) },
		.link = link_of(from, host.driver),
		.active = from->state == PORT_ACTIVE,
		.has_smi = !(be32toh(from->capmask) & SM_DISABLED),
		.is_function = host.is_function,
		.prefix = be64toh(from->gid_prefix),
		.lid = from->base_lid,
		.sm_lid = from->sm_lid,
		.sm_sl = from->sm_sl,
		.full_pkey = pkey_index(from, FULL_PKEY),
		.limited_pkey = pkey_index(from, LIMITED_PKEY),
	};

	snprintf(port.id.ca, sizeof(port.id.ca), "%s", ca);
	port.smi = port.id;
	record_free(&port_record, &host);
	return port;
}

/* libibumad reads each port's state from sysfs, which asks the firmware. */
static void read_adapter(void *subject, const void *name)
{
	struct adapter *adapter = subject;
	umad_ca_t ca;

	if (umad_get_ca(name, &ca))
		return;
	for (size_t i = 0; i < UMAD_CA_MAX_PORTS; i++)
		if (ca.ports[i])
			*list_add(&adapter->ports) = describe(name, ca.ports[i]);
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
	list_sort(ports, by_use);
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
	for_each(other, all)
		if (!strcmp(other->smi.ca, port->id.ca) && strcmp(other->id.ca, port->id.ca) != 0)
			return true;
	return false;
}

static void pair_planes(struct local_ports *all)
{
	sort_ports(all);
	for_each(port, all) {
		const struct local_port *plane = best_plane(all, port->id.guid);

		if (!port->has_smi && port->link != LINK_ETHERNET && plane)
			port->smi = plane->id;
	}
	for_each(port, all)
		port->has_smi |= strcmp(port->smi.ca, port->id.ca) != 0;
	sort_ports(all);
}

/* Returns the first port of each device. */
static struct ports list_devices(void)
{
	struct umad_device_node *devices;
	struct ports ports = {};

	umad_init();
	devices = umad_get_ca_device_list();
	for (struct umad_device_node *device = devices; device; device = device->next)
		*list_add(&ports) = port_read(device->ca_name, 1);
	umad_free_ca_device_list(devices);
	return ports;
}

static bool has_name(const char *device, u32 number, const char *pattern)
{
	struct port port = port_read(device, number);
	bool has = port_is_named(&port, pattern);

	record_free(&port_record, &port);
	return has;
}

/* Returns the PCI addresses of the HCAs that match. An XDR port's two devices share one. */
static struct strings named_nics(const struct ports *devices, const char *pattern)
{
	struct strings nics = {};

	for (size_t i = 0; pattern && i < devices->count; i++) {
		const struct port *first = &devices->items[i];
		u32 number = first->number;

		do {
			if (has_name(first->device, number, pattern))
				strings_addf(&nics, "%s", first->pci ?: "");
		} while (link_layer_of(first->device, ++number) != LAYER_OTHER);
	}
	return nics;
}

static void take_adapter(struct local_ports *all, const struct worker *worker)
{
	struct adapter *adapter = worker->subject;

	if (adapter->unknown)
		append(&all->unread, "%s%s was left out: %s", all->unread ? "; " : "",
		       (const char *)worker->context, adapter->unknown);
	for (size_t i = 0; i < adapter->ports.count; i++)
		*list_add(all) = adapter->ports.items[i];
	record_free(&adapter_record, adapter);
}

/* An HCA is asked only if it is named, or if none is. NVSwitch managers must be named. */
static struct local_ports list_ports(struct port_filter filter)
{
	static const struct worker_step steps[] = {
		{ &adapter_record, 0, read_adapter, "link" }, {}
	};
	struct ports devices = list_devices();
	struct adapter *adapters = xcalloc(devices.count, sizeof(*adapters));
	struct local_ports all = { xcalloc(1, sizeof(*all.items)) };
	struct strings nics = named_nics(&devices, filter.ca);
	struct workers workers = {};

	if (!filter.guid && (!filter.ca || strpbrk(filter.ca, "*?[")))
		nvswitch_mark(&devices);
	for (size_t i = 0; i < devices.count; i++) {
		const struct port *device = &devices.items[i];

		if (device->manages_nvswitch ||
		    (nics.count && !strings_have(&nics, device->pci ?: "")))
			continue;
		list_add(&workers, &adapters[i], steps, device->device,
			 device->pci ?: device->device);
	}
	workers_run(&workers, monotonic_time() + WORKER_DEADLINE);
	for_each(worker, &workers)
		take_adapter(&all, worker);
	pair_planes(&all);

	free(workers.items);
	strings_free(&nics);
	free(adapters);
	record_free(&ports_record, &devices);
	return all;
}

static bool is_named(const struct port_id *id, struct port_filter filter)
{
	return (!filter.ca || has_name(id->ca, id->number, filter.ca)) &&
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
	if (!all->count && !all->unread)
		append(&why, "; is its driver loaded?");
	for (port = all->items; port < end; port++)
		append(&why, "%s %s port %d (%s)", port == all->items ? ", only" : ",", port->id.ca,
		       port->id.number, link_names[port->link]);
	if (all->unread)
		append(&why, "; %s", all->unread);
	return why;
}

int local_ports_find(struct local_ports *ports, enum link_type link, struct port_filter filter,
		     char **why)
{
	struct local_ports all;

	if (filter.ca)
		filter.ca = port_name_resolve(filter.ca);
	all = list_ports(filter);
	*ports = (struct local_ports){};
	for_each(port, &all) {
		if ((port->link != link && port->link != LINK_EITHER) || !fits(port, filter) ||
		    is_plane(&all, port))
			continue;
		*list_add(ports) = *port;
	}
	if (!ports->count)
		*why = why_none(&all, link, filter);
	else
		ports->unread = copy_string(all.unread);
	ports_free(&all);
	return ports->count ? STATUS_OK : STATUS_NO_FABRIC;
}

void ports_free(struct local_ports *ports)
{
	free(ports->items);
	free(ports->unread);
}

int port_open(const struct port_id *port, char **why)
{
	int fd = umad_open_port(port->ca, port->number);

	if (fd >= 0)
		return fd;
	return fail_why(why, -1,
			"cannot open %s port %d: %s; that needs the module ib_umad, and usually root",
			port->ca, port->number, strerror(-fd));
}
