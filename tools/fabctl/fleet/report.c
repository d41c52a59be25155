// SPDX-License-Identifier: GPL-2.0
/* Printing how hosts differ. In text, ports that have the same difference share a line. */

#include <search.h>
#include <string.h>

#include "fleet/fleet.h"
#include "lib/print.h"
#include "lib/text.h"

#define WIDTH		79
#define HANG		4
#define MAX_NAMED	3	/* hosts or ports */
#define MAX_LINES	18	/* for each group of hosts */

static int compare_values(const struct fleet_value *a, const struct fleet_value *b)
{
	if (!a || !b)
		return ORDER(!a, !b);
	return ORDER(a->is_unknown, b->is_unknown) ?: strcmp(a->text, b->text);
}

/* Deviations that differ only in their port compare equal. */
static int ignoring_port(const void *left, const void *right)
{
	const struct deviation *a = left, *b = right;

	return strcmp(a->key->attribute, b->key->attribute) ?: compare_values(a->found, b->found) ?:
	       compare_values(a->majority, b->majority);
}

/* Returns a text such as "a, b, c and 5 more". */
static char *short_list(const struct strings *names)
{
	char *text = NULL;

	if (names->count <= MAX_NAMED + 1)
		return text_list(names);
	for (size_t i = 0; i < MAX_NAMED; i++)
		append_item(&text, ", ", "%s", names->items[i]);
	text_more(&text, " ", names->count, MAX_NAMED);
	return text;
}

/* Returns the ports that have the same deviation as number @index. */
static char *ports_like(const struct deviations *all, size_t index)
{
	__autofree_items struct strings ports = {};

	for (size_t i = index; i < all->count; i++)
		if (!ignoring_port(&all->items[index], &all->items[i]))
			strings_add(&ports, all->items[i].key->port);
	return short_list(&ports);
}

static void append_value(char **text, const struct fleet_value *value)
{
	append(text, value->is_unknown ? "unknown (%s)" : "%s", value->text);
}

static void append_fact(char **text, const struct fleet_value *value)
{
	const struct fleet_key *key = value->key;

	append(text, "%s%s ", key->attribute, value->is_unknown ? "" : key->joint);
	append_value(text, value);
}

typedef char *phrase_fn(const struct fleet *fleet, const struct deviation *deviation);

static char *deviation_phrase(const struct fleet *fleet, const struct deviation *deviation)
{
	__autofree char *count = text_grouped((deviation->majority ?: deviation->found)->hosts);
	const struct fleet_value *majority = deviation->majority ?: deviation->found;
	const char *who = 2 * majority->hosts > fleet->count ? "most" : count;
	const char *have = majority->hosts <= 1 && who == count ? "host has" : "have";
	char *text = NULL;

	if (fleet_is_presence(deviation->key) && deviation->found) {
		append(&text, "present, though most hosts have no such port");
	} else if (fleet_is_presence(deviation->key)) {
		append(&text, "missing, where %s %s it", who, have);
	} else {
		append_fact(&text, deviation->found);
		append(&text, ", where %s %s %s", who, have, majority->text);
	}
	return text;
}

static char *change_phrase(const struct fleet *fleet, const struct deviation *change)
{
	char *text = NULL;

	if (fleet_is_presence(change->key))
		return xstrdup(change->found ? "is new" : "is missing");
	append_fact(&text, change->found);
	append(&text, ", was ");
	append_value(&text, change->majority);
	return text;
}

/* A word that does not fit shortens its line, so this estimate is generous. */
static size_t lines_of(const char *text)
{
	return strlen(text) <= WIDTH ? 1 : strlen(text) / (WIDTH - 4 * HANG) + 1;
}

/* Adds @deviation to the tree @seen, and returns whether it is the first of its kind. */
static bool is_first(void **seen, const struct deviation *deviation)
{
	const struct deviation **found = tsearch(deviation, seen, ignoring_port);

	if (!found)
		out_of_memory();
	return *found == deviation;
}

static void keep(void *deviation)
{
}

/* Each line starts with the @host, or is indented if that is NULL. */
static void print_lines(const struct fleet *fleet, const struct deviations *all, const char *host,
			phrase_fn *phrase)
{
	size_t left_out = 0, room = MAX_LINES;
	void *seen = NULL;

	for (size_t i = 0; i < all->count; i++) {
		__autofree char *ports = NULL, *words = NULL, *line = NULL;

		if (!is_first(&seen, &all->items[i]))
			continue;
		if (left_out) {
			left_out++;
			continue;
		}
		ports = ports_like(all, i);
		words = phrase(fleet, &all->items[i]);
		line = xasprintf("%s%s%s%s%s", host ?: "", host && *ports ? " " : "", ports,
				 host || *ports ? ": " : "", words);
		if (lines_of(line) > room) {
			left_out++;
		} else {
			print_wrapped(host ? "" : "  ", HANG, WIDTH, line);
			room -= lines_of(line);
		}
	}
	print_more("    ", left_out, 0);
	tdestroy(seen, keep);
}

static void print_reading(const char *name, const char *why_name, const struct fleet_value *value)
{
	print_string(name, NO_TEXT, value && !value->is_unknown ? value->text : NULL);
	print_string(why_name, NO_TEXT, value && value->is_unknown ? value->text : NULL);
}

