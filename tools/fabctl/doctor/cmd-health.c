// SPDX-License-Identifier: GPL-2.0
/* fabctl health: one line and a status for a scheduler, and the state between two runs. */

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "doctor/options.h"
#include "doctor/report.h"
#include "host/file.h"
#include "kernel/port.h"
#include "kernel/sysfs.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/json.h"

#define DEFAULT_STATE	"/run/fabctl/health.json"
#define SECONDS		4.0	/* for reading, of the five that it may take */
#define MAX_GBITS	100000
#define STATUS_NO_REPAIR 4

static struct {
	u64 ports;
	const char *rate;
	struct strings excluded;
	const char *state;
	bool detailed_status;
} options = { NONE, .state = DEFAULT_STATE };

static int parse_rate(u64 *mbits)
{
	char *end = "";
	double gbits = options.rate ? strtod(options.rate, &end) : 0;

	if (options.rate && (*end || !(gbits >= 0.001 && gbits <= MAX_GBITS)))
		return fail(STATUS_USAGE, "--rate takes Gb/s, such as 400, and not '%s'",
			    options.rate);
	*mbits = gbits * 1000;
	return STATUS_OK;
}

/* Our own file is replaced even if it is cut short. Any other may be precious. */
static bool is_ours(const char *path)
{
	char *line = line_at("%s", path);
	bool is = !strcmp(path, DEFAULT_STATE) ||
		  (line && json_claims_format(line, host_format.name));

	free(line);
	return is;
}

/* Fills the @sample with the last run's, or says @why_not. Returns a status. */
static int load_state(struct host_sample *sample, const char **why_not)
{
	struct host_sample last = {};
	int status = STATUS_OK;
	struct stat file;
	char *why = NULL;

	sample->host = host_facts_read();
	if (stat(options.state, &file) || !file.st_size) {
		*why_not = "this is the first";
	} else if (host_sample_load(&last, options.state, &why) || last.ports.unknown) {
		*why_not = "its state is damaged";
		if (why && !is_ours(options.state))
			status = fail(STATUS_USAGE, "%s", why);
	} else if (!same_string(last.host.boot, sample->host.boot)) {
		*why_not = "this is the first since the boot";
	} else {
		sample->host.log_end = last.host.log_end;
		sample->ports = last.ports;
		last.ports = (struct ports){};
	}
	host_sample_free(&last);
	free(why);
	return status;
}

/* A file has no values of a reading that failed, and the next run needs the last good ones. */
static void keep_totals(struct counters *counters)
{
	if (!counters->unknown || !counters->count)
		return;
	free(counters->unknown);
	counters->unknown = NULL;
	for_each(counter, counters)
		counter->change = NONE;
}

static bool save_state(struct host_sample *sample)
{
	char *path = xstrdup(options.state), *directory = dirname(path);
	struct host_sample state = { sample->host, sample->ports };
	bool can;

	for_each(port, &sample->ports)
		for (enum counter_source source = 0; source < SOURCES; source++)
			keep_totals(&port->counters[source]);
	mkdir(directory, 0755);
	can = !access(directory, W_OK);
	free(path);
	return can && !host_sample_write(options.state, &state);
}

static void judge_now(struct host_sample *sample, const struct health_demand *demand,
		      const char *why_not, struct health *health)
{
	struct kernel_log log = kernel_log_read(sample->host.log_end);

	if (!log.unknown)
		sample->host.log_end = log.end;
	*health = health_judge(sample, &log, demand);
	if (!save_state(sample))
		why_not = "cannot keep a state";
	if (why_not)
		findings_addf(&health->findings, &health_unchecked,
			      "faults since the last run (%s)",
			      why_not);
	else if (log.unknown || log.has_gap)
		findings_addf(&health->findings, &health_unchecked, "%sthe kernel's log",
			      log.has_gap ? "an overwritten part of " : "");
	kernel_log_free(&log);
}

