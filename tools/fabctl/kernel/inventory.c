// SPDX-License-Identifier: GPL-2.0
/* Tying each RDMA port to its driver, PCI function and netdev. Names say nothing of these. */

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/inventory.h"
#include "kernel/nldev.h"
#include "kernel/sysfs.h"

#define HEX		"[0-9a-f]"
#define PCI_ADDRESS	"*" HEX ":" HEX HEX ":" HEX HEX ".[0-7]"

const struct record host_port_record = PLAIN(host_port,
	{ "device", OF(host_port, device), MEMBER_STRING },
	{ "driver", OF(host_port, driver), MEMBER_STRING },
	{ "pci", OF(host_port, pci), MEMBER_STRING },
	{ "netdev", OF(host_port, netdev), MEMBER_STRING });

static char *driver_of(const char *device)
{
	char *link = sysfs_link(device, "device/driver");
	char *driver = link ? xstrdup(basename(link)) : NULL;

	free(link);
	return driver;
}

/* The nearest above the device, since bridges are further up and a subfunction is between */
static char *pci_of(const char *device)
{
	char *link = sysfs_link(device, ""), *rest = link, *part, *pci = NULL;

	while ((part = strsep(&rest, "/")))
		if (!fnmatch(PCI_ADDRESS, part, 0))
			pci = part;
	pci = pci ? xstrdup(pci) : NULL;
	free(link);
	return pci;
}

static char *netdev_line(const char *device, const char *netdev, const char *file)
{
	char *name = xasprintf("device/net/%s/%s", netdev, file), *line = sysfs_line(device, name);

	free(name);
	return line;
}

/* IPoIB counts ports from 0, and the interface of a partition has a parent. */
static bool is_netdev_of(const char *device, u32 number, const char *netdev)
{
	char *parent = netdev_line(device, netdev, "parent");
	char *port = netdev_line(device, netdev, "dev_port");
	u64 index;
	bool is = !parent && port && parse_u64(port, 10, &index) && index + 1 == number;

	free(parent);
	free(port);
	return is;
}

static u64 ifindex_of(const char *device, const char *netdev)
{
	u64 index;

	if (number_at(&index, "%s/%s/device/net/%s/ifindex", sysfs_devices, device, netdev))
		return index;
	return NONE;
}

/*
 * In switchdev mode the representors stand beside the uplink, all with dev_port 0. Whatever
 * tells them apart takes the RTNL lock or asks the firmware, so this guesses that the uplink
 * is the oldest. The guess only names the port, and nothing is read through it.
 */
static char *netdev_of_parent(const char *device, u32 number)
{
	struct strings names = names_at("%s/%s/device/net", sysfs_devices, device);
	u64 lowest = NONE;
	char *netdev = NULL;

	for_each(name, &names) {
		u64 index = ifindex_of(device, *name);

		if ((netdev && index >= lowest) || !is_netdev_of(device, number, *name))
			continue;
		free(netdev);
		netdev = xstrdup(*name);
		lowest = index;
	}
	strings_free(&names);
	return netdev;
}

char *netdev_of_gid(const char *device, u32 number)
{
	return line_at("%s/%s/ports/%u/gid_attrs/ndevs/0", sysfs_devices, device, number);
}

struct host_port host_port_read(const char *device, u32 number)
{
	struct host_port port = {
		.device = xstrdup(device),
		.number = number,
		.driver = driver_of(device),
		.pci = pci_of(device),
		.netdev = netdev_of_gid(device, number),
	};

	if (!port.netdev && !host_port_is_representor(&port))
		port.netdev = netdev_of_parent(device, number);
	return port;
}

void host_port_free(struct host_port *port)
{
	record_free(&host_port_record, port);
}

enum link_layer link_layer_of(const struct host_port *port)
{
	char *name = line_at("%s/%s/ports/%u/link_layer", sysfs_devices, port->device,
			     port->number);
	enum link_layer layer = same_string(name, "Ethernet") ? LAYER_ETHERNET :
				same_string(name, "InfiniBand") ? LAYER_INFINIBAND : LAYER_OTHER;

	free(name);
	return layer;
}

char *host_port_hardware(const struct host_port *port)
{
	char *parent, *hardware;

	if (!port->pci)
		return NULL;
	parent = sysfs_link(port->device, "device");
	hardware = xasprintf("%s %s%s", port->pci, parent ? basename(parent) : "",
			     port->is_auxiliary ? " auxiliary" : "");
	free(parent);
	return hardware;
}

char *host_port_model(const struct host_port *port)
{
	char *vendor = sysfs_line(port->device, "device/vendor");
	char *model = sysfs_line(port->device, "device/device");
	char *both = vendor && model ? xasprintf("%s:%s", vendor, model) : NULL;

	free(vendor);
	free(model);
	return both;
}

char *pci_slot(const char *pci)
{
	return xasprintf("%.*s", (int)strcspn(pci, "."), pci);
}

bool host_port_is_function(const struct host_port *port)
{
	char *physical = sysfs_link(port->device, "device/physfn");
	bool is_virtual = physical;

	free(physical);
	return is_virtual || (port->driver && !strcmp(port->driver, "mlx5_core.sf"));
}

bool host_port_has_gids(const struct host_port *port)
{
	char *gid = line_at("%s/%s/ports/%u/gids/0", sysfs_devices, port->device, port->number);
	bool has = gid;

	free(gid);
	return has;
}

/* In switchdev mode the ports after the first stand for virtual functions, and have no GIDs. */
bool host_port_is_representor(const struct host_port *port)
{
	return port->number > 1 && link_layer_of(port) == LAYER_ETHERNET &&
	       !host_port_has_gids(port);
}

/* A switch has port 0 alone, and all others count from 1. */
static void add_device(const struct nldev_device *device, void *context)
{
	struct inventory *inventory = context;

	for (u64 number = device->last_port ? 1 : 0; number <= device->last_port; number++) {
		struct host_port port = host_port_read(device->name, number);

		port.index = device->index;
		port.is_auxiliary = device->is_auxiliary;
		inventory->ports = grow(inventory->ports, inventory->count, sizeof(port));
		inventory->ports[inventory->count++] = port;
	}
}

int inventory_read(struct netlink *nl, struct inventory *inventory)
{
	*inventory = (struct inventory){};
	return nldev_devices(nl, add_device, inventory);
}

/* A kernel without ib_core lacks the protocol, and has no port. */
char *inventory_list(struct inventory *inventory)
{
	struct netlink nl;
	int error = netlink_open(&nl, NETLINK_RDMA);

	*inventory = (struct inventory){};
	if (!error) {
		error = inventory_read(&nl, inventory);
		netlink_close(&nl);
	}
	if (!error || error == -EPROTONOSUPPORT)
		return NULL;
	inventory_free(inventory);
	*inventory = (struct inventory){};
	return netlink_error(&nl, error);
}

void inventory_free(struct inventory *inventory)
{
	for (size_t i = 0; i < inventory->count; i++)
		host_port_free(&inventory->ports[i]);
	free(inventory->ports);
}
