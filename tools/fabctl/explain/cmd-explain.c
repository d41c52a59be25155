// SPDX-License-Identifier: GPL-2.0
/* fabctl explain: counters, metrics, completion statuses and verbs events. */

#include <limits.h>

#include "catalogue/completions.h"
#include "catalogue/metrics.h"
#include "cli/command.h"
#include "explain/explain.h"
#include "lib/complain.h"
#include "lib/file.h"
#include "lib/print.h"

#define LABEL_WIDTH	14
#define LINE_WIDTH	78
#define MAX_LOG_SIZE	(256 << 20)

static const char * const sides[] = {
	[REQUESTER] = "requester",
	[RESPONDER] = "responder",
	[EITHER] = "either",
	[SENDER] = "sender",
	[RECEIVER] = "receiver",
	[HOST] = "host",
};

static const char * const frequencies[] = {
	[NEVER] = "never",
	[RARELY] = "rarely",
	[OFTEN] = "often",
};

static bool all;
static size_t shown;

/* Prints only in text, and nothing for a @text of NULL. */
static void print_beside(const char *label, const char *text)
{
	__autofree char *head = xasprintf("  %-*s", LABEL_WIDTH, label);

	print_wrapped(head, strlen(head), LINE_WIDTH, text ?: "");
}

static void print_field(const char *key, const char *label, const char *text)
{
	print_string(key, NO_TEXT, text);
	print_beside(label, text);
}

static void open_entry(const char *name)
{
	open_object(NULL, NO_TEXT);
	print_string("name", shown++ ? "\n%s\n" : "%s\n", name);
}

static const char *shown_by(const struct counter_group *group)
{
	if (!strcmp(group->driver, PORT_DRIVER))
		return "fabctl counters, on InfiniBand and Omni-Path";
	if (group->source == SOURCE_LINK)
		return "fabctl counters, and ethtool -S";
	return group->optional ? "fabctl counters, after 'rdma statistic set' has turned it on" :
				 "fabctl counters";
}

static void print_names(const struct counter_info *info)
{
	__autofree char *names = NULL;

	open_array("names", NO_TEXT);
	for_each(entry, catalogue_names()) {
		if (entry->info != info)
			continue;
		print_string(NULL, NO_TEXT, entry->name);
		append_item(&names, ", ", "%s", entry->name);
	}
	print_close();
	if (info->older || info->also)
		print_beside("Also covers", names);
}

/*
 * In JSON each name is one object: the row of the first driver that has the name, which is
 * mlx5 if it does. The rows of the other drivers are in its array "others".
 */
static void print_counter(const char *name, const struct counter_info *info, bool is_first)
{
	const struct counter_group *group = info->group;
	__autofree char *meaning = xasprintf("%s%s", info->meaning,
					     is_vport(name) ? " " VPORT_MEANING : "");

	open_entry(name);
	print_field("meaning", info->level ? "Shows" : "Counts", meaning);
	print_field("kind", "Kind", kind_name(info->kind));
	print_field("side", "Side", sides[info->side]);
	print_field("when_healthy", "When healthy", frequencies[info->healthy]);
	print_field("cause", "Likely cause", info->cause);
	print_field("check", "Check next", info->check);
	print_field("driver", "Driver", group->driver);
	print_field("capability", "Capability", group->capability);
	print_field("shown_by", "Shown by", shown_by(group));
	print_field("inferred", "Inferred", group->inferred);
	print_names(info);
	print_bool("level", NO_TEXT, info->level);
	if (is_first)
		open_array("others", NO_TEXT);
	else
		print_close();
}

static void close_counters(void)
{
	print_close();
	print_close();
}

static void print_catalogue(void)
{
	for_each(entry, catalogue_names()) {
		size_t count = 0;

		for_each(other, catalogue_names()) {
			if (!is_first_name(other) || !is_first_name(entry) ||
			    strcmp(other->name, entry->name) != 0)
				continue;
			if (other < entry)
				break;
			print_counter(other->name, other->info, !count++);
		}
		if (count)
			close_counters();
	}
}

/* @number is NONE for an event. Returns whether there is such a @status. */
static bool print_status(const struct verbs_status *status, u64 number)
{
	__autofree char *counters = NULL;

	if (!status)
		return false;
	open_entry(status->name);
	if (number != NONE) {
		__autofree char *words = xasprintf("%llu, \"%s\"", number, status->words);

		print_uint("status", NO_TEXT, number);
		print_beside("Status", words);
	}
	for_each(entry, catalogue_names())
		if (is_first_name(entry) && strstr(entry->info->statuses ?: "", status->name))
			append_item(&counters, " ", "%s", entry->name);
	print_field("meaning", "Means", status->meaning);
	print_field("cause", "Likely cause", status->cause);
	print_field("check", "Check next", status->check);
	print_field("counters", "On mlx5, see", counters);
	print_close();
	return true;
}

static bool print_completion(u64 status)
{
	return print_status(completion_at(status), status);
}

static bool print_metric(const struct metric *metric)
{
	if (!metric)
		return false;
	open_entry(metric->name);
	print_field("meaning", "Shows", metric->help);
	print_field("node_exporter", "Equivalent", metric->like);
	print_close();
	return true;
}

