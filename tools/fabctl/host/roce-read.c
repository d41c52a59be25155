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
#include "host/process.h"
#include "host/qede.h"
#include "host/qps.h"
#include "host/roce-read.h"
#include "host/roce-saved.h"
#include "host/sysfs.h"
#include "host/traffic.h"
#include "lib/clock.h"

struct links {
	struct roce_link **items;
	size_t count;
};

static void read_link(struct roce_link *link)
{
	char **on_netdev[] = {
		&link->app.unknown, &link->ets.unknown, &link->rates.unknown,
		&link->buffers.unknown, &link->pfc.unknown, &link->pause.unknown,
		&link->watchdog.unknown, &link->dcbx.unknown,
	};
	u64 mbits;

	congestion_read(link);
	if (!link->netdev) {
		for (size_t i = 0; i < ARRAY_SIZE(on_netdev); i++)
			*on_netdev[i] = xstrdup(ELSEWHERE);
		return;
	}
	dcb_read(link);
	if (roce_link_driven_by(link, DRIVER_QEDE))
		qede_read(link);
	link->pause = ethtool_read_pause(link->netdev);
	link->watchdog = ethtool_read_watchdog(link->netdev);
	/* While a write has the link down, it keeps the speed that it had. */
	if (link->up && number_at(&mbits, "/sys/class/net/%s/speed", link->netdev))
		link->mbits = mbits;
}

static struct roce_link *first_like(const struct links *distinct, struct roce_link *link)
{
	for_each(other, distinct)
		if (same_string((*other)->netdev, link->netdev))
			return *other;
	return link;
}

static struct roce_traffic *begin_traffic(const char *netdev)
{
	struct roce_traffic *traffic = xcalloc(1, sizeof(*traffic));

	*traffic = netdev ? traffic_begin(netdev) : (struct roce_traffic){ xstrdup(ELSEWHERE) };
	return traffic;
}

/* RDMA's bytes are counted for each function, and those of the priorities for the link. */
static void watch_traffic(struct roce_host *host, const struct links *distinct, double seconds)
{
	for_each(link, distinct)
		(*link)->traffic = begin_traffic((*link)->netdev);
	for_each(port, &host->ports)
		if (port->is_virtual)
			port->traffic = begin_traffic(port->netdev);

	sleep_interval(monotonic_time(), seconds);

	for_each(link, distinct)
		traffic_end((*link)->netdev, (*link)->traffic);
	for_each(port, &host->ports)
		if (port->traffic)
			traffic_end(port->netdev, port->traffic);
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

static void reread_mtu(const char *netdev, u64 *mtu)
{
	if (netdev)
		number_at(mtu, "/sys/class/net/%s/mtu", netdev);
}

struct roce_port roce_port_reread(const struct roce_port *port)
{
	struct roce_port bare = *port, fresh;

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
			link->max_mtu, link->mbits
		};
	record_copy(&roce_port_record, &fresh, &bare);
	free(bare.links.items);

	read_port(&fresh, false);
	for_each(interface, &fresh.interfaces)
		reread_mtu(interface->name, &interface->mtu);
	for_each(link, &fresh.links) {
		reread_mtu(link->netdev, &link->mtu);
		read_link(link);
	}
	return fresh;
}
