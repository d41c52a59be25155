// SPDX-License-Identifier: GPL-2.0
/*
 * Turning two samples into rates. A counter saturates at all ones and never wraps, so one that
 * fell was cleared. Each rate uses the time between that port's own two replies.
 */

#include "ib/top/perf.h"

#define DATA_UNIT_BITS	32
/* A port cannot send and wait at once, so a larger sum means that the tick length is wrong. */
#define MAX_TIME_SHARE	1.2
/* This allows for jitter in the replies, and for FDR10, which carries 1.21 times QDR's rate. */
#define MAX_RATE_SHARE	1.5

static enum ib_counter_status status_of(const struct ib_port_sample *before,
					const struct ib_port_sample *now,
					enum ib_counter counter)
{
	if (now->saturated & BIT(counter))
		return IB_SATURATED;
	if (!(before->read & now->read & BIT(counter)))
		return IB_UNREAD;
	return now->values[counter] < before->values[counter] ? IB_CLEARED : IB_COUNTED;
}

static void count(struct ib_load *load, const struct ib_port_sample *before,
		  const struct ib_port_sample *now, const struct ib_perf_agent *agent)
{
	load->has_error_totals = now->read & BIT(IB_FIRST_ERROR);
	for (enum ib_counter i = 0; i < IB_COUNTERS; i++) {
		load->total[i] = now->values[i];
		load->status[i] = status_of(before, now, i);
		if (before->read & BIT(i) && now->values[i] > before->values[i])
			load->delta[i] = now->values[i] - before->values[i];
	}
	/* Linux's mlx5 counts PortXmitWait without advertising it. */
	if (load->status[IB_WAIT] == IB_COUNTED && !agent->advertises_wait && !now->values[IB_WAIT])
		load->status[IB_WAIT] = IB_UNSUPPORTED;
}

static double gbps_of(const struct ib_perf *perf, const struct ib_load *loads,
		      const struct ib_end *end, enum ib_counter counter)
{
	size_t i = end - perf->nodes->ends.items;

	if (loads[i].status[counter] != IB_COUNTED)
		return NAN;
	return (double)loads[i].delta[counter] * DATA_UNIT_BITS / 1e9 /
	       (perf->now[i].data_time - perf->before[i].data_time);
}

static void check_data(const struct ib_perf *perf, struct ib_load *loads, size_t i)
{
	const struct ib_end *end = &perf->nodes->ends.items[i];

	for (enum ib_counter data = IB_SENT; end->link.rate.lanes && data <= IB_RECEIVED; data++)
		if (gbps_of(perf, loads, end, data) > MAX_RATE_SHARE * ib_gbps(end->link.rate))
			loads[i].status[data] = IB_IMPOSSIBLE;
}

static const struct ib_perf_agent *agent_of(const struct ib_perf *perf, const struct ib_end *end)
{
	return &perf->agents[end->node - perf->nodes->items];
}

static void set_rates(const struct ib_perf *perf, struct ib_load *loads, size_t i, u64 tick)
{
	const struct ib_end *end = &perf->nodes->ends.items[i];
	const struct ib_perf_agent *agent = agent_of(perf, end);
	double seconds = perf->now[i].wait_time - perf->before[i].wait_time;
	double capacity = end->link.rate.lanes ? ib_gbps(end->link.rate) : NAN;
	u64 lane_bytes = agent->lane_tick ?: tick == NONE ? 1 : tick + 1;
	double tick_bytes = agent->port_tick ?: lane_bytes * end->link.rate.lanes;
	struct ib_load *load = &loads[i];
	double ticks = load->delta[IB_WAIT] ? load->delta[IB_WAIT] / seconds : 0;

	load->gbps = gbps_of(perf, loads, end, IB_SENT);
	if (isnan(load->gbps) && end->peer)
		load->gbps = gbps_of(perf, loads, end->peer, IB_RECEIVED);
	load->use = load->gbps / capacity;

	load->tick_known = agent->lane_tick || agent->port_tick || tick != NONE;
	load->wait_ticks = load->status[IB_WAIT] == IB_COUNTED ? ticks : NAN;
	load->min_wait = ticks * tick_bytes * 8 / 1e9 / capacity;
	load->wait = NAN;
	if (load->tick_known && !isnan(load->wait_ticks) &&
	    load->min_wait + (isnan(load->use) ? 0 : load->use) <= MAX_TIME_SHARE)
		load->wait = load->min_wait < 1 ? load->min_wait : 1;
}

struct ib_load *ib_loads(const struct ib_perf *perf, u64 tick)
{
	const struct ib_ends *ends = &perf->nodes->ends;
	struct ib_load *loads = xcalloc(ends->count + 1, sizeof(*loads));

	for (size_t i = 0; i < ends->count; i++) {
		count(&loads[i], &perf->before[i], &perf->now[i], agent_of(perf, &ends->items[i]));
		check_data(perf, loads, i);
	}
	for (size_t i = 0; i < ends->count; i++)
		set_rates(perf, loads, i, tick);
	return loads;
}
