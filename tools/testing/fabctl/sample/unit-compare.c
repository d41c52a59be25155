// SPDX-License-Identifier: GPL-2.0
/* What one sample makes of the one before: counters, sets, ports, QPs and RoCE's traffic. */

#include "sample/round.h"
#include "unit.h"

#define TOTALS	5

static const struct {
	enum counter_source source;
	const char *name;
	u64 totals[TOTALS], changes[TOTALS - 1];
} series[] = {
	/* A dip, and the way back from it */
	{ SOURCE_RDMA, "local_ack_timeout_err", { 100, 40, 100, 100, 103 }, { NONE, 0, 0, 3 } },
	{ SOURCE_RDMA, "local_ack_timeout_err", { 100, 40, 41, 105, 106 }, { NONE, 1, 5, 1 } },
	{ SOURCE_RDMA, "local_ack_timeout_err", { 100, 40, 30, 100, 100 }, { NONE, NONE, 0, 0 } },
	/* A wrap, "perfquery -R", and a counter that can count no further */
	{ SOURCE_RDMA, "out_of_buffer", { UINT32_MAX, 7, 9, 9, 9 }, { NONE, 2, 0, 0 } },
	{ SOURCE_LINK, "link_downed", { 9, 3, 12, 0, 0 }, { NONE, 9, NONE, 0 } },
	{ SOURCE_LINK, "link_downed", { 250, 255, 255, 0, 1 }, { 5, NONE, NONE, 1 } },
};

static void check_series(size_t row)
{
	struct counter items[TOTALS];
	struct counters counters[TOTALS];

	for (size_t i = 0; i < TOTALS; i++) {
		items[i] = (struct counter){ (char *)series[row].name, series[row].totals[i] };
		counters[i] = (struct counters){ NULL, &items[i], 1, 1000 * (i + 1) };
		if (!i)
			continue;
		counters_compare(&counters[i], &counters[i - 1], series[row].source);
		CHECK_EQ(items[i].change, series[row].changes[i - 1]);
	}
}

static void check_identity(void)
{
	struct port old[] = {
		{ "mlx5_0", 1, 0, .pci = "0000:01:00.0" },
		{ "mlx5_1", 1, 1, .pci = "0000:02:00.0" },
		{ "mlx5_2", 1, 2, .pci = "0000:02:00.0", .is_virtual = true },
		{ "rxe0", 1, 3, .netdev = "eth0" },
		{ "sf1", 1, 4, .pci = "0000:04:00.0", .is_virtual = true, .parent = "sf.1" },
		{ "sf2", 1, 5, .pci = "0000:04:00.0", .is_virtual = true, .parent = "sf.2" },
	};
	const struct {
		struct port now;
		const struct port *before;
	} cases[] = {
		{ { "rail0", 1, 0, .pci = "0000:01:00.0" }, &old[0] },
		{ { "mlx5_0", 1, 7, .pci = "0000:02:00.0" }, &old[1] },
		{ { "mlx5_0", 1, 7, .pci = "0000:03:00.0" }, NULL },
		{ { "mlx5_0", 2, 0, .pci = "0000:01:00.0" }, NULL },
		{ { "mlx5_1", 1, 7, .pci = "0000:02:00.0", .is_virtual = true }, NULL },
		{ { "soft", 1, 7, .netdev = "eth0" }, &old[3] },
		{ { "soft", 1, 7, .netdev = "eth1" }, NULL },
		/* Subfunctions return under each other's names. XDR's SMI device is apart. */
		{ { "sf2", 1, 7, .pci = "0000:04:00.0", .is_virtual = true, .parent = "sf.1" },
		  &old[4] },
		{ { "sf1", 1, 7, .pci = "0000:04:00.0", .is_virtual = true, .parent = "sf.3" },
		  NULL },
		{ { "smi0", 1, 7, .pci = "0000:01:00.0", .is_auxiliary = true }, NULL },
	};
	struct ports before = { NULL, old, ARRAY_SIZE(old) };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK(port_before(&before, &cases[i].now) == cases[i].before);
}

static struct counters reading(double time, u64 total)
{
	struct counters counters = {};

