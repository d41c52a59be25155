// SPDX-License-Identifier: GPL-2.0
/* Reading the settings of all RoCE ports and their links, in workers. */

#include <stdlib.h>

#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/qp.h"
#include "kernel/qps.h"
#include "kernel/roce-read.h"
#include "kernel/roce-workers.h"
#include "kernel/roce.h"
#include "kernel/sysfs.h"

#define MAX_REREADS	3
#define QPS_SECONDS	600	/* each QP costs firmware commands */

struct links {
	struct roce_link **items;
	size_t count;
};

struct port_reading {
	char *unknown;
	struct roce_port port;
};

struct link_reading {
	char *unknown;
	struct roce_link link;
	enum cause cause;
};

/* The subjects of workers. The context is the port or the link as it was listed. */
struct port_work {
	struct port_reading located, settings;
	struct roce_qps qps;
};

struct link_work {
	struct link_reading partial, whole;
};

static const struct record port_reading = READING(port_reading,
	{ "port", OF(port_reading, port), MEMBER_RECORD, .record = &roce_port_record });

static const struct record link_reading = CODED_READING(link_reading,
	{ "link", OF(link_reading, link), MEMBER_RECORD, .record = &roce_link_record });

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
	/* A link that a write has taken down keeps the speed that it had. */
	if (!link->up)
		return;
	why = ethtool_read_speed(netdev_name(link->ifindex, name), &mbits);
	if (!why)
		link->mbits = mbits;
	free(why);
}

static void step_congestion(void *subject, const void *link)
{
	struct link_work *work = subject;

	record_copy(&roce_link_record, &work->partial.link, link);
	congestion_read(&work->partial.link);
}

static void step_netdev(void *subject, const void *link)
{
	struct link_work *work = subject;

	record_copy(&roce_link_record, &work->whole.link, &work->partial.link);
	read_netdev(&work->whole.link);
}

static void step_lldp(void *subject, const void *watch)
{
	struct link_work *work = subject;

	record_copy(&roce_link_record, &work->whole.link, &work->partial.link);
	lldp_listen(&work->whole.link, ((const struct roce_watch *)watch)->lldp);
}

static void take_link(struct roce_link *link, struct link_reading *reading)
{
	record_free(&roce_link_record, link);
	*link = reading->link;
	reading->link = (struct roce_link){};
}

/* If the firmware does not answer the first step, the second never takes the RTNL lock. */
static void read_links(const struct links *links, double timeout)
{
	static const struct worker_step steps[] = {
		{ &link_reading, offsetof(struct link_work, partial), step_congestion, "devx" },
		{ &link_reading, offsetof(struct link_work, whole), step_netdev, WAITS_FOR_RTNL },
		{}
	};
	struct link_work *works = xcalloc(links->count, sizeof(*works));
	struct workers workers = {};

	for (size_t i = 0; i < links->count; i++)
		list_add(&workers, &works[i], steps, links->items[i],
			 roce_link_nic(links->items[i]));
	roce_workers_run(&workers, timeout, 0);
	for (size_t i = 0; i < links->count; i++) {
		const struct link_reading *last = works[i].partial.unknown ? &works[i].partial :
									     &works[i].whole;

		if (last->unknown)
			skip_link(links->items[i], last->unknown);
		else
			take_link(links->items[i], &works[i].whole);
		links->items[i]->pfc.cause = last->cause;
		record_free(&link_reading, &works[i].partial);
		record_free(&link_reading, &works[i].whole);
	}
	free(works);
}

/* Joining LLDP's multicast group takes the RTNL lock. */
static void listen_on_links(const struct links *links, const struct roce_watch *watch)
{
	static const struct worker_step steps[] = {
		{ &link_reading, offsetof(struct link_work, whole), step_lldp, WAITS_FOR_RTNL }, {}
	};
	struct link_work *works = xcalloc(links->count, sizeof(*works));
	struct workers workers = {};

	for (size_t i = 0; i < links->count; i++) {
		works[i].partial.link = *links->items[i];
		list_add(&workers, &works[i], steps, watch, roce_link_nic(links->items[i]));
	}
	roce_workers_run(&workers, watch->timeout, watch->lldp);
	for (size_t i = 0; i < links->count; i++) {
		struct roce_link *link = links->items[i];

		if (!works[i].whole.unknown) {
			take_link(link, &works[i].whole);
		} else if (!link->peer) {
			link->peer = xcalloc(1, sizeof(*link->peer));
			link->peer->unknown = xstrdup(works[i].whole.unknown);
		}
		record_free(&link_reading, &works[i].whole);
	}
	free(works);
}

