// SPDX-License-Identifier: GPL-2.0
/* Printing a survey as text or JSON. Text shortens the long lists. */

#include "lib/print.h"
#include "survey/diff.h"
#include "survey/report.h"

/* Text limits: nodes of a majority group, differences of an outlier, and links per change */
#define MAX_NAMED	4
#define MAX_DIFFERENCES	8
#define MAX_LINKS	10

void survey_print_origin(const struct port_id *origin)
{
	open_object("local_port", "local port: ");
	print_string("ca", "%s", origin->ca);
	print_uint("port", " port %s", origin->number);
	print_hex("guid", " (%s)\n", origin->guid, 16);
	print_close();
}

void survey_print_identity(const struct identity *id)
{
	bool on_fabric = id->guid || id->lid;

	print_string("name", "\"%s\"", id->name);
	print_hex("guid", on_fabric ? " (%s" : NO_TEXT, id->guid, 16);
	print_uint("port", id->port ? " port %s" : NO_TEXT, id->port);
	print_uint("lid", on_fabric ? ", lid %s)" : NO_TEXT, id->lid);
}

void survey_print_port(const struct identity *id)
{
	print_string("name", "\"%s\"", id->name);
	print_hex("guid", NO_TEXT, id->guid, 16);
	print_uint("port", " port %s", id->port);
	print_uint("lid", NO_TEXT, id->lid);
}

void survey_print_link(const struct identity *near, const struct identity *far, const char *joint)
{
	survey_print_port(near);
	if (!far) {
		print_null("peer", " to a silent node");
		return;
	}
	open_object("peer", joint);
	survey_print_port(far);
	print_close();
}

void survey_print_members(const char *key, const char *lead, const struct survey_members *members,
			  size_t limit)
{
	open_array(key, NO_TEXT);
	for (size_t i = 0; i < members->count && print_shows(i, limit); i++) {
		const struct survey_member *member = &members->items[i];

		open_object(NULL, lead);
		survey_print_identity(&member->id);
		if (member->cause)
			print_string("cause", ": %s", member->cause);
		print_newline();
		print_close();
	}
	print_more("  ", members->count, limit);
	print_close();
}

static void print_link_change(const struct link_change *change, const char *name)
{
	const struct survey_link *link = change->type == LINK_LOST ? change->before : change->after;
	bool both = change->type != LINK_LOST && change->type != LINK_ADDED;

	open_object(NULL, NO_TEXT);
	print_string("change", "%s link: ", name);
	survey_print_link(&link->ends[0], &link->ends[1], " to ");
	print_string("from", both ? ": was %s" : NO_TEXT,
		     change->type == LINK_ADDED ? NULL : change->before->rate);
	print_string("to", both ? ", is %s" : NO_TEXT,
		     change->type == LINK_LOST ? NULL : link->rate);
	print_newline();
	print_close();
}

void survey_print_link_changes(const struct link_changes *changes)
{
	static const char * const names[] = {
		[LINK_LOST] = "lost", [LINK_SLOWER] = "slower", [LINK_FASTER] = "faster",
		[LINK_ADDED] = "added",
	};

	open_array("links", NO_TEXT);
	for (enum link_change_type type = 0; type < LINK_CHANGE_TYPES; type++) {
		size_t count = 0;

		for_each(change, changes)
			if (change->type == type && print_shows(count++, MAX_LINKS))
				print_link_change(change, names[type]);
		print_more("  ", count, MAX_LINKS);
	}
	print_close();
}

static void print_difference(const struct difference *difference, void *context)
{
	size_t *count = context;

	if (++*count <= MAX_DIFFERENCES)
		print_line("  differs in %s: %s, where most have %s", difference->field,
			   difference->b, difference->a);
}

static void print_differences(const struct survey_group *group)
{
	size_t count = 0;

	survey_compare_values(&group->majority->settings, &group->settings, print_difference,
			      &count);
	if (count > MAX_DIFFERENCES)
		print_line("  and in %zu more", count - MAX_DIFFERENCES);
}

static void print_group(const struct survey_group *group)
{
	size_t count = group->members.count;

	open_object(NULL, NO_TEXT);
	print_bool("outlier", group->majority ? "outlier: " : NO_TEXT, group->majority);
	print_string("kind", "%s settings", group->kind);
	print_uint("count", count == 1 ? " of %s node\n" : " of %s nodes\n", count);
	survey_print_members("nodes", "  ", &group->members,
			     group->majority ? count : MAX_NAMED);
	if (group->majority && !print_is_json())
		print_differences(group);
	print_value("settings", NULL, &group->settings);
	print_newline();
	print_close();
}

void survey_print_failed(const struct survey *survey)
{
	survey_print_members("failed", "failed: ", &survey->failed, survey->failed.count);
}

void survey_complain_of_failed(const struct survey *survey)
{
	struct print_target old = print_to((struct print_target){ stderr });

	survey_print_failed(survey);
	print_to(old);
}

void survey_print_passed_over(const struct survey *survey)
{
	survey_print_members("passed_over", "passed over: ", &survey->passed_over, MAX_NAMED);
}

void survey_print(const struct survey *survey)
{
	survey_print_origin(&survey->origin);
	print_bool("complete", NO_TEXT, survey_complete(survey));
	open_array("groups", NO_TEXT);
	for (size_t i = 0; i < survey->count; i++)
		print_group(survey->groups[i]);
	print_close();
	survey_print_passed_over(survey);
	survey_print_failed(survey);
}