	counters_add("n", total, &counters);
	counters_set_time(&counters, time);
	return counters;
}

/* A reading that fails loses no counts, and keeps its own reason. */
static void check_failed_reading(void)
{
	struct counters first = reading(1, 100), failed = {}, last = reading(4.0005, 160);

	record_fail(&counters_record, &failed, CAUSE_TIMED_OUT, NULL);
	counters_compare(&failed, &first, SOURCE_RDMA);
	CHECK_STR(failed.unknown, cause_text(CAUSE_TIMED_OUT));
	CHECK_EQ(failed.cause, CAUSE_TIMED_OUT);

	counters_add("new", 5, &last);
	counters_compare(&last, &failed, SOURCE_RDMA);
	CHECK_EQ(last.items[0].change, 60);
	CHECK_EQ(last.items[1].change, NONE);
	CHECK_EQ(last.span, 3000);
	CHECK(last.exact_span > 3.0004 && last.exact_span < 3.0006);
	record_free(&counters_record, &first);
	record_free(&counters_record, &failed);
	record_free(&counters_record, &last);
}

/* The first set has lost its thread, and the id of the second has gone to another process. */
static void check_sets(void)
{
	struct counter_sets before = { .time = 1 }, after = { .time = 2 };

	list_add(&before, 1, 30, .counters = reading(1, 10));
	list_add(&before, 2, 31, .counters = reading(1, 20));
	list_add(&after, 1, NONE, .counters = reading(2, 11));
	list_add(&after, 2, 32, .counters = reading(2, 5));
	list_add(&after, 3, 30, .counters = reading(2, 7));
	counter_sets_compare(&after, &before);
	CHECK_EQ(after.items[0].counters.items->change, 1);
	CHECK_EQ(after.items[1].counters.items->change, 5);
	CHECK_EQ(after.items[2].counters.items->change, 7);
	record_free(&counter_sets_record, &before);
	record_free(&counter_sets_record, &after);
}

static struct port *add_port(struct ports *ports, const char *name, u64 index, double time)
{
	struct port *port = list_add(ports, xstrdup(name), 1, index, .pci = xstrdup(name));

	for (enum counter_source source = 0; source < SOURCES; source++)
		port->counters[source] = reading(time, 10 * time);
	return port;
}

/* A reload clears the NIC's counters, but not those that the kernel keeps. */
static void check_reload(void)
{
	struct ports before = {}, after = {};
	const struct port *port;

	add_port(&before, "a", 0, 1);
	port = add_port(&after, "a", 5, 2);
	ports_compare(&after, &before);
	CHECK(port->reloaded);
	CHECK_EQ(port->counters[SOURCE_RDMA].items->change, NONE);
	CHECK_EQ(port->counters[SOURCE_LINK].items->change, NONE);
	CHECK_EQ(port->counters[SOURCE_KERNEL].items->change, 10);
	CHECK_EQ(port->counters[SOURCE_DEVLINK].items->change, 10);
	record_free(&ports_record, &before);
	record_free(&ports_record, &after);
}

static void check_gone(bool all)
{
	struct ports ports[4] = {};

	add_port(&ports[0], "pf", 0, 1);
	add_port(&ports[0], "vf", 1, 1)->is_virtual = true;
	for (size_t i = 1; i <= 2; i++) {
		ports_add_gone(&ports[i], &ports[i - 1], all);
		CHECK_EQ(ports[i].count, all ? 2 : 1);
		CHECK(ports[i].items->gone && ports[i].items->counters[SOURCE_RDMA].unknown);
		CHECK_EQ(ports[i].items->was_gone, i == 2);
	}
	add_port(&ports[3], "pf", 7, 4);
	ports_compare(&ports[3], &ports[2]);
	ports_add_gone(&ports[3], &ports[2], all);
	CHECK_EQ(ports[3].count, all ? 2 : 1);
	CHECK(!ports[3].items->gone && !ports[3].items->reloaded);
	CHECK_EQ(ports[3].items->counters[SOURCE_RDMA].items->change, NONE);
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++)
		record_free(&ports_record, &ports[i]);
}

