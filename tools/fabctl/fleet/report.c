// SPDX-License-Identifier: GPL-2.0
/* How hosts differ, as text and as JSON. In text, ports that differ alike share a line. */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "fleet/outliers.h"
#include "fleet/report.h"
#include "lib/print.h"
#include "lib/text.h"

#define WIDTH		79
#define HANG		4
#define MAX_NAMED	3	/* hosts, or ports */
#define MAX_LINES	18	/* for the hosts that differ alike */

static bool is_presence(const struct deviation *deviation)
{
	return deviation->topic->presence == deviation->topic;
}

static int variant_order(const struct variant *a, const struct variant *b)
{
	if (!a || !b)
		return ORDER(!a, !b);
	return ORDER(a->is_unknown, b->is_unknown) ?: strcmp(a->value, b->value);
}

/* Those that differ only in their port are equal. */
static int by_likeness(const void *left, const void *right)
{
	const struct deviation *a = left, *b = right;

	return strcmp(a->topic->aspect, b->topic->aspect) ?: variant_order(a->found, b->found) ?:
	       variant_order(a->usual, b->usual);
}

/* "a, b, c and 5 more" */
static char *some_of(const struct strings *names)
{
	char *text = NULL;

	if (names->count <= MAX_NAMED + 1)
		return text_list(names);
	for (size_t i = 0; i < MAX_NAMED; i++)
		append(&text, "%s%s", i ? ", " : "", names->items[i]);
	text_more(&text, " ", names->count, MAX_NAMED);
	return text;
}

/* Those of the deviations like that one */
static char *ports_like(const struct deviations *all, size_t index)
{
	struct strings ports = {};
	char *text;

	for (size_t i = index; i < all->count; i++)
		if (!by_likeness(&all->items[index], &all->items[i]))
			strings_add(&ports, all->items[i].topic->port);
	text = some_of(&ports);
	free(ports.items);
	return text;
}

static void append_value(char **text, const struct variant *variant)
{
	append(text, variant->is_unknown ? "unknown (%s)" : "%s", variant->value);
}

static void append_fact(char **text, const struct variant *variant)
{
	const struct topic *topic = variant->topic;

	append(text, "%s%s ", topic->aspect, variant->is_unknown ? "" : topic->joint);
	append_value(text, variant);
}

typedef char *phrase_fn(const struct fleet *fleet, const struct deviation *deviation);

static char *deviation_phrase(const struct fleet *fleet, const struct deviation *deviation)
{
	const struct variant *usual = deviation->usual ?: deviation->found;
	char *text = NULL, *count = text_grouped(usual->hosts);
	const char *who = 2 * usual->hosts > fleet->count ? "most" : count;
	const char *have = usual->hosts > 1 ? "have" : who == count ? "host has" : "have";

	if (is_presence(deviation) && deviation->found) {
		append(&text, "there, though most hosts have no such port");
	} else if (is_presence(deviation)) {
		append(&text, "missing, where %s %s it", who, have);
	} else {
		append_fact(&text, deviation->found);
		append(&text, ", where %s %s %s", who, have, usual->value);
	}
	free(count);
	return text;
}

static char *change_phrase(const struct fleet *fleet, const struct deviation *change)
{
	char *text = NULL;

	if (is_presence(change))
		return xstrdup(change->found ? "is new" : "is missing");
	append_fact(&text, change->found);
	append(&text, ", was ");
	append_value(&text, change->usual);
	return text;
}

/* A word that does not fit leaves its line shorter, so this counts generously. */
static size_t lines_of(const char *text)
{
	return strlen(text) <= WIDTH ? 1 : strlen(text) / (WIDTH - 4 * HANG) + 1;
}

/* Returns whether the tree of those @seen had none like it. */
static bool is_first_of_its_like(void **seen, const struct deviation *deviation)
{
	const struct deviation **found = tsearch(deviation, seen, by_likeness);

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
		char *ports, *words, *line;

		if (!is_first_of_its_like(&seen, &all->items[i]))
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
		free(line);
		free(words);
		free(ports);
	}
	print_more("    ", left_out, 0);
	tdestroy(seen, keep);
}

static void print_variant(const char *key, const char *why_key, const struct variant *variant)
{
	print_string(key, NO_TEXT, variant && !variant->is_unknown ? variant->value : NULL);
	print_string(why_key, NO_TEXT, variant && variant->is_unknown ? variant->value : NULL);
}

static void print_topic(const struct topic *topic)
{
	print_string("port", NO_TEXT, *topic->port ? topic->port : NULL);
	print_string("aspect", NO_TEXT, topic->aspect);
}

