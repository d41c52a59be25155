// SPDX-License-Identifier: GPL-2.0
/* fabctl doctor: its options and its three modes. */

#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "doctor/options.h"
#include "doctor/report.h"
#include "host/file.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/print.h"

static struct {
	double interval;
	bool watch;
} options;

static int load(struct looker *looker)
{
	struct port_views *ports = &looker->view.ports;
	size_t count = 0;

	if (host_load(&looker->view))
		return STATUS_USAGE;
	for_each(port, ports) {
		if (port_view_is_selected(port, &looker->chosen))
			ports->items[count++] = *port;
		else
			record_free(&port_view_record, port);
	}
	ports->count = count;
	return STATUS_OK;
}

/* With @open, only what begins or ends is printed. */
static int judge(const struct looker *looker, const struct roce_wanted *wanted,
		 struct episodes *open)
{
	const struct host_view *view = &looker->view;
	struct roce_wish *wishes = host_wishes(wanted, view, &looker->chosen);
	struct doctor_report report;

	if (!wishes)
		return STATUS_USAGE;
	report = doctor_judge(view, wishes);
	if (open)
		episodes_update(open, &report, monotonic_time(), &doctor_log);
	else
		doctor_print(view, &report);
	doctor_report_free(&report);
	free(wishes);
	return report.healthy ? STATUS_OK : STATUS_FAILED;
}

/* A service starts before the drivers load, so only a name that is given must be there. */
static int watch(struct looker *looker, const struct roce_wanted *wanted)
{
	double beat = monotonic_time();
	struct episodes open = {};
	bool was_listed = true;
	int status;

	looker->listing = LIST_SPARINGLY;
	look(looker);
	status = looker->chosen.count ? host_check_ports(looker) : STATUS_OK;
	if (!status && isatty(STDERR_FILENO))
		complain("watching %zu port%s; a line follows when a finding begins or ends",
			 looker->view.ports.count, plural(looker->view.ports.count));
	while (!status) {
		const char *why = looker->view.ports.unknown;

		if (why && was_listed)
			complain("cannot list the RDMA devices: %s", why);
		was_listed = !why;
		if (!why && judge(looker, wanted, &open) == STATUS_USAGE)
			status = STATUS_USAGE;
		if (status || print_flush())
			break;
		beat = sleep_interval(beat, options.interval);
		look(looker);
	}
	episodes_free(&open);
	return status;
}

static int examine(struct looker *looker, const struct roce_wanted *wanted)
{
	if (roce_options.from && (options.watch || options.interval))
		return fail(STATUS_USAGE, "-i and --watch do not go with --from");
	if (roce_options.from)
		return load(looker) ?: host_check_ports(looker) ?:
		       judge(looker, wanted, NULL);

	options.interval = options.interval ?: HOST_INTERVAL;
	if (options.watch)
		return watch(looker, wanted);
	look_for(looker, options.interval);
	return host_check_ports(looker) ?: judge(looker, wanted, NULL);
}

static int run_doctor(const struct args *args)
{
	struct looker looker = { .seconds = LOOK_SECONDS };
	struct roce_wanted wanted;
	int status;

	status = roce_wanted_read(&wanted) ?: host_choose(&looker.chosen, args) ?:
		 examine(&looker, &wanted);
	roce_profile_free(&wanted.profile);
	host_view_free(&looker.view);
	return status;
}

static const struct opt doctor_opts[] = { { "interval", 'i', OPT_SECONDS, &options.interval,
					    "SECONDS", "watch so long, and not 2 s" },
					  { "watch", 0, OPT_FLAG, &options.watch, NULL,
					    "go on, and say what begins and what ends" },
					  ROCE_DESIGN_OPTIONS,
					  ROCE_FROM_OPTION,
					  {} };

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Say why traffic stalls, for which process and which peer",
	.example = "mlx5_0 -i 10",
	.run = run_doctor,
	.opts = doctor_opts,
	.overridable = { "config" },
	ROCE_OPERANDS,
};