static void print_key(const struct fleet_key *key)
{
	print_string("port", NO_TEXT, *key->port ? key->port : NULL);
	print_string("aspect", NO_TEXT, key->attribute);
}

static void print_group(const struct fleet *fleet, const struct fleet_group *group)
{
	const struct strings *hosts = &group->hosts;

	open_object(NULL, NO_TEXT);
	open_array("hosts", NO_TEXT);
	for_each(host, hosts)
		print_string(NULL, NO_TEXT, *host);
	print_close();
	open_array("differences", NO_TEXT);
	for_each(deviation, &group->deviations) {
		open_object(NULL, NO_TEXT);
		print_key(deviation->key);
		print_reading("value", "unknown", deviation->found);
		print_string("usual", NO_TEXT,
			     deviation->majority ? deviation->majority->text : NULL);
		print_close();
	}
	print_close();
	print_close();

	if (hosts->count > 1) {
		__autofree char *heading = short_list(hosts);

		append(&heading, ":");
		print_wrapped("", HANG, WIDTH, heading);
	}
	print_lines(fleet, &group->deviations, hosts->count > 1 ? NULL : hosts->items[0],
		    deviation_phrase);
}

static const char *why_unknown(const struct fleet_key *key)
{
	for_each(value, &key->values)
		if ((*value)->is_unknown)
			return (*value)->text;
	return NULL;
}

/* Hosts cannot be said to agree on a value that most of them could not read. */
static void print_uncompared(const struct fleet *fleet)
{
	__autofree char *text = NULL, *what = NULL, *where = NULL;
	__autofree_items struct strings attributes = {}, ports = {};

	open_array("not_compared", NO_TEXT);
	for_each(key, &fleet->keys) {
		if (!(*key)->is_mostly_unknown)
			continue;
		open_object(NULL, NO_TEXT);
		print_key(*key);
		print_string("unknown", NO_TEXT, why_unknown(*key));
		print_close();
		if (!strings_have(&attributes, (*key)->attribute))
			strings_add(&attributes, (*key)->attribute);
		if (!strings_have(&ports, (*key)->port))
			strings_add(&ports, (*key)->port);
	}
	print_close();
	what = short_list(&attributes);
	where = short_list(&ports);
	text = xasprintf("Not compared on %s, since most hosts could not read it: %s.", where,
			 what);
	print_wrapped("", HANG, WIDTH, attributes.count ? text : "");
}

static void print_bad_files(const struct fleet *fleet)
{
	open_array("unread", NO_TEXT);
	for_each(file, &fleet->bad_files) {
		open_object(NULL, NO_TEXT);
		print_string("file", NO_TEXT, file->path);
		print_string("cause", NO_TEXT, file->why);
		print_close();
		print_wrapped("", HANG, WIDTH, file->why);
	}
	print_close();
}

static void append_count(char **text, size_t count, const char *one, const char *many)
{
	__autofree char *number = text_grouped(count);

	append_item(text, "; ", "%s %s", number, count == 1 ? one : many);
}

bool fleet_print(const struct fleet *fleet)
{
	struct fleet_groups groups = fleet_outliers(fleet);
	size_t bad = fleet->bad_files.count;
	bool identical = !groups.count && !bad;
	__autofree char *summary = NULL;

	open_object(NULL, NULL);
	open_array("outliers", NO_TEXT);
	for_each(group, &groups)
		print_group(fleet, group);
	print_close();
	print_bad_files(fleet);
	print_uncompared(fleet);

	append_count(&summary, groups.agreeing, "host has no difference", "hosts agree");
	if (groups.count)
		append_count(&summary, fleet->count - groups.agreeing, "differs", "differ");
	if (bad)
		append_count(&summary, bad, "file could not be read", "files could not be read");
	print_line("%s.", summary);
	print_uint("hosts", NO_TEXT, fleet->count);
	print_uint("agreeing", NO_TEXT, groups.agreeing);
	print_bool("identical", NO_TEXT, identical);
	print_close();
	fleet_groups_free(&groups);
	return identical;
}

static const char *kind_of(const struct deviation *change)
{
	if (fleet_is_presence(change->key))
		return change->found ? "added" : "removed";
	return change->found->is_unknown || change->majority->is_unknown ? "unread" : "changed";
}

bool fleet_print_changes(const struct fleet *fleet)
{
	__autofree_items struct deviations changes = fleet_changes(fleet);
	__autofree char *heading = xasprintf("From %s to %s:", fleet->items[0].name,
					     fleet->items[1].name);

	open_object(NULL, NULL);
	print_wrapped("", HANG, WIDTH, changes.count ? heading : "");
	print_lines(fleet, &changes, NULL, change_phrase);
	open_array("changes", NO_TEXT);
	for_each(change, &changes) {
		open_object(NULL, NO_TEXT);
		print_string("change", NO_TEXT, kind_of(change));
		print_key(change->key);
		print_reading("from", "from_unknown", change->majority);
		print_reading("to", "to_unknown", change->found);
		print_close();
	}
	print_close();
	print_uncompared(fleet);
	print_bool("identical", changes.count ? NO_TEXT : "no differences\n", !changes.count);
	print_close();
	return !changes.count;
}
