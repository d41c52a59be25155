// SPDX-License-Identifier: GPL-2.0
/* fabctl diff: what changed between two snapshots. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/diff-hosts.h"
#include "cmd/ib-top-compare.h"
#include "lib/complain.h"
#include "lib/fold.h"
#include "survey/print-diff.h"
#include "survey/snapshot.h"

static int print_diff(char **paths, const struct snapshot *a, const struct snapshot *b)
{
	if (strcmp(a->fabric, b->fabric) != 0)
		return fail(STATUS_USAGE, "%s is of an '%s' fabric and %s of an '%s' one",
			    paths[0], a->fabric, paths[1], b->fabric);

	fold_printing();
	return survey_print_diff(&a->survey, &b->survey, paths) ? STATUS_FAILED : STATUS_OK;
}

static int run_diff(const struct args *args)
{
	struct snapshot a = {}, b = {};
	char *why = NULL;
	int status;

	if (are_hosts(args, &why))
		return diff_hosts(args);
	if (why)
		return fail_with(STATUS_USAGE, why);
	status = snapshot_read(&a, args->operands[0], &why) ?:
		 snapshot_read(&b, args->operands[1], &why) ?: print_diff(args->operands, &a, &b);
	if (same_string(a.format, IB_TOP_FORMAT)) {
		free(why);
		status = ib_top_diff(args->operands, &why);
	}
	snapshot_free(&a);
	snapshot_free(&b);
	return fail_with(status, why);
}

const struct command diff_command = {
	.name = "diff",
	.summary = "Compare two snapshots, or find the odd host of many",
	.example = "monday.json today.json",
	.run = run_diff,
	.operands = "FILE... | FOLDER",
	.min_operands = 1,
	.max_operands = INT_MAX,
};
