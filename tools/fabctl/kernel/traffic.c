// SPDX-License-Identifier: GPL-2.0
/* Two samples of ethtool's counters, by the names that mlx5 gives them. */

#include <string.h>

#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/traffic.h"

#define AT(member)	offsetof(struct roce_traffic, member)

static const struct traffic_counter {
	const char *name;	/* with '#' for a priority */
	size_t offset;
	int count;
	bool optional;
} counters[] = {
	{ "rx_vport_rdma_unicast_bytes", AT(rdma_rx), 1 },
	{ "tx_vport_rdma_unicast_bytes", AT(rdma_tx), 1 },
	{ "rx_prio#_bytes", AT(rx), PRIORITIES },
	{ "tx_prio#_bytes", AT(tx), PRIORITIES },
	{ "rx_prio#_discards", AT(discards), PRIORITIES, true },
	{ "tx_pause_storm_error_events", AT(storms), 1, true },
	{}
};

static u64 *values_in(const struct roce_traffic *traffic, const struct traffic_counter *counter)
{
	return (u64 *)((char *)traffic + counter->offset);
}

static bool is_named(const char *pattern, int priority, const char *name)
{
	for (; *pattern && *name == (*pattern == '#' ? '0' + priority : *pattern); name++)
		pattern++;
	return !*pattern && !*name;
}

static void take_counter(const char *name, u64 value, void *traffic)
{
	for (const struct traffic_counter *counter = counters; counter->name; counter++)
		for (int i = 0; i < counter->count; i++)
			if (is_named(counter->name, i, name))
				values_in(traffic, counter)[i] = value;
}

struct roce_traffic traffic_read(u32 ifindex)
{
	struct roce_traffic totals;
	char name[IFNAMSIZ];
	bool complete = true;

	memset(&totals, 0xff, sizeof(totals));
	totals.cause = CAUSE_OTHER;
	totals.unknown = ethtool_read_counters(netdev_name(ifindex, name), take_counter, &totals);
	for (const struct traffic_counter *counter = counters; counter->name; counter++)
		for (int i = 0; i < counter->count; i++)
			complete &= counter->optional || values_in(&totals, counter)[i] != NONE;
	if (!totals.unknown && !complete)
		totals.unknown = xstrdup(NOT_SHOWN);
	return totals;
}

void traffic_subtract(struct roce_traffic *traffic, const struct roce_traffic *later)
{
	bool fell = false;

	if (!traffic->unknown) {
		traffic->unknown = copy_string(later->unknown);
		traffic->cause = later->cause;
	}
	if (traffic->unknown)
		return;
	for (const struct traffic_counter *counter = counters; counter->name; counter++) {
		u64 *first = values_in(traffic, counter), *second = values_in(later, counter);

		for (int i = 0; i < counter->count; i++) {
			bool known = first[i] != NONE && second[i] != NONE;

			fell |= known && second[i] < first[i];
			first[i] = known ? second[i] - first[i] : NONE;
		}
	}
	if (fell)
		traffic->unknown = xstrdup("the counters were reset meanwhile");
}