/* Compare the host with the last run. Without @demand->wishes afterwards, that has failed. */
static void sample_host(struct sampler *sampler, const struct roce_policy *wanted,
			struct health_demand *demand, const char **why_not)
{
	free((void *)demand->configs);
	demand->configs = NULL;
	sampler_reset(sampler);
	if (load_state(&sampler->sample, why_not))
		return;
	sampler_take(sampler);
	demand->configs = host_configs(wanted, &sampler->sample, &demand->chosen);
}

/* A thousand virtual functions would take all the time, so they are read only if jobs use them. */
static struct health examine(const struct roce_policy *wanted, struct health_demand *demand,
			     int *status)
{
	struct sampler sampler = { .functions = &demand->chosen, LIST_NEVER, .seconds = SECONDS };
	double deadline = monotonic_time() + SECONDS;
	const char *why_not = NULL;
	struct health health = {};

	sample_host(&sampler, wanted, demand, &why_not);
	if (demand->configs && health_jobs_use_vfs(&sampler.sample, demand)) {
		sampler.functions = NULL;
		sampler.seconds = deadline - monotonic_time();
		sample_host(&sampler, wanted, demand, &why_not);
	}
	demand->unread = sampler.skipped;
	if (!demand->configs)
		*status = STATUS_USAGE;
	else if (sampler.sample.ports.unknown)
		findings_addf(&health.findings, &health_unknown, "cannot list the RDMA devices: %s",
			      sampler.sample.ports.unknown);
	else
		judge_now(&sampler.sample, demand, why_not, &health);
	free((void *)demand->configs);
	sampler_reset(&sampler);
	return health;
}

/* A saved host has the faults of its own interval. */
static struct health replay(const struct roce_policy *wanted, struct health_demand *demand,
			    int *status)
{
	struct health health = {};
	struct host_sample sample;

	*status = host_load(&sample);
	demand->configs = *status ? NULL : host_configs(wanted, &sample, &demand->chosen);
	if (demand->configs)
		health = health_judge(&sample, &(struct kernel_log){}, demand);
	else
		*status = STATUS_USAGE;
	free((void *)demand->configs);
	host_sample_free(&sample);
	return health;
}

static int run_health(const struct args *args)
{
	struct health_demand demand = { options.ports, .excluded = options.excluded };
	struct roce_policy wanted;
	struct health health = {};
	int status;

	demand.chosen = port_operands(args, roce_options.from);
	status = roce_policy_read(&wanted) ?: parse_rate(&demand.mbits);
	if (!roce_options.from)
		port_patterns_resolve(&demand.excluded);
	demand.profile = &wanted.profile;
	if (!status)
		health = (roce_options.from ? replay : examine)(&wanted, &demand, &status);
	status = status ?: health_print(&health);
	if (status == STATUS_FAILED && options.detailed_status && !health_needs_repair(&health))
		status = STATUS_NO_REPAIR;
	findings_free(&health.findings);
	roce_profile_free(&wanted.profile);
	return status;
}

static const struct opt health_opts[] = {
	{ "ports", 0, OPT_NUMBER, &options.ports, "N", "so many ports must be up", .max = 1024 },
	{ "rate", 0, OPT_STRING, &options.rate, "GBITS", "each at this rate at least" },
	{ "exclude", 'x', OPT_STRINGS, &options.excluded, "DEVICE", "leave out these ports" },
	{ "state", 0, OPT_FILE, &options.state, "FILE", "in place of " DEFAULT_STATE },
	{ "detailed-status", 0, OPT_FLAG, &options.detailed_status, NULL,
	  "exit with 4 for a fault that needs no repair" },
	ROCE_CONFIG_OPTIONS,
	ROCE_FROM_OPTION,
	{}
};

const struct command health_command = {
	.name = "health",
	.summary = "Tell a scheduler in one line whether to drain this host",
	.example = "--ports 8 --rate 400",
	.run = run_health,
	.opts = health_opts,
	.overridable = { "config", "state" },
	PORT_OPERANDS,
};
