// SPDX-License-Identifier: GPL-2.0
/* fabctl diff: what changed between two snapshots. A new name or LID is no change. */

#include <string.h>

#include "cmd/commands.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/compare.h"
#include "survey/snapshot.h"

/* The entries of one snapshot that are still to be compared */
struct side {
	const char *path;
	const struct snapshot_entry *next, *end;
	const struct snapshot_entry *unread;	/* the last such that went by */
	bool told;				/* of that */
};

struct diff {
	struct side a, b;
	const struct snapshot_entry *entry;
	size_t changes;
};

static void open_change(struct diff *diff, const char *change, const struct snapshot_entry *entry)
{
	diff->changes++;
	open_object(NULL, NO_TEXT);
	print_string("change", "%s: ", change);
	survey_print_node(&entry->node);
	if (entry->group) {
		print_string("kind", ": %s settings", entry->group->kind);
	}
}

static void close_change(void)
{
	print_newline();
	print_close();
}

static void report_field(const char *field, const char *from, const char *to, void *context)
{
	struct diff *diff = context;

	open_change(diff, "changed", diff->entry);
	print_string("field", ": %s", field);
	print_literal("from", " was %s", from);
	print_literal("to", ", is %s", to);
	close_change();
}

static bool unread_in(const struct side *side, const struct identity *node)
{
	return side->unread && side->unread->node.guid == node->guid &&
	       side->unread->node.port == node->port;
}

static void tell_unread(struct diff *diff, struct side *side)
{
	side->told = true;
	open_change(diff, "unread", side->unread);
	print_string("file", " in %s", side->path);
	print_string("cause", ": %s", side->unread->cause);
	close_change();
}

/*
 * Take an entry that the @other side has no settings for. A node that was passed
 * over matters only if there are settings that it cannot be compared with.
 */
static void take_alone(struct diff *diff, struct side *side, struct side *other, const char *change)
{
	const struct snapshot_entry *entry = side->next++;

	if (!entry->group) {
		side->unread = entry;
		side->told = false;
		if (!entry->passed_over)
			tell_unread(diff, side);
	} else if (!unread_in(other, &entry->node)) {
		open_change(diff, change, entry);
		close_change();
	} else if (!other->told) {
		tell_unread(diff, other);
	}
}

static void take_next(struct diff *diff)
{
	struct side *a = &diff->a, *b = &diff->b;
	int order = a->next == a->end ? 1 :
		    b->next == b->end ? -1 : snapshot_order(a->next, b->next);

	if (order > 0) {
		take_alone(diff, b, a, "added");
	} else if (order < 0 || !a->next->group) {
		take_alone(diff, a, b, "removed");
	} else {
		diff->entry = b->next;
		compare_json(a->next++->group->settings, b->next++->group->settings, report_field,
			     diff);
	}
}

static struct side side_of(const char *path, const struct snapshot *snapshot)
{
	return (struct side){ path, snapshot->entries, snapshot->entries + snapshot->count };
}

static int print_diff(char **paths, const struct snapshot *a, const struct snapshot *b)
{
	struct diff diff = { side_of(paths[0], a), side_of(paths[1], b) };

	if (strcmp(a->fabric, b->fabric) != 0)
		return fail(STATUS_USAGE, "%s is of an '%s' fabric and %s of an '%s' one",
			    paths[0], a->fabric, paths[1], b->fabric);

	open_object(NULL, NULL);
	open_array("changes", NO_TEXT);
	while (diff.a.next != diff.a.end || diff.b.next != diff.b.end)
		take_next(&diff);
	print_close();
	print_bool("identical", diff.changes ? NO_TEXT : "no differences\n", !diff.changes);
	print_close();
	return diff.changes ? STATUS_FAILED : STATUS_OK;
}

static int run_diff(const struct args *args)
{
	struct snapshot a = {}, b = {};
	int status;

	status = snapshot_read(&a, args->operands[0]) ?: snapshot_read(&b, args->operands[1]) ?:
		 print_diff(args->operands, &a, &b);
	snapshot_free(&a);
	snapshot_free(&b);
	return status;
}

const struct command diff_command = {
	.name = "diff",
	.summary = "Compare two snapshots",
	.example = "monday.json today.json",
	.run = run_diff,
	.operands = "A B",
	.min_operands = 2,
	.max_operands = 2,
};