static void check_qps(void)
{
	struct qp_list before = {}, after = {};

	for (u64 number = 1; number <= 5; number++)
		list_add(&before, number, QP_RC, QP_RTS, .remote = 9, .pid = 30);
	list_add(&after, 1, QP_RC, QP_RTS, .remote = 9, .pid = 30, .send_psn = 1);
	list_add(&after, 2, QP_RC, QP_RTS, .remote = 9, .pid = 30, .receive_psn = 1);
	list_add(&after, 3, QP_RC, QP_ERROR, .remote = 9, .pid = NONE);
	list_add(&after, 5, QP_RC, QP_RTS, .remote = 9, .pid = 31);
	qps_compare(&after, &before);
	CHECK(qp_find(&after, 1)->busy && !qp_find(&after, 1)->worked);
	CHECK(qp_find(&after, 2)->busy && qp_find(&after, 2)->worked);
	CHECK(qp_find(&after, 3)->just_failed && qp_find(&after, 3)->pid == 30);
	CHECK(qp_find(&after, 4)->gone && !qp_find(&after, 4)->just_failed);
	CHECK(qp_find(&after, 5)->young && !qp_find(&after, 2)->young);
	record_free(&qp_list_record, &before);
	record_free(&qp_list_record, &after);
}

/* Returns the traffic of an interval in which one counter goes from 9 to @total. */
static struct roce_traffic traffic_with(const char *name, u64 total)
{
	static const char * const names[] = {
		"rx_vport_rdma_unicast_bytes", "tx_vport_rdma_unicast_bytes", "rx_prio3_discards",
		"tx_pause_storm_error_events", "link_down_events_phy"
	};
	struct port port[2] = {};
	struct roce_traffic traffic = {};

	for (size_t i = 0; i < ARRAY_SIZE(port); i++) {
		struct counters *counters = &port[i].counters[SOURCE_LINK];

		for (size_t j = 0; j < ARRAY_SIZE(names); j++)
			counters_add(names[j], 9, counters);
		for (int j = 0; j < 2 * PRIORITIES; j++) {
			__autofree char *bytes = xasprintf("%cx_prio%d_bytes", "rt"[j % 2], j / 2);

			counters_add(bytes, 9, counters);
		}
		counters_set_time(counters, i + 1);
	}
	for_each(counter, &port[1].counters[SOURCE_LINK])
		if (!strcmp(counter->name, name))
			counter->total = total;
	counters_compare(&port[1].counters[SOURCE_LINK], &port[0].counters[SOURCE_LINK],
			 SOURCE_LINK);
	traffic_fill(&traffic, &port[1], true);
	record_free(&port_record, &port[0]);
	record_free(&port_record, &port[1]);
	return traffic;
}

/* Whichever counter falls, its wrapped difference must not pass for discards or a storm. */
static void check_traffic(void)
{
	static const char * const names[] = {
		"rx_vport_rdma_unicast_bytes", "tx_vport_rdma_unicast_bytes", "rx_prio3_bytes",
		"tx_prio3_bytes", "rx_prio3_discards", "tx_pause_storm_error_events"
	};
	struct roce_traffic traffic;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		traffic = traffic_with(names[i], 7);
		CHECK_STR(traffic.unknown ?: "", "the counters were reset meanwhile");
		record_free(&roce_traffic_record, &traffic);
	}
	CHECK(!traffic_with("link_down_events_phy", 7).unknown);
	traffic = traffic_with("rx_prio3_discards", 11);
	CHECK(!traffic.unknown && traffic.discards[3] == 2 && !traffic.storms);
	CHECK_EQ(traffic.discards[2], NONE);
	traffic = traffic_with("tx_prio5_bytes", 10);
	CHECK(!traffic.unknown && traffic.tx[5] == 1 && !traffic.rx[5] && !traffic.rdma_tx);
}

int main(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(series); i++)
		check_series(i);
	check_identity();
	check_failed_reading();
	check_sets();
	check_reload();
	check_gone(false);
	check_gone(true);
	check_qps();
	check_traffic();
	return 0;
}
