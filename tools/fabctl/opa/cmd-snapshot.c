// SPDX-License-Identifier: GPL-2.0
/* fabctl opa snapshot */

#include "cli/command.h"
#include "lib/output.h"
#include "lib/print.h"
#include "opa/options.h"
#include "survey/report.h"

static const char *path;

static int save(const struct survey *survey, bool empty)
{
	int status = save_snapshot(path, "opa", survey);

	if (!status && empty && !output_is_stdout(path))
		print_line("%s", opa_empty_note);
	return status;
}

static int run_snapshot(const struct args *args)
{
	return opa_with_survey(args, true, save);
}

static const struct opt snapshot_opts[] = { SNAPSHOT_OPTION(&path), OPA_TIMEOUT_OPTION, {} };

const struct command opa_snapshot_command = {
	.name = "opa snapshot",
	.summary = "Save the congestion settings and links, for 'diff'",
	.example = "-o monday.json",
	.run = run_snapshot,
	.opts = snapshot_opts,
	.uses_port = true,
};
