// SPDX-License-Identifier: GPL-2.0
/* fabctl ib apply */

#include "cmd/commands.h"
#include "cmd/ib-rounds.h"

static struct ib_sweep_mode mode;
static double watch;

static int run_apply(const struct args *args)
{
	mode.write = !mode.dry_run;
	return ib_run_rounds(args, mode, watch);
}

static const struct opt apply_opts[] = {
	IB_CONFIG_OPTION("the opensm.conf to apply", .required = true),
	{ "dry-run", 'n', OPT_FLAG, &mode.dry_run, NULL, "only say what would be written" },
	{ "force", 0, OPT_FLAG, &mode.force, NULL, "write what is right already, too" },
	{ "watch", 0, OPT_SECONDS, &watch, "SECONDS",
	  "go on, with this pause between rounds" },
	{ "running-limit", 0, OPT_FLAG, &mode.running_limit, NULL,
	  "send tables as the qib driver takes them" },
	IB_TARGET_OPTIONS,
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
