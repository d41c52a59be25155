// SPDX-License-Identifier: GPL-2.0
/* Calling each reader for each port and link. */

#include <stdlib.h>

#include "host/cm.h"
#include "host/congestion.h"
#include "host/dcb.h"
#include "host/ethtool.h"
#include "host/forced-tos.h"
#include "host/gids.h"
#include "host/lldp.h"
#include "host/netdev.h"
#include "host/process.h"
#include "host/qede.h"
#include "host/qps.h"
#include "host/roce-ports.h"
#include "host/roce-read.h"
#include "host/roce-saved.h"
#include "host/sysfs.h"
#include "host/traffic.h"
#include "lib/clock.h"

#define MAX_REREADS	3

struct links {
	struct roce_link **items;
	size_t count;
};

static void skip_netdev(struct roce_link *link, const char *why)
{
	char **readings[] = {
		&link->app.unknown, &link->ets.unknown, &link->rates.unknown,
		&link->buffers.unknown, &link->pfc.unknown, &link->pause.unknown,
		&link->watchdog.unknown, &link->dcbx.unknown,
	};

	for (size_t i = 0; i < ARRAY_SIZE(readings); i++)
		*readings[i] = xstrdup(why);
}

static void skip_link(struct roce_link *link, const char *why)
{
	skip_netdev(link, why);
	link->dcqcn.unknown = xstrdup(why);
	link->cnp.unknown = xstrdup(why);
	link->tuning.unknown = xstrdup(why);
}

static void read_netdev(struct roce_link *link)
{
	char name[IFNAMSIZ], *why;
	u64 mbits;

	if (!link->netdev) {
		skip_netdev(link, ELSEWHERE);
		return;
	}
	dcb_read(link);
	if (roce_link_driven_by(link, DRIVER_QEDE))
		qede_read(link);
	link->pause = ethtool_read_pause(link->ifindex);
	link->watchdog = ethtool_read_watchdog(link->ifindex);
	/* While a write has the link down, it keeps the speed that it had. */
	if (!link->up)
		return;
	why = ethtool_read_speed(netdev_name(link->ifindex, name), &mbits);
	if (!why)
		link->mbits = mbits;
	free(why);
}

static void read_link(struct roce_link *link)
{
	congestion_read(link);
	read_netdev(link);
}

static struct roce_link *first_like(const struct links *distinct, struct roce_link *link)
{
	for_each(other, distinct)
		if (same_string((*other)->netdev, link->netdev))
			return *other;
	return link;
}

static struct roce_traffic read_traffic(u32 ifindex)
{
	return ifindex ? traffic_read(ifindex) : (struct roce_traffic){ xstrdup(ELSEWHERE) };
}

static void sample_traffic(struct roce_traffic **traffic, u32 ifindex)
{
	struct roce_traffic totals = read_traffic(ifindex);

	if (*traffic) {
		traffic_subtract(*traffic, &totals);
		free(totals.unknown);
		return;
	}
	*traffic = xcalloc(1, sizeof(**traffic));
	**traffic = totals;
}

/* RDMA's bytes are counted for each function, and those of the priorities for the link. */
static void sample_all(struct roce_host *host, const struct links *distinct)
{
	for_each(link, distinct)
		sample_traffic(&(*link)->traffic, (*link)->ifindex);
	for_each(port, &host->ports) {
		const struct roce_interface *own = roce_port_interface(port, port->netdev);

		if (port->is_virtual)
			sample_traffic(&port->traffic, own ? own->ifindex : 0);
	}
}

static void watch_traffic(struct roce_host *host, const struct links *distinct, double seconds)
{
	sample_all(host, distinct);
	sleep_interval(monotonic_time(), seconds);
	sample_all(host, distinct);
}

static void read_port(struct roce_port *port, bool qps)
{
	port->gids = gids_read(port);
	port->cm = cm_read(port);
	port->forced_tos = xcalloc(1, sizeof(*port->forced_tos));
	*port->forced_tos = forced_tos_read(port);
	if (qps) {
		port->qps = xcalloc(1, sizeof(*port->qps));
		*port->qps = qps_read(port);
	}
}

static void share_links(struct roce_host *host, const struct links *distinct)
{
	for_each(port, &host->ports) {
		for_each(link, &port->links) {
			const struct roce_link *first = first_like(distinct, link);

			if (first == link)
				continue;
			record_free(&roce_link_record, link);
			record_copy(&roce_link_record, link, first);
		}
	}
}

void roce_host_read(struct roce_host *host, const struct roce_watch *watch)
{
	struct links distinct = {};

	host->lldpad = network_daemon_runs("lldpad");
	for_each(port, &host->ports) {
		read_port(port, watch->qps);
		for_each(link, &port->links)
			if (first_like(&distinct, link) == link)
				list_add(&distinct, link);
	}
	for_each(link, &distinct)
		read_link(*link);
	if (watch->traffic)
		watch_traffic(host, &distinct, watch->traffic);
	if (watch->lldp)
		lldp_listen(distinct.items, distinct.count, watch->lldp);
	share_links(host, &distinct);
	free(distinct.items);
}

static void reread_mtu(u32 ifindex, u64 *mtu)
{
	char name[IFNAMSIZ];

	if (*netdev_name(ifindex, name))
		number_at(mtu, "/sys/class/net/%s/mtu", name);
}

static struct roce_port without_readings(const struct roce_port *port)
{
	struct roce_port bare = *port, copy;

	bare.gids = (struct roce_gids){};
	bare.cm = (struct roce_cm){};
	bare.forced_tos = NULL;
	bare.qps = NULL;
	bare.traffic = NULL;
	bare.links.items = xcalloc(port->links.count, sizeof(*bare.links.items));
	bare.links.count = 0;
	for_each(link, &port->links)
		bare.links.items[bare.links.count++] = (struct roce_link){
			link->netdev, link->device, link->driver, link->pci, link->up, link->mtu,
			link->max_mtu, link->mbits, .ifindex = link->ifindex,
			.device_index = link->device_index
		};
	record_copy(&roce_port_record, &copy, &bare);
	free(bare.links.items);
	return copy;
}

struct roce_port roce_port_unread(const struct roce_port *port, const char *why)
{
	struct roce_port unread = without_readings(port);

	unread.gids.unknown = xstrdup(why);
	unread.cm.unknown = xstrdup(why);
	for_each(link, &unread.links)
		skip_link(link, why);
	return unread;
}

static void reread(struct roce_port *port)
{
	read_port(port, false);
	for_each(interface, &port->interfaces)
		reread_mtu(interface->ifindex, &interface->mtu);
	for_each(link, &port->links) {
		reread_mtu(link->ifindex, &link->mtu);
		read_link(link);
	}
}

/* sysfs and configfs know an RDMA device only by its name, which must hold throughout. */
char *roce_port_reread(const struct roce_port *port, struct roce_port *fresh)
{
	char *why = NULL;

	for (int tries = 0; !why && tries < MAX_REREADS; tries++) {
		char *name;
		bool held;

		*fresh = without_readings(port);
		why = roce_port_locate(fresh);
		name = xstrdup(fresh->device);
		if (!why) {
			reread(fresh);
			why = roce_port_locate(fresh);
		}
		held = !why && same_string(name, fresh->device);
		free(name);
		if (held)
			return NULL;
		record_free(&roce_port_record, fresh);
	}
	why = why ?: xasprintf("%s keeps being renamed", port->device);
	*fresh = roce_port_unread(port, why);
	return why;
}
