// SPDX-License-Identifier: GPL-2.0
/* fabctl health: one line and a status for a scheduler, and the state between two runs. */

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/health.h"
#include "cmd/commands.h"
#include "cmd/health-line.h"
#include "cmd/host.h"
#include "host/view-read.h"
#include "host/view-saved.h"
#include "lib/complain.h"

#define DEFAULT_STATE	"/run/fabctl/health.json"
#define SECONDS		4.0	/* for reading, of the five that it may take */
#define MAX_GBITS	100000

static const struct rule unchecked_rule = { "unchecked", SEVERITY_NOTE };
static const struct rule unlisted_rule = { "unread", SEVERITY_UNKNOWN };

static struct {
	u64 ports;
	const char *rate;
	struct strings excluded;
	const char *state;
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

/* Gives the number of the first message that the last run did not see, or NONE. */
static u64 recall(struct looker *looker, const char **why_not)
{
	struct host_view last = {};
	char *why = NULL;
	u64 log_end = NONE;

	looker->view.host = host_facts_read();
	if (access(options.state, F_OK)) {
		*why_not = "this is the first";
	} else if (host_view_load(&last, options.state, &why) || last.ports.unknown) {
		*why_not = "its state is damaged";
	} else if (!same_string(last.host.boot, looker->view.host.boot)) {
		*why_not = "this is the first since the boot";
	} else {
		looker->view.ports = last.ports;
		last.ports = (struct port_views){};
		log_end = last.host.log_end;
	}
	host_view_free(&last);
	free(why);
	return log_end;
}

/* A file that is not a saved host may be anything, and is not replaced. */
static int check_state(void)
{
	struct host_view last = {};
	char *why = NULL;
	int status = STATUS_OK;
	struct stat file;

	if (strcmp(options.state, DEFAULT_STATE) != 0 && !stat(options.state, &file) &&
	    file.st_size)
		status = host_view_load(&last, options.state, &why);
	host_view_free(&last);
	return fail_with(status, why);
}

static bool remember(struct host_view *view)
{
	char *path = xstrdup(options.state), *folder = dirname(path);
	struct host_view state = { view->host, view->ports };
	bool can;

	mkdir(folder, 0755);
	can = !access(folder, W_OK);
	free(path);
	return can && !host_view_write(options.state, &state);
}

static struct health examine(const struct roce_wanted *wanted, struct health_demand *demand,
			     int *status)
{
	struct looker looker = { .listing = LIST_NEVER, .seconds = SECONDS };
	const char *why_not = NULL;
	struct health health = {};
	struct kernel_log log;
	u64 log_start;

	log_start = recall(&looker, &why_not);
	look(&looker);
	log = kernel_log_read(log_start);
	looker.view.host.log_end = log.end;

	demand->wishes = host_wishes(wanted, &looker.view);
	*status = demand->wishes ? STATUS_OK : STATUS_USAGE;
	if (looker.view.ports.unknown) {
		findings_say(&health.findings, &unlisted_rule, "cannot list the RDMA devices: %s",
			     looker.view.ports.unknown);
	} else if (demand->wishes) {
		health = health_judge(&looker.view, &log, demand);
		if (!remember(&looker.view))
			why_not = "cannot keep a state";
	}
	if (why_not)
		findings_say(&health.findings, &unchecked_rule, "faults since the last run (%s)",
			     why_not);
	else if (log.unknown)
		findings_say(&health.findings, &unchecked_rule, "the kernel's log");
	free((void *)demand->wishes);
	kernel_log_free(&log);
	host_view_free(&looker.view);
	return health;
}

/* A saved host has the faults of its own interval. */
static struct health replay(const struct roce_wanted *wanted, struct health_demand *demand,
			    int *status)
{
	struct health health = {};
	struct host_view view;

	*status = host_load(&view);
	demand->wishes = *status ? NULL : host_wishes(wanted, &view);
	if (demand->wishes)
		health = health_judge(&view, &(struct kernel_log){}, demand);
	else
		*status = STATUS_USAGE;
	free((void *)demand->wishes);
	host_view_free(&view);
	return health;
}

static int run_health(const struct args *args)
{
	struct health_demand demand = { options.ports, .excluded = options.excluded };
	struct roce_wanted wanted;
	struct health health = {};
	int status;

	status = roce_wanted_read(&wanted) ?: host_choose(&demand.chosen, args) ?:
		 parse_rate(&demand.mbits) ?: check_state();
	roce_resolve_names(demand.excluded.items, demand.excluded.count);
	demand.profile = wanted.profile.path;
	if (!status)
		health = (roce_options.from ? replay : examine)(&wanted, &demand, &status);
	status = status ?: health_print(&health);
	findings_free(&health.findings);
	roce_profile_free(&wanted.profile);
	return status;
}

static const struct opt health_opts[] = {
	{ "ports", 0, OPT_NUMBER, &options.ports, "N", "so many ports must be up", .max = 1024 },
	{ "rate", 0, OPT_STRING, &options.rate, "GBITS", "each at this rate at least" },
	{ "exclude", 'x', OPT_STRINGS, &options.excluded, "DEVICE", "leave out these ports" },
	{ "state", 0, OPT_FILE, &options.state, "FILE", "in place of " DEFAULT_STATE },
	ROCE_WISH_OPTIONS,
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
	ROCE_OPERANDS,
};
