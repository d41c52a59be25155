// SPDX-License-Identifier: GPL-2.0
/*
 * Printing the changes between two surveys. JSON has an object for each change of each node.
 * Text turns a node's changes of one kind into lines, and groups nodes with equal lines.
 */

#include "lib/print.h"
#include "lib/search.h"
#include "survey/report.h"

#define MAX_IDENTITIES	3	/* a larger group lists only its nodes' names */
#define NAMES_SIZE	400
#define MAX_ELEMENTS	3	/* changed elements shown of one list */
#define LINES_SIZE	((size_t)16 << 20)	/* for all lines of values; more are only counted */
#define LINE_OVERHEAD	48

static const char * const change_names[] = {
	[CHANGE_VALUE] = "changed",
	[CHANGE_ADDED] = "added",
	[CHANGE_REMOVED] = "removed",
	[CHANGE_UNREAD] = "unread",
};

struct group {
	enum change_type type;
	struct strings lines;
	size_t size;		/* of the lines of changed values, in bytes */
	size_t unshown;		/* lines that exceeded LINES_SIZE */
	u64 digest;		/* of all changes, including those that are not shown */
	struct {
		const struct identity **items;
		size_t count;
	} nodes;
};

struct report {
	char **paths;
	bool differs;
	struct {
		struct group **items;	/* in order of appearance */
		size_t count;
	} groups;
	void *tree;
	size_t size;		/* the total of the groups' sizes */

	/* The changes that are being gathered */
	struct change last;
	struct group own;
	char *list;		/* the list whose elements are changing, or NULL */
	size_t elements;
};

static void print_change(const struct change *change, void *context)
{
	const struct difference *difference = change->difference;
	struct report *report = context;

	report->differs = true;
	open_object(NULL, NULL);
	print_string("change", NULL, change_names[change->type]);
	survey_print_identity(&change->member->id);
	if (change->type == CHANGE_UNREAD) {
		print_string("file", NULL, report->paths[change->side]);
		print_string("cause", NULL, change->member->cause);
	} else {
		print_string("kind", NULL, change->kind);
	}
	if (difference) {
		print_string("field", NULL, difference->field);
		print_literal("from", NULL, difference->a);
		print_literal("to", NULL, difference->b);
	}
	print_close();
}

/* Lines of values depend on the room that was left, so they are compared by their digest. */
static int by_changes(const void *left, const void *right)
{
	const struct group *a = left, *b = right;
	int order = ORDER(a->type, b->type) ?: ORDER(a->digest, b->digest) ?:
		    ORDER(a->lines.count + a->unshown, b->lines.count + b->unshown);

	for (size_t i = 0; !order && a->type != CHANGE_VALUE && i < a->lines.count; i++)
		order = strcmp(a->lines.items[i], b->lines.items[i]);
	return order;
}

static void free_group(void *data)
{
	struct group *group = data;

	strings_free(&group->lines);
	free(group->nodes.items);
	free(group);
}

/* Takes ownership of @line. */
static void add_line(struct report *report, char *line)
{
	size_t size = strlen(line) + LINE_OVERHEAD;

	if (report->size + report->own.size + size <= LINES_SIZE) {
		report->own.size += size;
		strings_add(&report->own.lines, line);
	} else {
		report->own.unshown++;
		free(line);
	}
}

static void end_list(struct report *report)
{
	if (report->elements > MAX_ELEMENTS)
		add_line(report, xasprintf("%s settings: and %zu more of %s", report->last.kind,
					   report->elements - MAX_ELEMENTS, report->list));
	free(report->list);
	report->list = NULL;
	report->elements = 0;
}

static void end_node(struct report *report)
{
	struct group *group, *found;

	if (!report->last.member)
		return;
	end_list(report);
	group = memcpy(xcalloc(1, sizeof(*group)), &report->own, sizeof(*group));
	found = tree_add(&report->tree, group, by_changes);
	if (found == group) {
		list_add(&report->groups, group);
		report->size += group->size;
	} else {
		free_group(group);
	}
	list_add(&found->nodes, &report->last.member->id);
	report->own = (struct group){};
}

