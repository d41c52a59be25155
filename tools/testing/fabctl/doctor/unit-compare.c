// SPDX-License-Identifier: GPL-2.0
/* What one sample makes of the one before, and of the kernel's log. */

#include "kernel/log.h"
#include "sample/compare.h"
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
	};
	struct ports before = { NULL, old, ARRAY_SIZE(old) };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		CHECK(port_before(&before, &cases[i].now) == cases[i].before);
}

#define NIC	"mlx5_core 0000:01:00.0: "

static const struct {
	const char *text, *verdict;
} messages[] = {
	{ NIC "poll_health:803:(pid 0): Fatal error 1 detected", "fatal" },
	{ NIC "wait_func:1192:(pid 9): ACCESS_REG(0x805) timeout. Will cause a leak", "fatal" },
	{ NIC "print_health_info:4:(pid 0): Health issue observed, EQ error, severity(3)",
	  "fatal" },
	{ NIC "print_health_info:4:(pid 0): Health issue observed, High temperature, severity(3)",
	  "warning" },
	{ NIC "print_health_info:4:(pid 0): Health issue observed, EQ error, severity(4)", "none" },
	{ NIC "dr_rule_rehash:343:(pid 7): Fatal error during resize", "none" },
	/* A user's program has crashed. */
	{ "a[7]: segfault at 0 ip 1 sp 2 error 4 in " NIC "Fatal error 1 detected[1+2]", "none" },
	{ "mlx5_core 0000:[7]: segfault at 0 in 0000:01:00.0: health compromised[1+2]", "none" },
	{ "traps: " NIC "health compromised", "none" },
};

static void check_message(size_t row)
{
	struct kernel_log log = {};

	kernel_log_add(&log, messages[row].text);
	kernel_log_add(&log, messages[row].text);
	CHECK(log.count <= 1);
	CHECK_STR(!log.count ? "none" : log.items->is_fatal ? "fatal" : "warning",
		  messages[row].verdict);
	for_each(event, &log)
		CHECK_STR(event->pci, "0000:01:00.0");
	kernel_log_free(&log);
}

int main(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(series); i++)
		check_series(i);
	check_identity();
	for (size_t i = 0; i < ARRAY_SIZE(messages); i++)
		check_message(i);
	return 0;
}
