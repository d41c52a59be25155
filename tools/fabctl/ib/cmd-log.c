// SPDX-License-Identifier: GPL-2.0
/* fabctl ib log */

#include "cli/command.h"
#include "ib/log.h"
#include "ib/options.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/report.h"

/* A node whose log is not empty */
struct entry {
	const struct ib_node *node;
	const struct ib_log *log;
	size_t rank;
};

struct entries {
	struct entry *items;
	size_t count;
};

static void print_age(double seconds)
{
	if (seconds < 0.001)
		print_double(NULL, "  %s us ago", seconds * 1e6, 0);
	else if (seconds < 1)
		print_double(NULL, "  %s ms ago", seconds * 1e3, 1);
	else if (seconds < 60)
		print_double(NULL, "  %s s ago", seconds, 1);
	else
		print_double(NULL, "  %s min ago", seconds / 60, 1);
}

/* The text form starts with the event's age, and omits its timestamp. */
static void print_event(const struct ib_nodes *nodes, const struct ib_log *log, size_t event)
{
	const u32 *values = log->events[event];
	bool text = !print_is_json();

	open_object(NULL, NO_TEXT);
	if (text)
		print_age(ib_event_age(log, event));
	for (const struct ib_event_field *field = log->fields; field->key; field++, values++) {
		const struct ib_node *node = field->name_key ? ib_node_at(nodes, *values) : NULL;

		if (text && field[1].key)
			print_string(NULL, field == log->fields ? ": %s" : ", %s", field->key);
		print_uint(field->key, field[1].key ? " %s" : "\n", *values);
		if (node)
			print_string(field->name_key, " \"%s\"", node->id.name);
		else if (field->name_key)
			print_null(field->name_key, NO_TEXT);
	}
	print_close();
}

static void print_events(const struct ib_nodes *nodes, const struct ib_log *log)
{
	open_array("events", NO_TEXT);
	for (size_t i = 0; i < log->event_count; i++)
		print_event(nodes, log, i);
	print_close();
	open_array("ages", NO_TEXT);
	for (size_t i = 0; i < log->event_count; i++)
		print_double(NULL, NO_TEXT, ib_event_age(log, i), 6);
	print_close();
}

static void print_far_ends(const struct ib_node *node, const struct ib_log *log)
{
	open_array("peers", NO_TEXT);
	for (size_t i = 0; i < log->congested_count; i++) {
		const struct ib_end *end = ib_end_at(node, log->congested[i]);
		struct identity far;

		if (!print_is_json())
			print_uint(NULL, "  congested: port %s", log->congested[i]);
		if (!end || !end->peer) {
			print_null(NULL, end ? " to a silent node\n" : ", which has no link\n");
			continue;
		}
		far = ib_end_identity(end->peer);
		open_object(NULL, " to ");
		survey_print_port(&far);
		print_newline();
		print_close();
	}
	print_close();
}

static void print_congested(const struct ib_node *node, const struct ib_log *log)
{
	bool shown = !node->is_switch && log->congested_count;

	open_array(node->is_switch ? "ports" : "sls", shown ? "  congested: SL" : NO_TEXT);
	for (size_t i = 0; i < log->congested_count; i++)
		print_uint(NULL, !shown ? NO_TEXT : i ? ", %s" : " %s", log->congested[i]);
	print_close();
	if (shown)
		print_newline();
	if (node->is_switch)
		print_far_ends(node, log);
}

static void print_log(const struct ib_nodes *nodes, const struct entry *entry)
{
	const struct ib_log *log = entry->log;

	open_object(NULL, NO_TEXT);
	print_string("kind", "%s ", entry->node->is_switch ? IB_SWITCH_KIND : IB_ADAPTER_KIND);
	survey_print_identity(&entry->node->id);
	print_uint("event_counter", log->counter == 1 ? ": %s event\n" : ": %s events\n",
		   log->counter);
	print_uint("timestamp", NO_TEXT, log->timestamp);
	print_congested(entry->node, log);
	print_events(nodes, log);
	print_uint("rank", "\n", entry->rank);
	print_close();
}

static int by_lid(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return ORDER((size_t)a->node, (size_t)b->node);
}

static int most_events_first(const void *left, const void *right)
{
	const struct ib_log *a = ((const struct entry *)left)->log;
	const struct ib_log *b = ((const struct entry *)right)->log;

	return ORDER(b->counter, a->counter) ?: ORDER(b->event_count, a->event_count) ?:
	       by_lid(left, right);
}

/* Text is ordered by rank. JSON stays in LID order, which programs may rely on. */
static void print_ranked(const struct ib_nodes *nodes, struct entries *entries)
{
	list_sort(entries, most_events_first);
	for (size_t i = 0; i < entries->count; i++)
		entries->items[i].rank = i + 1;
	if (print_is_json())
		list_sort(entries, by_lid);
	for_each(entry, entries)
		print_log(nodes, entry);
}

static int print_logs(const struct ib_fabric *fabric, const struct ib_log *logs)
{
	struct survey unread = ib_survey_unread(fabric);
	const struct ib_nodes *nodes = &fabric->nodes;
	bool complete = survey_complete(&unread);
	struct entries entries = {};
	size_t quiet = 0;

	for (size_t i = 0; i < nodes->count; i++) {
		if (!ib_node_is_usable(&nodes->items[i]))
			continue;
		if (logs[i].empty)
			quiet++;
		else
			list_add(&entries, &nodes->items[i], &logs[i]);
	}

	open_object(NULL, NULL);
	survey_print_origin(&unread.origin);
	open_array("logs", NO_TEXT);
	print_ranked(nodes, &entries);
	print_close();
	survey_print_passed_over(&unread);
	survey_print_failed(&unread);
	print_uint("quiet", "%s", quiet);
	print_uint("nodes", " of %s nodes have an empty log\n",
		   nodes->count - unread.passed_over.count);
	print_close();

	free(entries.items);
	survey_free(&unread);
	return complete ? STATUS_OK : STATUS_FAILED;
}

static int show_logs(struct ib_fabric *fabric)
{
	__autofree struct ib_log *logs = xcalloc(fabric->nodes.count, sizeof(*logs));
	char *why = NULL;
	int status = ib_read_logs(fabric, logs, &why) ?: print_logs(fabric, logs);

	return fail_with(status, why);
}

static int run_log(const struct args *args)
{
	return ib_with_fabric(args, show_logs);
}

static const struct opt log_opts[] = { IB_KEYS_OPTION, IB_TARGET_OPTIONS, {} };

const struct command ib_log_command = {
	.name = "ib log",
	.summary = "Show the congestion logs, which resets their counts",
	.example = "-c /etc/opensm/opensm.conf",
	.run = run_log,
	.opts = log_opts,
	.uses_port = true,
};
