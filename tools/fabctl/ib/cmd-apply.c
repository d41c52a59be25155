// SPDX-License-Identifier: GPL-2.0
/* fabctl ib apply */

#include "cli/command.h"
#include "ib/rounds.h"

static double watch;

static int run_apply(const struct args *args)
{
	ib_options.mode.write = !ib_options.mode.dry_run;
	return ib_run_rounds(args, NULL, watch);
}

static const struct opt apply_opts[] = {
	IB_CONFIG_OPTION("the opensm.conf to apply", .required = true),
	IB_ONLY_OPTION,
	IB_WRITE_OPTIONS,
	{ "force", 0, OPT_FLAG, &ib_options.mode.force, NULL,
	  "write what is right already, too" },
	{ "watch", 0, OPT_SECONDS, &watch, "SECONDS",
	  "go on, with this pause between rounds" },
	IB_TARGET_OPTIONS,
	{}
};

const struct command ib_apply_command = {
	.name = "ib apply",
	.summary = "Write the settings that differ, and read them back",
	.example = "-c /etc/opensm/opensm.conf --dry-run",
	.run = run_apply,
	.opts = apply_opts,
	.overridable = { "config" },
	.uses_port = true,
};