static void print_cohort(const struct fleet *fleet, const struct cohort *cohort)
{
	struct strings names = {};

	open_object(NULL, NO_TEXT);
	open_array("hosts", NO_TEXT);
	for_each(host, &cohort->hosts) {
		strings_add(&names, (*host)->name);
		print_string(NULL, NO_TEXT, (*host)->name);
	}
	print_close();
	open_array("differences", NO_TEXT);
	for_each(deviation, &cohort->deviations) {
		open_object(NULL, NO_TEXT);
		print_topic(deviation->topic);
		print_variant("value", "unknown", deviation->found);
		print_string("usual", NO_TEXT, deviation->usual ? deviation->usual->value : NULL);
		print_close();
	}
	print_close();
	print_close();

	if (names.count > 1) {
		char *heading = some_of(&names);

		append(&heading, ":");
		print_wrapped("", HANG, WIDTH, heading);
		free(heading);
	}
	print_lines(fleet, &cohort->deviations,
		    names.count > 1 ? NULL : cohort->hosts.items[0]->name, deviation_phrase);
	free(names.items);
}

static const char *why_unknown(const struct topic *topic)
{
	for_each(variant, &topic->variants)
		if ((*variant)->is_unknown)
			return (*variant)->value;
	return NULL;
}

/* Hosts do not agree on what they could not read. */
static void print_uncompared(const struct fleet *fleet)
{
	struct strings aspects = {}, ports = {};
	char *text, *what, *where;

	open_array("not_compared", NO_TEXT);
	for_each(topic, &fleet->topics) {
		if (!(*topic)->is_obscure)
			continue;
		open_object(NULL, NO_TEXT);
		print_topic(*topic);
		print_string("unknown", NO_TEXT, why_unknown(*topic));
		print_close();
		if (!strings_have(&aspects, (*topic)->aspect))
			strings_add(&aspects, (*topic)->aspect);
		if (!strings_have(&ports, (*topic)->port))
			strings_add(&ports, (*topic)->port);
	}
	print_close();
	what = some_of(&aspects);
	where = some_of(&ports);
	text = xasprintf("Not compared on %s, since most hosts could not read it: %s.", where,
			 what);
	print_wrapped("", HANG, WIDTH, aspects.count ? text : "");
	free(aspects.items);
	free(ports.items);
	free(where);
	free(what);
	free(text);
}

static void print_bad_files(const struct bad_files *bad)
{
	open_array("unread", NO_TEXT);
	for_each(file, bad) {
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
	char *number = text_grouped(count);

	append(text, "%s%s %s", *text ? "; " : "", number, count == 1 ? one : many);
	free(number);
}

bool fleet_print(const struct fleet *fleet, const struct bad_files *bad)
{
	struct cohorts cohorts = fleet_outliers(fleet);
	bool alike = !cohorts.count && !bad->count;
	char *summary = NULL;

	open_object(NULL, NULL);
	open_array("outliers", NO_TEXT);
	for_each(cohort, &cohorts)
		print_cohort(fleet, cohort);
	print_close();
	print_bad_files(bad);
	print_uncompared(fleet);

	append_count(&summary, cohorts.agreeing, "host has no difference", "hosts agree");
	if (cohorts.count)
		append_count(&summary, fleet->count - cohorts.agreeing, "differs", "differ");
	if (bad->count)
		append_count(&summary, bad->count, "file could not be read",
			     "files could not be read");
	print_line("%s.", summary);
	print_uint("hosts", NO_TEXT, fleet->count);
	print_uint("agreeing", NO_TEXT, cohorts.agreeing);
	print_bool("identical", NO_TEXT, alike);
	print_close();
	free(summary);
	cohorts_free(&cohorts);
	return alike;
}

static const char *kind_of(const struct deviation *change)
{
	if (is_presence(change))
		return change->found ? "added" : "removed";
	return change->found->is_unknown || change->usual->is_unknown ? "unread" : "changed";
}

bool changes_print(const struct fleet *fleet)
{
	struct deviations changes = fleet_changes(fleet);
	char *heading = xasprintf("From %s to %s:", fleet->items[0].name, fleet->items[1].name);

	open_object(NULL, NULL);
	print_wrapped("", HANG, WIDTH, changes.count ? heading : "");
	print_lines(fleet, &changes, NULL, change_phrase);
	open_array("changes", NO_TEXT);
	for_each(change, &changes) {
		open_object(NULL, NO_TEXT);
		print_string("change", NO_TEXT, kind_of(change));
		print_topic(change->topic);
		print_variant("from", "from_unknown", change->usual);
		print_variant("to", "to_unknown", change->found);
		print_close();
	}
	print_close();
	print_uncompared(fleet);
	print_bool("identical", changes.count ? NO_TEXT : "no differences\n", !changes.count);
	print_close();
	free(changes.items);
	free(heading);
	return !changes.count;
}
