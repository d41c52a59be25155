// SPDX-License-Identifier: GPL-2.0
/* fabctl counters: its options and its three modes. */

#include <stdint.h>
#include <string.h>

#include "cli/command.h"
#include "counters/delta.h"
#include "counters/report-metrics.h"
#include "counters/report.h"
#include "counters/take.h"
#include "kernel/port-names.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"
#include "roce/job.h"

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

static int parse_selection(const struct args *args, struct selection *selection)
{
	*selection = (struct selection){ .port = args->port, .for_metrics = options.prometheus };
	if (options.by_process)
		selection->depth = DEPTH_SETS;
	else if (options.no_link)
		selection->depth = DEPTH_RDMA;
	if (args->count && (args->ca || args->port))
		return fail(STATUS_USAGE, "give either DEVICE[/PORT] or -C and -P");
	for (int i = 0; i < args->count; i++)
		if (!is_name(args->operands[i]))
			return fail(STATUS_USAGE,
				    "'%s' is not DEVICE or DEVICE/PORT, such as mlx5_0/1",
				    args->operands[i]);

	if (args->ca)
		strings_addf(&selection->patterns, "%s", port_name_resolve(args->ca));
	for (int i = 0; i < args->count; i++)
		strings_addf(&selection->patterns, "%s", port_name_resolve(args->operands[i]));
	return STATUS_OK;
}

static int take(struct sample *sample, struct selection *selection,
		const struct sample *previous)
{
	char *why = NULL;
	int status = sample_take(sample, selection, previous, &why);

	return fail_with(status, why);
}

/* Name each port that failed or is gone, and return STATUS_FAILED if there is one. */
static int complain_of(const struct sample *sample)
{
	int status = STATUS_OK;

	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct counter_port *port = &sample->ports[i];

		if (port->status == PORT_GONE)
			status = fail(STATUS_FAILED, "%s/%u is gone", port->device, port->number);
		else if (port->status == PORT_FAILED)
			status = fail(STATUS_FAILED, "%s/%u: cannot read the counters: %s",
				      port->device, port->number, port->error);
	}
	return status;
}

static struct report_style style_of(bool changes)
{
	return (struct report_style){ changes, options.all, options.by_process, .first = true };
}

static int show_totals(struct selection *selection)
{
	struct report_style style = style_of(false);
	struct sample sample = {};
	int status;

	status = take(&sample, selection, NULL);
	if (status)
		return status;
	status = complain_of(&sample);
	report_print(&sample, &style);
	sample_free(&sample);
	return status;
}

/* Report what differs from @last, and put the new sample in its place. */
static int show_change(struct selection *selection, struct sample *last,
		       struct report_style *style)
{
	struct sample sample = {};
	int status;

	status = take(&sample, selection, last);
	if (status)
		return status;
	delta_compare(&sample, last);
	status = complain_of(&sample);
	report_print(&sample, style);
	style->first = false;
	sample_free(last);
	*last = sample;
	return status;
}

static int show_changes(struct selection *selection)
{
	struct report_style style = style_of(true);
	double beat = monotonic_time();
	struct sample last = {};
	int status;

	status = take(&last, selection, NULL);
	if (status)
		return status;
	status = complain_of(&last);

	for (u64 i = 0; (!options.count || i < options.count) && !print_flush(); i++) {
		beat = sleep_interval(beat, options.interval);
		status = show_change(selection, &last, &style) ?: status;
	}
	sample_free(&last);
	return status;
}

static void write_metrics(FILE *stream, void *sample)
{
	metrics_write(stream, sample);
}

/* The file is written whatever fails, or its last values would be served as new ones. */
static int export_metrics(struct selection *selection)
{
	struct sample sample = {};
	int status;

	status = take(&sample, selection, NULL);
	sample.unlisted = status == STATUS_FAILED;
	status = complain_of(&sample) ?: status;

	if (output_write(options.output ?: "-", OUTPUT_PUBLIC, write_metrics, &sample))
		status = STATUS_NO_ROOM;
	sample_free(&sample);
	return status;
}

static int run_counters(const struct args *args)
{
	struct selection selection;
	int status;

	if (check_options(args) || parse_selection(args, &selection))
		return STATUS_USAGE;
	if (options.prometheus)
		status = export_metrics(&selection);
	else
		status = options.interval ? show_changes(&selection) : show_totals(&selection);
	strings_free(&selection.patterns);
	sample_free(&selection.followed);
	return status;
}

static const struct opt counters_opts[] = {
	{ "interval", 'i', OPT_SECONDS, &options.interval, "SECONDS",
	  "show what moved, at this interval" },
	{ "count", 'n', OPT_NUMBER, &options.count, "COUNT", "stop after this many intervals",
	  .min = 1, .max = UINT32_MAX },
	{ "all", 0, OPT_FLAG, &options.all, NULL, "also show what is zero or did not move" },
	{ "by-process", 0, OPT_FLAG, &options.by_process, NULL,
	  "show the counter sets of processes instead" },
	{ "no-link", 0, OPT_FLAG, &options.no_link, NULL,
	  "read only the RDMA counters, which is cheaper" },
	{ "prometheus", 0, OPT_FLAG, &options.prometheus, NULL, "print Prometheus metrics" },
	{ "output", 'o', OPT_FILE, &options.output, "FILE", "write the metrics to FILE" },
	{}
};

const struct command counters_command = {
	.name = "counters",
	.summary = "Show which RDMA hardware counters moved, and why",
	.example = "mlx5_0 -i 1",
	.run = run_counters,
	.opts = counters_opts,
	.uses_port = true,
	ROCE_OPERANDS,
};
