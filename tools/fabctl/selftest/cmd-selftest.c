// SPDX-License-Identifier: GPL-2.0
/* fabctl selftest: selecting the port, and warning the user. */

#include "cli/command.h"
#include "kernel/port.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "sample/sample.h"
#include "selftest/selftest.h"

static int test_port(const struct port *port, double deadline)
{
	struct selftest_result result;
	struct selftest test;

	complain("the self-test makes its own QPs fail, for up to 30 s.");
	complain("The port's error counters will rise, and the kernel may log it.");
	complain("Alerts, 'fabctl doctor' and 'fabctl health' may react.");
	test = selftest_run(port, deadline);
	result = selftest_judge(&test);
	selftest_print(&test, &result);
	selftest_result_free(&result);
	selftest_free(&test);
	return result.passed ? STATUS_OK : STATUS_FAILED;
}

static int test_named(const struct ports *ports, const char *name, double deadline)
{
	const struct port *named = NULL;

	if (ports->unknown)
		return fail(STATUS_FAILED, "cannot list the RDMA devices: %s", ports->unknown);
	for_each(port, ports) {
		if (port->is_auxiliary || !port_is_named(port, name))
			continue;
		if (named)
			return fail(STATUS_USAGE, "'%s' has several ports; name one, as %s/%llu",
				    name, named->device, named->number);
		named = port;
	}
	return named ? test_port(named, deadline) :
		       fail(STATUS_NO_FABRIC, "no RDMA port belongs to '%s'", name);
}

static int run_selftest(const struct args *args)
{
	double deadline = monotonic_time() + SELFTEST_SECONDS;
	struct ports ports = ports_list_guarded(true, deadline);
	int status = test_named(&ports, *port_operands(args, false).items, deadline);

	record_free(&ports_record, &ports);
	return status;
}

const struct command selftest_command = {
	.name = "selftest",
	.summary = "Provoke failures on a port and check which counters rise",
	.example = "mlx5_0/1",
	.run = run_selftest,
	.operands = "DEVICE[/PORT]",
	.min_operands = 1,
	.max_operands = 1,
	.operand_word = port_operand_word,
};
