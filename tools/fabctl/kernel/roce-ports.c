// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the RoCE ports. VLANs, bonds and virtual functions have no settings of their own,
 * so each port is followed down to the physical links that hold them.
 */

#include <string.h>
#include <sys/param.h>

#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/nldev.h"
#include "kernel/port.h"
#include "kernel/roce-workers.h"
#include "kernel/roce.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"

#define NETDEV_LEFT	" was removed, or moved to another network namespace"

/* The port's netdev, according to the kernel */
struct answer {
	char *unknown;
	u64 ifindex;
};

struct candidate {
	struct answer answer;
	const struct port *port;
};

struct search {
	struct roce_host *host;
	struct ports ports;
	struct {
		struct candidate *items;
		size_t count;
	} candidates;
	struct netdevs netdevs;
};

/* The node type excludes iWARP, which is an "RNIC". */
static bool is_on_ethernet(const struct port *port)
{
	__autofree char *type = sysfs_line(port->device, "node_type");

	return port->layer == LAYER_ETHERNET && same_string(type, "1: CA");
}

/* Returns the bond that @netdev is in, or else @netdev. */
static const struct netdev *bonded(const struct netdevs *netdevs, const struct netdev *netdev)
{
	const struct netdev *master = netdev_at(netdevs, netdev->master);

	return master && master->is_bond ? master : netdev;
}

static void set_device(struct roce_link *link, const struct port *port)
{
	if (!port)
		return;
	link->device = xstrdup(port->device);
	link->device_index = port->index;
}

static const struct port *device_at(const struct ports *ports, const char *pci)
{
	for_each(port, ports)
		if (same_string(port->pci, pci) && !port->is_function)
			return port;
	return NULL;
}

static void add_links(const struct search *search, struct roce_port *port,
		      const struct netdev *netdev)
{
	const struct netdev *lower = netdev_at(&search->netdevs, netdev->lower);
	size_t before = port->links.count;
	struct roce_link *link;

	if (lower)
		add_links(search, port, lower);
	for_each(member, &search->netdevs)
		if (netdev->is_bond && member->master == netdev->index)
			add_links(search, port, member);
	if (port->links.count > before)
		return;

	link = list_add(&port->links, xstrdup(netdev->name), .up = netdev->up, .mtu = netdev->mtu,
			.max_mtu = netdev->max_mtu, .mbits = NONE, .ifindex = netdev->index);
	ethtool_read_driver(link);
	set_device(link, device_at(&search->ports, link->pci));
}

/* In switchdev mode, the parent's directory also lists the representors of its functions. */
static const struct netdev *parent_netdev(const struct search *search, const struct port *port)
{
	__autofree char *dir = sysfs_path(port->device, same_string(port->driver, "mlx5_core.sf") ?
					  "device/../net" : "device/physfn/net");
	__autofree_strings struct strings names = names_at("%s", dir);
	const struct netdev *netdev = NULL;

	for_each(name, &names) {
		__autofree char *role = line_at("%s/%s/phys_port_name", dir, *name);

		if (!netdev && (!role || !strstr(role, "pf")))
			netdev = netdev_named(&search->netdevs, *name);
	}
	return netdev;
}

static void add_interfaces(const struct netdevs *netdevs, struct roce_port *port,
			   const struct netdev *base)
{
	for_each(netdev, netdevs) {
		const struct netdev *lower = netdev_at(netdevs, netdev->lower);
		struct roce_interface *interface;

		if (!netdev_rests_on(netdevs, netdev, base))
			continue;
		interface = list_add(&port->interfaces, xstrdup(netdev->name), netdev->mtu,
				     netdev->vlan, .ifindex = netdev->index);
		for (int i = 0; i < PRIORITIES; i++)
			interface->egress[i] = lower && lower->has_mqprio ? NONE :
									    netdev->egress[i];
	}
}

static void add_port(const struct search *search, const struct port *found,
		     const struct netdev *own)
{
	const struct netdev *parent = found->is_function ? parent_netdev(search, found) : NULL;
	struct roce_port *port = list_add(&search->host->ports, xstrdup(found->device),
					  found->number, found->index, copy_string(found->pci),
					  .is_virtual = parent);

	if (own) {
		port->netdev = xstrdup(bonded(&search->netdevs, own)->name);
		add_interfaces(&search->netdevs, port, own);
	}
	if (parent || own)
		add_links(search, port, bonded(&search->netdevs, parent ?: own));
	else
		list_add(&port->links, NULL, xstrdup(found->device), copy_string(found->driver),
			 copy_string(found->pci), .mtu = NONE, .max_mtu = NONE, .mbits = NONE,
			 .device_index = found->index);

	/* A virtual function whose parent is not visible is queried itself. */
	for_each(link, &port->links)
		if (!link->device && same_string(link->pci, found->pci))
			set_device(link, found);
}

static int ask_kernel(struct netlink *nl, void *context)
{
	struct candidate *candidate = context;

	return nldev_netdev(nl, candidate->port->index, candidate->port->number,
			    &candidate->answer.ifindex);
}

/* A GID's netdev may be in another namespace, with a namesake here. So the kernel is asked. */
static void read_answer(void *subject, const void *context)
{
	struct candidate *candidate = subject;

	candidate->answer.unknown = netlink_with(NETLINK_RDMA, ask_kernel, candidate);
}

static const struct record answer_record = READING(answer,
	{ "ifindex", OF(answer, ifindex), MEMBER_NUMBER, ANY });