/* Returns the number of drivers that have a counter of this name. */
static size_t find_counters(const char *word, bool print)
{
	__autofree char *plain = spelling_plain(word);
	const struct counter_info *found = NULL;
	size_t count = 0;

	for_each(entry, catalogue_names()) {
		const struct counter_info *info = entry->info;
		bool renamed = info->metric && strcasestr(word, METRIC_PREFIX) &&
			       !same_string(info->metric, plain);
		__autofree char *name = renamed || info == found ? NULL : spelling_in(entry, plain);

		if (name && print)
			print_counter(name, info, !count);
		found = name ? info : found;
		count += !!name;
	}
	if (count && print)
		close_counters();
	return count;
}

static bool explain_name(const char *word)
{
	return find_counters(word, true) || print_metric(metric_named(word)) ||
	       print_completion(completion_named(word)) ||
	       print_status(verbs_event_named(word), NONE);
}

static bool has_value(const char *word)
{
	return find_counters(word, false) || metric_named(word);
}

static bool is_name(const char *word)
{
	return has_value(word) || completion_named(word) != NONE || verbs_event_named(word);
}

/* Prints each status once, in the order of the log, since the first is usually the cause. */
static bool explain_log(const char *text, size_t size)
{
	u64 seen = 0;

	for (size_t start = 0, length; start < size; start += length + 1) {
		__autofree char *line = NULL;
		u64 status;

		length = strchrnul(text + start, '\n') - (text + start);
		line = xasprintf("%.*s", (int)length, text + start);
		status = completion_in(line);
		if (status != NONE && !(seen & BIT(status)) && print_completion(status))
			seen |= BIT(status);
	}
	return seen;
}

static int explain_input(void)
{
	size_t size;
	char *why;
	__autofree char *text = file_read("-", MAX_LOG_SIZE, &size, &why);

	if (!text)
		return fail_with(STATUS_USAGE, why);
	return explain_log(text, size) ? STATUS_OK :
	       fail(STATUS_USAGE, "the input reports no failed completion");
}

static void suggest(const char *word, const char *near)
{
	struct print_target before;

	if (!strchr(near, ' ')) {
		complain("'%s' is not in the catalogue; did you mean %s?", word, near);
		return;
	}
	complain("'%s' is not in the catalogue; did you mean", word);
	before = print_to((struct print_target){ stderr });
	print_wrapped("  ", 2, LINE_WIDTH, near);
	print_to(before);
}

static int unknown_word(const char *word)
{
	__autofree char *plain = spelling_plain(word);
	__autofree char *near = suggest_counters(plain);
	u64 number;

	if (parse_u64(word, 10, &number))
		complain("%s is not a work completion status; is it the vendor error?", word);
	else if (near)
		suggest(word, near);
	else if (strchr(word, ' '))
		complain("that text names no counter and no work completion status");
	else
		complain("'%s' is not in the catalogue; try 'fabctl explain --all'", word);
	return STATUS_USAGE;
}

static int explain_word(const char *word)
{
	if (!strcmp(word, "-"))
		return explain_input();
	return explain_name(word) || explain_log(word, strlen(word)) ? STATUS_OK :
								       unknown_word(word);
}

/* A number after a counter, or after an unknown word, is that word's value and not a status. */
static int explain_each(const struct args *args)
{
	int status = STATUS_OK;

	for (int i = 0; i < args->count; i++) {
		const char *word = args->operands[i], *last = i ? args->operands[i - 1] : NULL;

		if (last && spelling_is_value(word) && !spelling_is_value(last) &&
		    (has_value(last) || !is_name(last)))
			continue;
		status = explain_word(word) ?: status;
	}
	return status;
}

/* Words that are not all names may be one line that was pasted without quotes. */
static int explain_words(const struct args *args)
{
	int names = 0, values = 0;
	__autofree char *line = xstrdup("");

	for (int i = 0; i < args->count; i++) {
		if (spelling_is_value(args->operands[i]))
			values++;
		else
			names += is_name(args->operands[i]);
		append(&line, "%s%s", i ? " " : "", args->operands[i]);
	}
	if (args->count == 1 || names + values == args->count)
		return explain_each(args);
	if (explain_name(line) || explain_log(line, strlen(line)))
		return STATUS_OK;
	return values && !names ? unknown_word(line) : explain_each(args);
}

static int run_explain(const struct args *args)
{
	if (all == !!args->count)
		return fail(STATUS_USAGE, "'fabctl explain' needs either a NAME or --all");
	if (!all)
		return explain_words(args);
	print_catalogue();
	return STATUS_OK;
}

/* For shell completion, so only the names that need no quoting */
static const char *name_word(size_t index)
{
	for_each(entry, catalogue_names())
		if (!strpbrk(entry->name, " [") && !index--)
			return entry->name;
	return completion_at(index) ? completion_at(index)->name : NULL;
}

static const struct opt explain_opts[] = {
	{ "all", 0, OPT_FLAG, &all, NULL, "show the whole catalogue" },
	{}
};

const struct command explain_command = {
	.name = "explain",
	.summary = "Say what a counter or an error means, and what to check",
	.example = "out_of_buffer",
	.run = run_explain,
	.opts = explain_opts,
	.operands = "NAME|STATUS|LINE|-...",
	.max_operands = INT_MAX,
	.operand_word = name_word,
};
