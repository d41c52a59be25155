// SPDX-License-Identifier: GPL-2.0
/* Who a host and its ports are, and their QPs. */

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "kernel/port-names.h"
#include "kernel/ports.h"
#include "kernel/qp-path.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"

/* For one list. Each costs a firmware command. */
#define MAX_PATHS	256

struct listing {
	const struct port *port;
	const struct qp_list *before;
	struct qp_list list;
	size_t asked;
};

struct host_facts host_facts_read(void)
{
	char *flags = field_at("flags", "/proc/cpuinfo");
	bool is_guest = flags && strstr(flags, " hypervisor");
	struct utsname names = {};

	free(flags);
	uname(&names);
	return (struct host_facts){
		xstrdup(names.nodename), xstrdup(names.release),
		line_at("/proc/sys/kernel/random/boot_id"), time_text(), NONE, NONE,
		bus_has_gpu(), is_guest
	};
}

/* sysfs has a class's devices twice: under their parent, and in a list of all. */
static bool has_node(const struct host_port *port, const char *class, const char *kind)
{
	struct strings names = names_at("%s/%s/device/%s", sysfs_devices, port->device, class);
	bool has = false;

	if (!names.count)
		names = names_at("/sys/class/%s", class);
	for_each(name, &names) {
		char *owner = line_at("/sys/class/%s/%s/ibdev", class, *name);
		char *node = xasprintf("/dev/infiniband/%s", *name);

		has |= same_string(owner, port->device) && !strncmp(*name, kind, strlen(kind)) &&
		       !access(node, F_OK);
		free(owner);
		free(node);
	}
	strings_free(&names);
	return has;
}

/* An uplink in switchdev mode has no GID either, but its functions carry RoCE over its link. */
static bool has_roce_off(const struct host_port *port)
{
	struct host_port next = *port;

	next.number++;
	return link_layer_of(port) == LAYER_ETHERNET && !host_port_has_gids(port) &&
	       !host_port_is_representor(port) && !host_port_is_representor(&next);
}

static void add_port(struct ports *ports, const struct host_port *found)
{
	enum link_layer layer = link_layer_of(found);
	const char *device = found->device;

	list_add(ports, xstrdup(device), found->number, found->index, layer,
		 .netdev = copy_string(found->netdev), .driver = copy_string(found->driver),
		 .driver_version = sysfs_line(device, "device/driver/module/version"),
		 .firmware = sysfs_line(device, "fw_ver"), .board = sysfs_line(device, "board_id"),
		 .netdevs = netdev_stack_read(found->netdev),
		 .pci = copy_string(found->pci), .model = host_port_model(found),
		 .is_virtual = host_port_is_function(found) || host_port_is_representor(found),
		 .has_verbs = has_node(found, "infiniband_verbs", "uverbs"),
		 .has_mad = has_node(found, "infiniband_mad", "umad"),
		 .roce_off = has_roce_off(found));
}

struct ports ports_read(void)
{
	struct inventory inventory;
	struct ports ports = { inventory_list(&inventory) };

	for (size_t i = 0; i < inventory.count; i++)
		if (!inventory.ports[i].is_auxiliary)
			add_port(&ports, &inventory.ports[i]);
	inventory_free(&inventory);
	return ports;
}

static bool has_path(const struct qp_list *list, const struct qp *qp)
{
	const struct qp *old = list ? qp_find(list, qp->number) : NULL;

	return old && old->path && old->remote == qp->remote && old->pid == qp->pid &&
	       qp_is_in_error(old) == qp_is_in_error(qp);
}

static int read_paths(struct netlink *nl, void *context)
{
	struct listing *listing = context;
	const struct port *port = listing->port;
	int error = 0;

	for (int failed = 1; failed >= 0; failed--) {
		for_each(qp, &listing->list) {
			if (error || listing->asked == MAX_PATHS || qp->remote == NONE ||
			    !(failed ? qp_is_in_error(qp) : qp_is_connected(qp)) ||
			    has_path(listing->before, qp))
				continue;
			error = qp_path_read(nl, port->index, port->number, qp);
			listing->asked++;
		}
	}
	return error;
}

static int read_list(struct netlink *nl, void *context)
{
	struct listing *listing = context;

	return qp_list_read(nl, listing->port->index, listing->port->number, &listing->list);
}

struct qp_list port_qps_read(const struct port *port, const struct qp_list *before)
{
	struct listing listing = { port, before };
	char *why = netlink_reading(NETLINK_RDMA, read_list, &listing);

	if (why) {
		record_free(&qp_list_record, &listing.list);
		return (struct qp_list){ why };
	}
	if (port->driver && !strncmp(port->driver, DRIVER_MLX5, strlen(DRIVER_MLX5)))
		listing.list.no_path = netlink_reading(NETLINK_RDMA, read_paths, &listing);
	else
		listing.list.no_path = xstrdup(NOT_SHOWN);
	return listing.list;
}
