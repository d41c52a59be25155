// SPDX-License-Identifier: GPL-2.0
/* fabctl diff: what changed between two snapshots. */

#include <limits.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/diff-hosts.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/diff.h"
#include "survey/print.h"
#include "survey/snapshot.h"

static const char * const change_names[] = {
	[CHANGE_VALUE] = "changed",
	[CHANGE_ADDED] = "added",
	[CHANGE_REMOVED] = "removed",
	[CHANGE_UNREAD] = "unread",
};

struct report {
	char **paths;
	bool differs;
};

static void print_change(const struct change *change, void *context)
{
	const struct difference *difference = change->difference;
	struct report *report = context;

	report->differs = true;
	open_object(NULL, NO_TEXT);
	print_string("change", "%s: ", change_names[change->type]);
	identity_print(&change->member->id);
	if (change->type == CHANGE_UNREAD) {
		print_string("file", " in %s", report->paths[change->side]);
		print_string("cause", ": %s", change->member->cause);
	} else {
		print_string("kind", ": %s settings", change->kind);
	}
	if (difference) {
		print_string("field", ": %s", difference->field);
		print_literal("from", " was %s", difference->a);
		print_literal("to", ", is %s", difference->b);
	}
	print_newline();
	print_close();
}

static int print_diff(char **paths, const struct snapshot *a, const struct snapshot *b)
{
	struct report report = { paths };

	if (strcmp(a->fabric, b->fabric) != 0)
		return fail(STATUS_USAGE, "%s is of an '%s' fabric and %s of an '%s' one",
			    paths[0], a->fabric, paths[1], b->fabric);

	open_object(NULL, NULL);
	open_array("changes", NO_TEXT);
	survey_diff(&a->survey, &b->survey, print_change, &report);
	print_close();
	print_bool("identical", report.differs ? NO_TEXT : "no differences\n", !report.differs);
	print_close();
	return report.differs ? STATUS_FAILED : STATUS_OK;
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