/*
 * To answer, the kernel queries the port, which on mlx5 waits only for the firmware. So a hung
 * NIC is found here, before another request makes it hold the RTNL lock and block all other
 * NICs. Other drivers may take that lock for this query.
 */
static void ask_for_netdevs(struct search *search, double timeout)
{
	static const struct worker_step steps[][2] = {
		{ { &answer_record, 0, read_answer, "port" } },
		{ { &answer_record, 0, read_answer, WAITS_FOR_NIC } },
	};
	struct workers workers = {};

	for_each(candidate, &search->candidates)
		list_add(&workers, candidate, steps[port_is_mlx5(candidate->port)],
			 .nic = candidate->port->pci ?: candidate->port->device);
	roce_workers_run(&workers, MIN(timeout, WORKER_TIMEOUT), 0);
}

static void find_candidates(struct search *search, const struct strings *spared,
			    struct strings *without_gids)
{
	for_each(port, &search->ports) {
		if (!is_on_ethernet(port) || (spared && strings_have(spared, port->device)))
			continue;
		if (port_has_gids(port))
			list_add(&search->candidates, .port = port);
		else if (port->number == 1)
			strings_addf(without_gids, "%s", port->device);
	}
}

static void add_ports(void *host, const void *context)
{
	struct search search = *(const struct search *)context;

	search.host->unknown = netdevs_read(&search.netdevs);
	for_each(candidate, &search.candidates) {
		const struct answer *answer = &candidate->answer;

		if (search.host->unknown)
			break;
		add_port(&search, candidate->port,
			 answer->unknown ? netdev_named(&search.netdevs, candidate->port->netdev) :
					   netdev_at(&search.netdevs, answer->ifindex));
	}
	free(search.netdevs.items);
}

static int find_ports(struct roce_host *host, const struct strings *spared, double timeout,
		      struct strings *without_gids, char **why)
{
	static const struct worker_step steps[] = {
		{ &roce_host_record, 0, add_ports, WAITS_FOR_RTNL }, {}
	};
	struct search search = { host };
	int status = STATUS_OK;

	*host = (struct roce_host){};
	search.ports = timeout > ROCE_IN_PROCESS ?
		       ports_list_guarded(false, monotonic_time() + WORKER_DEADLINE) : ports_list();
	host->unknown = copy_string(search.ports.unknown);
	find_candidates(&search, spared, without_gids);
	ask_for_netdevs(&search, timeout);
	if (search.candidates.count)
		roce_worker_run((struct worker){ host, steps, &search }, timeout, 0);
	if (host->unknown)
		status = fail_why(why, STATUS_FAILED, "cannot list the RoCE ports: %s",
				  host->unknown);
	free(host->unknown);
	host->unknown = NULL;

	for_each(candidate, &search.candidates)
		free(candidate->answer.unknown);
	free(search.candidates.items);
	record_free(&ports_record, &search.ports);
	return status;
}

int roce_host_list(struct roce_host *host, const struct strings *spared,
		   struct strings *without_gids, char **why)
{
	return find_ports(host, spared, ROCE_IN_PROCESS, without_gids, why);
}

int roce_host_list_guarded(struct roce_host *host, double timeout, struct strings *without_gids,
			   char **why)
{
	return find_ports(host, NULL, timeout, without_gids, why);
}

struct device_search {
	u32 index;
	char *name;
};

static void match_device(const struct nldev_device *device, void *context)
{
	struct device_search *search = context;

	if (device->index == search->index && !search->name)
		search->name = xstrdup(device->name);
}

static int find_device(struct netlink *nl, void *context)
{
	return nldev_devices(nl, match_device, context);
}

/* The kernel never reuses a device's index. */
static char *locate_device(char **name, u32 index)
{
	struct device_search search = { index };
	__autofree char *why = netlink_with(NETLINK_RDMA, find_device, &search);

	if (!search.name)
		return copy_string(why) ?: xasprintf("%s was reloaded or removed", *name);
	free(*name);
	*name = search.name;
	return NULL;
}

static bool rename_netdev(char **name, u32 ifindex)
{
	char now[IFNAMSIZ];

	if (!*netdev_name(ifindex, now))
		return false;
	free(*name);
	*name = xstrdup(now);
	return true;
}

/* A netdev that arrives from another namespace can have the ifindex of one that has left. */
static char *locate_link(struct roce_link *link)
{
	struct roce_link now = { .ifindex = link->ifindex };
	bool is_same = true;

	if (link->netdev) {
		ethtool_read_driver(&now);
		is_same = (!link->pci || same_string(now.pci, link->pci)) &&
			  rename_netdev(&link->netdev, link->ifindex);
		free(now.driver);
		free(now.pci);
	}
	if (!is_same)
		return xasprintf("%s" NETDEV_LEFT, link->netdev);
	return link->device ? locate_device(&link->device, link->device_index) : NULL;
}

/* A VLAN may have been deleted, which does not affect any setting that is written. */
char *roce_port_locate(struct roce_port *port)
{
	const struct roce_interface *own = roce_port_interface(port, port->netdev);
	char *why = locate_device(&port->device, port->index);

	for_each(link, &port->links)
		why = why ?: locate_link(link);
	if (why)
		return why;
	if (own && !rename_netdev(&port->netdev, own->ifindex))
		return xasprintf("%s" NETDEV_LEFT, port->netdev);
	for_each(interface, &port->interfaces)
		rename_netdev(&interface->name, interface->ifindex);
	return NULL;
}
