// SPDX-License-Identifier: GPL-2.0
/*
 * What RoCE's physical links and virtual functions carry in an interval.
 *
 * RDMA's bytes are counted for each function, and those of the priorities for the link. A link
 * need not have an RDMA device, so each netdev is sampled as a port of its own, whose index is
 * the ifindex.
 */

#include <net/if.h>

#include "host/signals.h"
#include "kernel/netdev.h"
#include "lib/clock.h"
#include "sample/round.h"

#define SIGNALS_OF_TRAFFIC \
	(SIG(SENT_BYTES) | SIG(RECEIVED_BYTES) | SIG(PRIORITY_SENT) | SIG(PRIORITY_RECEIVED) | \
	 SIG(DISCARDS) | SIG(STORMS))

struct meter {
	struct roce_traffic *traffic;
	u32 ifindex;
	const char *nic;
};

struct meters {
	struct meter *items;
	size_t count;
};

static struct roce_traffic *add_meter(struct meters *meters, u32 ifindex, const char *nic)
{
	struct roce_traffic *traffic = xcalloc(1, sizeof(*traffic));

	if (!ifindex)
		traffic->unknown = xstrdup(ELSEWHERE);
	return list_add(meters, traffic, ifindex, nic)->traffic;
}

static struct port *find_netdev(const struct ports *ports, u32 ifindex)
{
	for_each(port, ports)
		if (port->index == ifindex)
			return port;
	return NULL;
}

/* A netdev that several ports share is read once, and one that has failed is not read again. */
static struct ports list_netdevs(const struct meters *meters)
{
	struct ports ports = {};
	char name[IFNAMSIZ];

	for_each(meter, meters) {
		struct port *port;

		if (meter->traffic->unknown || find_netdev(&ports, meter->ifindex))
			continue;
		port = list_add(&ports, xstrdup(meter->nic), .index = meter->ifindex,
				.layer = LAYER_ETHERNET);
		list_add(&port->link.lowers, xstrdup(netdev_name(meter->ifindex, name)));
	}
	return ports;
}

/* Only mlx5 has these counters. */
void traffic_fill(struct roce_traffic *traffic, const struct port *port, bool is_last)
{
	const struct counters *counters = &port->counters[SOURCE_LINK];
	const struct signal_values values = port_signals(port);
	bool complete = values.of[SIGNAL_SENT_BYTES].total != NONE &&
			values.of[SIGNAL_RECEIVED_BYTES].total != NONE &&
			values.of[SIGNAL_PRIORITY_SENT].total != NONE, fell = false;

	traffic->rdma_rx = values.of[SIGNAL_RECEIVED_BYTES].change;
	traffic->rdma_tx = values.of[SIGNAL_SENT_BYTES].change;
	traffic->storms = values.of[SIGNAL_STORMS].change;
	for (int i = 0; i < PRIORITIES; i++) {
		traffic->rx[i] = values.of[SIGNAL_PRIORITY_RECEIVED].by_priority[i];
		traffic->tx[i] = values.of[SIGNAL_PRIORITY_SENT].by_priority[i];
		traffic->discards[i] = values.of[SIGNAL_DISCARDS].by_priority[i];
		complete &= !is_last || (traffic->rx[i] != NONE && traffic->tx[i] != NONE);
	}
	for_each(counter, counters)
		fell |= counter_fell(counter) &&
			BIT(signal_named(SOURCE_LINK, counter->name)->signal) & SIGNALS_OF_TRAFFIC;

	if (counters->unknown)
		record_fail(&roce_traffic_record, traffic, counters->cause, counters->unknown);
	else if (fell)
		traffic->unknown = xstrdup("the counters were reset meanwhile");
	else if (!complete)
		traffic->unknown = xstrdup(NOT_SHOWN);
}

static void measure(struct sampler *sampler, const struct meters *meters, bool is_last)
{
	sampler_read(sampler, list_netdevs(meters));
	for_each(meter, meters)
		if (!meter->traffic->unknown)
			traffic_fill(meter->traffic,
				     find_netdev(&sampler->sample.ports, meter->ifindex), is_last);
}

void sampler_watch_traffic(struct roce_host *host, double seconds, double timeout)
{
	struct sampler sampler = { DEPTH_TRAFFIC, .seconds = WORKER_DEADLINE, .timeout = timeout };
	struct meters meters = {};

	for_each(port, &host->ports) {
		const struct roce_interface *own = roce_port_interface(port, port->netdev);

		for_each(link, &port->links) {
			link->traffic = add_meter(&meters, link->ifindex, roce_link_nic(link));
			/* A NIC that gave no answer must not get the RTNL lock now. */
			if (cause_is_no_answer(link->pfc.cause))
				record_fail(&roce_traffic_record, link->traffic, link->pfc.cause,
					    NULL);
		}
		if (port->is_virtual)
			port->traffic = add_meter(&meters, own ? own->ifindex : 0,
						  roce_port_nic(port));
	}
	measure(&sampler, &meters, false);
	sleep_interval(monotonic_time(), seconds);
	measure(&sampler, &meters, true);
	sampler_reset(&sampler);
	free(meters.items);
}