static void add_difference(struct report *report, const char *kind,
			   const struct difference *difference)
{
	char *line = xasprintf("%s settings: %s was %s, is %s", kind, difference->field,
			       difference->a, difference->b);
	const char *index = strrchr(difference->field, '[');
	char *list = NULL;

	report->own.digest = digest(report->own.digest, line, strlen(line) + 1);
	if (index && !strchr(index, '.'))
		list = xasprintf("%.*s", (int)(index - difference->field), difference->field);
	if (!same_string(list, report->list))
		end_list(report);
	free(report->list);
	report->list = list;
	if (report->elements++ < MAX_ELEMENTS)
		add_line(report, line);
	else
		free(line);
}

/* An added or removed node is reported once, with all its kinds of settings. */
static bool same_node_change(const struct change *change, const struct change *last)
{
	return last->member && change->type == last->type &&
	       !identity_order(&change->member->id, &last->member->id) &&
	       (change->type != CHANGE_VALUE || !strcmp(change->kind, last->kind));
}

static void gather_change(const struct change *change, void *context)
{
	struct report *report = context;

	report->differs = true;
	if (!same_node_change(change, &report->last))
		end_node(report);
	report->last = *change;
	report->own.type = change->type;
	if (change->difference)
		add_difference(report, change->kind, change->difference);
	else if (change->type == CHANGE_UNREAD)
		strings_addf(&report->own.lines, "in %s: %s", report->paths[change->side],
			     change->member->cause);
	else
		strings_addf(&report->own.lines, "%s settings", change->kind);
}

static void print_names(const struct group *group)
{
	__autofree char *names = NULL;
	size_t i;

	for (i = 0; i < group->nodes.count && (!i || strlen(names) < NAMES_SIZE); i++)
		append(&names, "%s\"%s\"", i ? ", " : "", group->nodes.items[i]->name);
	if (i < group->nodes.count)
		append(&names, " and %zu more, which --json lists", group->nodes.count - i);
	print_line("%s: %zu nodes: %s", change_names[group->type], group->nodes.count, names);
}

static void print_nodes(const struct group *group)
{
	if (group->nodes.count > MAX_IDENTITIES)
		print_names(group);
	for (size_t i = 0; group->nodes.count <= MAX_IDENTITIES && i < group->nodes.count; i++) {
		print_string(NULL, "%s: ", change_names[group->type]);
		survey_print_identity(group->nodes.items[i]);
		print_newline();
	}
}

/* An adapter's settings and its table often change together. */
static bool has_nodes_of(const struct group *group, const struct group *other)
{
	if (!other || other->type != group->type || other->nodes.count != group->nodes.count)
		return false;
	for (size_t i = 0; i < group->nodes.count; i++)
		if (identity_order(group->nodes.items[i], other->nodes.items[i]))
			return false;
	return true;
}

static void print_group(const struct group *group, const struct group *previous)
{
	if (!has_nodes_of(group, previous))
		print_nodes(group);
	for_each(line, &group->lines)
		print_line("  %s", *line);
	if (group->unshown)
		print_line("  %zu more line%s left out; --json lists all changes", group->unshown,
			   plural(group->unshown));
}

static void print_groups(struct report *report)
{
	const struct group *previous = NULL;

	end_node(report);
	for (enum change_type type = CHANGE_VALUE; type <= CHANGE_UNREAD; type++) {
		for_each(group, &report->groups) {
			if ((*group)->type != type)
				continue;
			print_group(*group, previous);
			previous = *group;
		}
	}
	tdestroy(report->tree, free_group);
	free(report->groups.items);
}

bool survey_print_diff(const struct survey *before, const struct survey *after, char **paths)
{
	struct link_changes links = survey_diff_links(before, after);
	struct report report = { paths, links.count };

	open_object(NULL, NULL);
	open_array("changes", NO_TEXT);
	survey_diff(before, after, print_is_json() ? print_change : gather_change, &report);
	print_groups(&report);
	print_close();
	if (before->has_links && after->has_links)
		survey_print_link_changes(&links);
	print_bool("identical", report.differs ? NO_TEXT : "no differences\n", !report.differs);
	if (before->has_links != after->has_links)
		print_line("links were not compared, since %s holds none",
			   paths[before->has_links]);
	print_close();
	free(links.items);
	return report.differs;
}
