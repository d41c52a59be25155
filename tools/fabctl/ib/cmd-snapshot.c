// SPDX-License-Identifier: GPL-2.0
/* fabctl ib snapshot */

#include "cli/command.h"
#include "ib/options.h"
#include "survey/report.h"

static const char *path;

static int save(const struct survey *survey, const struct ib_sweep *sweep)
{
	return save_snapshot(path, "ib", survey);
}

static int snapshot(struct ib_fabric *fabric)
{
	return ib_with_survey(fabric, save);
}

static int run_snapshot(const struct args *args)
{
	return ib_with_fabric(args, snapshot);
}

static const struct opt snapshot_opts[] = {
	SNAPSHOT_OPTION(&path), IB_KEYS_OPTION, IB_TARGET_OPTIONS, {}
};

const struct command ib_snapshot_command = {
	.name = "ib snapshot",
	.summary = "Save the settings and links, for 'diff' and 'ib restore'",
	.example = "-o monday.json",
	.run = run_snapshot,
	.opts = snapshot_opts,
	.uses_port = true,
};
