// SPDX-License-Identifier: GPL-2.0
/* fabctl counters: its options and its three modes. */

#include <stdint.h>
#include <string.h>

#include "cli/command.h"
#include "counters/counters.h"
#include "kernel/worker.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"
#include "sample/sample.h"

static struct {
	double interval;
	u64 count;
	bool all;
	bool no_link;
	bool by_process;
	bool prometheus;
	const char *output;
} options;

static int check_options(const struct args *args)
{
	if (options.prometheus && (options.interval || options.count || args->json))
		return fail(STATUS_USAGE, "--prometheus does not go with -i, -n or --json");
	if (options.by_process && (options.prometheus || options.no_link))
		return fail(STATUS_USAGE,
			    "--by-process does not go with --prometheus or --no-link");
	if (options.output && !options.prometheus)
		return fail(STATUS_USAGE, "-o needs --prometheus");
	if (options.count && !options.interval)
		return fail(STATUS_USAGE, "-n needs an interval, such as -i 1");
	return STATUS_OK;
}

static bool is_name(const char *word)
{
	const char *slash = strchr(word, '/');
	u64 port;

	if (!slash || slash == word)
		return *word && !slash;
	return strpbrk(slash, "*?[") || (parse_u64(slash + 1, 10, &port) && port <= UINT32_MAX);
}

static int choose_ports(const struct args *args, struct sampler *sampler)
{
	if (args->count && (args->ca || args->port))
		return fail(STATUS_USAGE, "give either DEVICE[/PORT] or -C and -P");
	for (int i = 0; i < args->count; i++) {
		if (!is_name(args->operands[i]))
			return fail(STATUS_USAGE,
				    "'%s' is not DEVICE or DEVICE/PORT, such as mlx5_0/1",
				    args->operands[i]);
		strings_add(&sampler->chosen, args->operands[i]);
	}
	if (args->ca)
		strings_add(&sampler->chosen, args->ca);
	port_patterns_resolve(&sampler->chosen);
	sampler->number = args->port;
	return STATUS_OK;
}

/* Names each port that failed or has just gone. Returns STATUS_FAILED if there is one. */
static int complain_of(const struct ports *ports)
{
	int status = STATUS_OK;

	for_each(port, ports) {
		if (port_status(port, false) == PORT_GONE && !port->was_gone)
			status = fail(STATUS_FAILED, "%s/%llu is gone", port->device, port->number);
		else if (port_status(port, false) == PORT_FAILED)
			status = fail(STATUS_FAILED, "%s/%llu: cannot read the counters: %s",
				      port->device, port->number,
				      port->counters[SOURCE_RDMA].unknown);
	}
	return status;
}

static int show(struct sampler *sampler, double beat)
{
	struct counters_style style = { options.interval, options.all, options.by_process, true };
	const struct ports *ports = &sampler->sample.ports;
	int status = complain_of(ports);

	if (!style.changes)
		counters_print(ports, &style);
	for (u64 i = 0; style.changes && (!options.count || i < options.count); i++) {
		if (print_flush())
			break;
		beat = sleep_interval(beat, options.interval);
		sampler_take(sampler);
		if (ports->unknown) {
			status = sampler_check(sampler);
			continue;
		}
		status = complain_of(ports) ?: status;
		counters_print(ports, &style);
		style.first = false;
	}
	return status;
}

static void write_metrics(FILE *stream, void *ports)
{
	counters_write_metrics(stream, ports);
}

/* The file is written whatever has failed, or its last values would be served as new ones. */
static int export_metrics(struct ports *ports, int status)
{
	struct ports none = {};

	if (status == STATUS_NO_FABRIC)
		ports = &none;
	status = complain_of(ports) ?: status;
	if (output_write(options.output ?: "-", OUTPUT_PUBLIC, write_metrics, ports))
		return STATUS_NO_ROOM;
	return status;
}

static int run_counters(const struct args *args)
{
	struct sampler sampler = {
		options.by_process ? DEPTH_SETS : options.no_link ? DEPTH_RDMA :
		options.prometheus ? DEPTH_METRICS : DEPTH_COUNTERS,
		.seconds = WORKER_DEADLINE, .finds_nvswitches = options.prometheus
	};
	double start = monotonic_time();
	int status = check_options(args) ?: choose_ports(args, &sampler);

	if (!status) {
		sampler_take(&sampler);
		status = sampler_check(&sampler);
		if (options.prometheus)
			status = export_metrics(&sampler.sample.ports, status);
		else if (!status)
			status = show(&sampler, start);
	}
	sampler_reset(&sampler);
	free(sampler.chosen.items);
	return status;
}

static const struct opt counters_opts[] = {
	{ "interval", 'i', OPT_SECONDS, &options.interval, "SECONDS",
	  "show what moved in each interval (default: show the totals once)" },
	{ "count", 'n', OPT_NUMBER, &options.count, "COUNT",
	  "stop after this many intervals (default: never)", .min = 1, .max = UINT32_MAX },
	{ "all", 0, OPT_FLAG, &options.all, NULL,
	  "also show counters that are zero or did not move" },
	{ "by-process", 0, OPT_FLAG, &options.by_process, NULL,
	  "show the counter sets of processes instead" },
	{ "no-link", 0, OPT_FLAG, &options.no_link, NULL,
	  "read only the RDMA counters, which is cheaper" },
	{ "prometheus", 0, OPT_FLAG, &options.prometheus, NULL, "print Prometheus metrics" },
	{ "output", 'o', OPT_FILE, &options.output, "FILE",
	  "write the metrics to FILE (default: standard output)" },
	{}
};

const struct command counters_command = {
	.name = "counters",
	.summary = "Show which RDMA hardware counters moved, and why",
	.example = "mlx5_0 -i 1",
	.run = run_counters,
	.opts = counters_opts,
	.uses_port = true,
	PORT_OPERANDS,
};
