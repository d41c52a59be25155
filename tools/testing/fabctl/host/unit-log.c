// SPDX-License-Identifier: GPL-2.0
/* What health makes of the kernel's log. */

#include "kernel/log.h"
#include "unit.h"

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
	for (size_t i = 0; i < ARRAY_SIZE(messages); i++)
		check_message(i);
	return 0;
}
