// SPDX-License-Identifier: GPL-2.0
/* fabctl ib restore */

#include "cli/command.h"
#include "ib/rounds.h"
#include "lib/complain.h"

static int run_restore(const struct args *args)
{
	struct snapshot snapshot;
	struct ib_expected expected = { NONE, &snapshot.survey, false, &ib_options.target };
	const char *path = args->operands[0];
	struct ib_saved saved = {};
	char *why = NULL;
	int status;

	ib_options.mode.write = !ib_options.mode.dry_run;
	ib_options.mode.saved = &saved;
	status = ib_snapshot_read(&snapshot, path, &why) ?:
		 ib_saved_take(&saved, &snapshot.survey, path, &why) ?:
		 ib_run_rounds(args, &expected, 0);
	ib_saved_free(&saved);
	snapshot_free(&snapshot);
	return fail_with(status, why);
}

static const struct opt restore_opts[] = {
	IB_WRITE_OPTIONS, IB_ONLY_OPTION, IB_KEYS_OPTION, IB_TARGET_OPTIONS, {}
};

const struct command ib_restore_command = {
	.name = "ib restore",
	.summary = "Put a snapshot's settings back, and read them back",
	.example = "monday.json --dry-run",
	.run = run_restore,
	.opts = restore_opts,
	.uses_port = true,
	.operands = "SNAPSHOT",
	.min_operands = 1,
	.max_operands = 1,
};
