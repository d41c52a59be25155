// SPDX-License-Identifier: GPL-2.0
/* What ibsim cannot answer: 64-bit errors and wait, a tick, 32-bit data alone, and fast links. */

#include "ib/top/perf.h"
#include "ib/top/rules.h"
#include "unit.h"

struct agent {
	u16 mask;
	u8 mask2, tick;
	u64 sent, wait;
	unsigned int requests;
	int tick_error;
};

static void put(u8 *bytes, size_t size, u64 value)
{
	for (; size--; value >>= 8)
		bytes[size] = value;
}

/* The offsets are those of OpenSM's ib_types.h, and Tick's that of Linux's ib_pma.h. */
static void answer(struct agent *agent, const struct ib_request *request, u8 *data)
{
	CHECK(!request->set);
	CHECK_EQ(request->data[1], request->attribute == 0x01 ? 0 : 3);
	agent->requests++;
	if (request->attribute == 0x01) {
		put(data + 2, 2, agent->mask);
		put(data + 4, 4, agent->mask2 << 5);
	} else if (request->attribute == 0x10) {
		data[2] = agent->tick;
	} else if (request->attribute == 0x12) {
		put(data + 24, 4, agent->sent);
		put(data + 40, 4, agent->wait);
	} else {
		put(data + 8, 8, agent->sent);
		put(data + 168, 8, agent->wait);
	}
}

static void sweep(struct ib_perf *perf, struct agent *agent, double time)
{
	struct ib_batch batch = ib_perf_sweep(perf);
	struct ib_request request = {};

	agent->requests = 0;
	while (batch.next(batch.context, 0, &request)) {
		int error = request.attribute == 0x10 ? agent->tick_error : 0;
		u8 mad[IB_MAD_SIZE] = {};

		answer(agent, &request, mad + IB_PC_DATA_OFFS);
		batch.take(batch.context, 0, &(struct ib_reply){ error, mad, sizeof(mad) });
	}
	perf->now->data_time = time;
	perf->now->wait_time = time;
}

/* PortInfo's bytes of a link, by ib_types.h: each field's enabled, supported and active values */
static struct ib_link_info link_of(u8 widths, u8 width, u8 extended, u8 extended_active, u8 xdr)
{
	u8 info[IB_SMP_DATA_SIZE] = {
		[22] = 0xc0, [29] = widths, widths, width, 0x74, [35] = 0x47, [56] = xdr,
		[60] = 0x08, [62] = extended_active << 4 | extended, extended,
	};

	return ib_link_info(info, ib_speed_fields(info));
}

/* Of a second in which the counters of a 4X HDR port go from 0 to the agent's */
static struct ib_load load_of(struct agent *agent)
{
	struct ib_node node = { { 1, 0, 1, "switch" }, true, .vendor = 0x2c9 };
	struct ib_end end = { &node, NULL, 3, link_of(3, 2, 7, 4, 0) };
	struct ib_nodes nodes = { &node, 1, { &end, 1 } };
	struct ib_load *loads, load;
	struct ib_perf perf;

	node.ends = nodes.ends;
	ib_perf_start(&perf, &nodes);
	sweep(&perf, &(struct agent){ agent->mask, agent->mask2, agent->tick }, 1);
	sweep(&perf, agent, 2);
	loads = ib_loads(&perf, NONE);
	load = *loads;
	free(loads);
	ib_perf_free(&perf);
	return load;
}

static void test_agents(void)
{
	struct agent quantum = { 0x5300, 2, 7, 3125000000, 781250000 };
	struct agent switch_ib = { 0x5300, 2, 31, 0, 97656250 };
	struct agent long_wait = { 0x5300, 2, 0, 0, 6000000000 };
	struct agent narrow = { 0x1000, 0, 0, UINT32_MAX };
	struct agent mlx5 = { 0x0200 };

	CHECK(load_of(&quantum).gbps == 100 && load_of(&quantum).wait == 0.25);
	CHECK_EQ(quantum.requests, 1);
	CHECK(load_of(&switch_ib).wait == 0.5);
	CHECK(load_of(&long_wait).wait_ticks == 6e9 && isnan(load_of(&long_wait).wait));

	CHECK(isnan(load_of(&narrow).gbps) && load_of(&narrow).status[IB_SENT] == IB_SATURATED);
	CHECK_EQ(narrow.requests, 1);
	narrow.sent = 1000000000;
	CHECK(load_of(&narrow).gbps == 32);

	CHECK_EQ(load_of(&mlx5).status[IB_WAIT], IB_UNSUPPORTED);
	CHECK_EQ(mlx5.requests, 2);
	mlx5.wait = 5;
	CHECK(load_of(&mlx5).wait_ticks == 5);
}

/* The tick that is known in the end, if the first @sweeps get @error for it */
static unsigned int tick_after(int error, int sweeps)
{
	struct ib_node node = { { 1, 0, 1, "switch" }, true, .vendor = 0x2c9 };
	struct ib_end end = { &node, NULL, 3 };
	struct ib_nodes nodes = { &node, 1, { &end, 1 } };
	struct ib_perf perf;
	unsigned int tick;

	node.ends = nodes.ends;
	ib_perf_start(&perf, &nodes);
	for (int i = 0; i <= sweeps; i++)
		sweep(&perf, &(struct agent){ 0x5300, 2, 31, .tick_error = i < sweeps ? error : 0 },
		      i);
	tick = perf.agents->lane_tick;
	ib_perf_free(&perf);
	return tick;
}

static void test_tick_is_asked_again(void)
{
	CHECK_EQ(tick_after(IB_NO_ANSWER, 2), 32);
	CHECK_EQ(tick_after(IB_STATUS_BUSY, 1), 32);
	CHECK_EQ(tick_after(IB_NO_ANSWER, 3), 0);
	CHECK_EQ(tick_after(0x0c, 1), 0);
}

static void check_link(struct ib_link_info near, struct ib_link_info far, const char *rate,
		       const char *expected)
{
	struct ib_node adapter = {};
	struct ib_end ends[] = { { &adapter, ends + 1, 1, near }, { &adapter, ends, 1, far } };
	char name[IB_RATE_SIZE];

	CHECK_STR(ib_rate_name(name, near.rate), rate);
	CHECK_STR(ib_rate_name(name, ib_shortfall(ends).expected), expected);
}

static void test_links(void)
{
	check_link(link_of(0x13, 2, 15, 8, 0x29), link_of(0x13, 2, 15, 8, 0x29),
		   "4X XDR", "unknown");
	check_link(link_of(0x13, 2, 15, 8, 0x09), link_of(0x13, 2, 15, 8, 0x09),
		   "4X NDR", "4X XDR");
	check_link(link_of(0x13, 16, 7, 4, 0), link_of(0x13, 16, 7, 4, 0), "2X HDR", "4X HDR");
	check_link(link_of(0x13, 16, 7, 4, 0), link_of(0x11, 16, 7, 4, 0), "2X HDR", "unknown");
	check_link(link_of(3, 2, 7, 0, 0), link_of(3, 2, 3, 0, 0), "4X QDR", "4X EDR");
}

int main(void)
{
	test_agents();
	test_tick_is_asked_again();
	test_links();
	return 0;
}