static struct roce_link *first_like(const struct links *distinct, struct roce_link *link)
{
	for_each(other, distinct)
		if (same_string((*other)->netdev, link->netdev))
			return *other;
	return link;
}

static void read_port(struct roce_port *port)
{
	port->gids = gids_read(port);
	port->cm = cm_read(port);
	port->forced_tos = xcalloc(1, sizeof(*port->forced_tos));
	*port->forced_tos = forced_tos_read(port);
}

static void skip_port(struct roce_port *port, const char *why)
{
	port->gids.unknown = xstrdup(why);
	port->cm.unknown = xstrdup(why);
	port->forced_tos = xcalloc(1, sizeof(*port->forced_tos));
	port->forced_tos->unknown = xstrdup(why);
}

static void step_port(void *subject, const void *port)
{
	struct port_work *work = subject;

	record_copy(&roce_port_record, &work->settings.port, port);
	read_port(&work->settings.port);
}

static void step_qps(void *subject, const void *port)
{
	((struct port_work *)subject)->qps = qps_read(port);
}

static void read_ports(struct roce_host *host, const struct roce_watch *watch)
{
	static const struct worker_step port_steps[] = {
		{ &port_reading, offsetof(struct port_work, settings), step_port, "defaults" }, {}
	};
	static const struct worker_step qps_steps[] = {
		{ &roce_qps_record, offsetof(struct port_work, qps), step_qps, "qps" }, {}
	};
	struct port_work *works = xcalloc(host->ports.count, sizeof(*works)), *work = works;
	struct workers workers = {};

	for_each(port, &host->ports) {
		list_add(&workers, work, port_steps, port, roce_port_nic(port));
		if (watch->qps)
			list_add(&workers, work, qps_steps, port, roce_port_nic(port));
		work++;
	}
	roce_workers_run(&workers, watch->timeout, watch->qps ? QPS_SECONDS : 0);
	work = works;
	for_each(port, &host->ports) {
		if (work->settings.unknown) {
			skip_port(port, work->settings.unknown);
			free(work->settings.unknown);
		} else {
			record_free(&roce_port_record, port);
			*port = work->settings.port;
		}
		if (watch->qps) {
			port->qps = xcalloc(1, sizeof(*port->qps));
			*port->qps = work->qps;
		}
		work++;
	}
	free(works);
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
	read_ports(host, watch);
	for_each(port, &host->ports)
		for_each(link, &port->links)
			if (first_like(&distinct, link) == link)
				list_add(&distinct, link);
	read_links(&distinct, watch->timeout);
	if (watch->lldp)
		listen_on_links(&distinct, watch);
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

static struct roce_port unread_copy(const struct roce_port *port, const char *why)
{
	struct roce_port unread = without_readings(port);

	skip_port(&unread, why);
	for_each(link, &unread.links)
		skip_link(link, why);
	return unread;
}

static void reread(struct roce_port *port)
{
	read_port(port);
	for_each(interface, &port->interfaces)
		reread_mtu(interface->ifindex, &interface->mtu);
	for_each(link, &port->links) {
		reread_mtu(link->ifindex, &link->mtu);
		congestion_read(link);
		read_netdev(link);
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
	*fresh = unread_copy(port, why);
	return why;
}

static void step_locate(void *subject, const void *port)
{
	struct port_reading *located = &((struct port_work *)subject)->located;

	located->port = without_readings(port);
	located->unknown = roce_port_locate(&located->port);
}

static void step_reread(void *subject, const void *port)
{
	struct port_reading *settings = &((struct port_work *)subject)->settings;

	settings->unknown = roce_port_reread(port, &settings->port);
}

/* The first step tells a stuck RTNL lock, which blocks every NIC, from a hang of this one. */
char *roce_port_reread_guarded(const struct roce_port *port, struct roce_port *fresh)
{
	static const struct worker_step steps[] = {
		{ &port_reading, offsetof(struct port_work, located), step_locate, WAITS_FOR_RTNL },
		{ &port_reading, offsetof(struct port_work, settings), step_reread,
		  WAITS_FOR_APPLY },
		{}
	};
	struct port_work work = {};
	char *why;

	roce_wait_for_rtnl(ROCE_APPLY_TIMEOUT);
	roce_worker_run((struct worker){ &work, steps, port, roce_port_nic(port) },
			ROCE_APPLY_TIMEOUT, 0);
	why = copy_string(work.located.unknown ?: work.settings.unknown);
	if (why)
		*fresh = unread_copy(port, why);
	else
		record_copy(&roce_port_record, fresh, &work.settings.port);
	record_free(&port_reading, &work.located);
	record_free(&port_reading, &work.settings);
	return why;
}
