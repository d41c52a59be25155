// SPDX-License-Identifier: GPL-2.0
/* fabctl ib apply and verify */

#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/ib-report.h"
#include "cmd/ib-target.h"
#include "ib/ask.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/print.h"

static struct {
	const char *path;
	struct ib_target target;
	struct ib_sweep_mode mode;
	double watch;
} options;

/* What --watch has said, so that it is not said again */
struct watch {
	struct ib_history history;
	char *outage;		/* why there is no fabric, or NULL */
	u64 warnings;		/* a digest */
};

static int report(const struct ib_sweep *sweep, struct watch *watch)
{
	struct ib_verdict verdict = ib_judge(sweep);

	if (!watch || ib_history_add(&watch->history, sweep, &verdict) || watch->outage)
		ib_report(sweep, &verdict, watch ? &watch->history : NULL);
	strings_free(&verdict.not_covered);
	return verdict.matches ? STATUS_OK : STATUS_FAILED;
}

/* From now on no other port will do, whatever comes up or goes down. */
static void keep_port(struct watch *watch, const struct ib_fabric *fabric)
{
	u64 warnings = 0;

	options.target.port = (struct port_filter){ .guid = fabric->port.local.id.guid };
	for (size_t i = 0; i < fabric->warnings.count; i++)
		warnings = digest(warnings, fabric->warnings.items[i],
				  strlen(fabric->warnings.items[i]));
	if (warnings != watch->warnings)
		ib_fabric_warn(fabric);
	watch->warnings = warnings;
}

/* With a status above STATUS_FAILED, it says @why. */
static int run_round(struct watch *watch, char **why)
{
	struct ib_fabric fabric;
	struct ib_sweep sweep;
	struct ib_batch batch;
	int status;

	status = ib_fabric_open(&fabric, &options.target, &options.mode.config->access, why);
	if (status)
		return status;
	if (watch)
		keep_port(watch, &fabric);
	else
		ib_fabric_warn(&fabric);
	batch = ib_sweep_start(&sweep, &fabric, options.mode);
	status = ib_ask_nodes(&fabric, &batch, why) ?: report(&sweep, watch);
	ib_sweep_free(&sweep);
	ib_fabric_close(&fabric);
	return status;
}

static int run_once(void)
{
	char *why;
	int status = run_round(NULL, &why);

	return status > STATUS_FAILED ? fail_with(status, why) : status;
}

/* The fabric may come later, or again, so its absence is only told. Returns whether to go on. */
static bool watch_round(struct watch *watch)
{
	char *why;
	int status = run_round(watch, &why);
	char *outage = status > STATUS_FAILED ? why : NULL;

	if (outage && (!watch->outage || strcmp(outage, watch->outage) != 0))
		complain("%s", outage);
	if (!outage)
		options.mode.force = false;
	free(watch->outage);
	watch->outage = outage;
	return status != STATUS_USAGE && !print_flush();
}

/* It is one process that catches no signal, so none is left to write once it is told to stop. */
static int run_watch(void)
{
	struct watch watch = {};

	while (watch_round(&watch))
		sleep_interval(monotonic_time(), options.watch);
	ib_history_free(&watch.history);
	free(watch.outage);
	return STATUS_USAGE;
}

static int run_verify(const struct args *args)
{
	static struct ib_config config;
	int status = ib_config_load(&config, options.path, true);

	options.mode.config = &config;
	ib_target_take(&options.target, args);
	if (!status)
		status = options.watch ? run_watch() : run_once();
	ib_config_free(&config);
	return status;
}

static int run_apply(const struct args *args)
{
	options.mode.write = !options.mode.dry_run;
	options.target.to_write = options.mode.write;
	return run_verify(args);
}

static const struct opt apply_opts[] = {
	IB_CONFIG_OPTION(&options.path, "the opensm.conf to apply", .required = true),
	{ "dry-run", 'n', OPT_FLAG, &options.mode.dry_run, NULL, "only say what would be written" },
	{ "force", 0, OPT_FLAG, &options.mode.force, NULL, "write what is right already, too" },
	{ "watch", 0, OPT_SECONDS, &options.watch, "SECONDS",
	  "go on, with this pause between rounds" },
	{ "running-limit", 0, OPT_FLAG, &options.mode.running_limit, NULL,
	  "send tables as the qib driver takes them" },
	IB_TARGET_OPTIONS(&options.target),
	{}
};

static const struct opt verify_opts[] = {
	IB_CONFIG_OPTION(&options.path, "the opensm.conf to compare with", .required = true),
	IB_TARGET_OPTIONS(&options.target),
	{}
};

const struct command ib_apply_command = {
	.name = "ib apply",
	.summary = "Write the settings that differ, and read them back",
	.example = "-c /etc/opensm/opensm.conf --dry-run",
	.run = run_apply,
	.opts = apply_opts,
	.uses_port = true,
};

const struct command ib_verify_command = {
	.name = "ib verify",
	.summary = "Compare every node with an opensm.conf, and write nothing",
	.example = "-c /etc/opensm/opensm.conf -C mlx5_0",
	.run = run_verify,
	.opts = verify_opts,
	.uses_port = true,
};
