// SPDX-License-Identifier: GPL-2.0
/* fabctl ib log */

#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/ib.h"
#include "ib/log.h"
#include "ib/settings.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/print.h"

static void print_event(const struct ib_nodes *nodes, const struct ib_event_field *field,
			const u32 *values)
{
	open_row(NULL);
	for (; field->key; field++, values++) {
		const struct ib_node *node = field->name_key ? ib_node_at(nodes, *values) : NULL;

		print_uint(field->key, NULL, *values);
		if (node)
			print_string(field->name_key, " \"%s\"", node->id.name);
		else if (field->name_key)
			print_null(field->name_key, NO_TEXT);
	}
	print_close();
}

static void print_log(const struct ib_nodes *nodes, const struct ib_node *node,
		      const struct ib_log *log)
{
	open_object(NULL, NO_TEXT);
	print_string("kind", "%s ", node->is_switch ? IB_SWITCH_KIND : IB_ADAPTER_KIND);
	identity_print(&node->id);
	print_newline();
	print_uint("event_counter", NULL, log->counter);
	print_uint("timestamp", NULL, log->timestamp);
	open_list(node->is_switch ? "ports" : "sls");
	for (size_t i = 0; i < log->congested_count; i++)
		print_uint(NULL, NULL, log->congested[i]);
	print_close();
	open_array("events", NULL);
	for (size_t i = 0; i < log->event_count; i++)
		print_event(nodes, log->fields, log->events[i]);
	print_close();
	print_newline();
	print_close();
}

static int print_logs(const struct ib_fabric *fabric, const struct ib_log *logs)
{
	struct survey unread = ib_survey_unread(fabric);
	const struct ib_nodes *nodes = &fabric->nodes;
	bool complete = survey_complete(&unread);
	size_t quiet = 0;

	open_object(NULL, NULL);
	survey_print_origin(&unread.origin);
	open_array("logs", NO_TEXT);
	for (size_t i = 0; i < nodes->count; i++) {
		if (!ib_node_is_open(&nodes->items[i]))
			continue;
		if (logs[i].empty)
			quiet++;
		else
			print_log(nodes, &nodes->items[i], &logs[i]);
	}
	print_close();
	survey_print_passed_over(&unread);
	survey_print_failed(&unread);
	print_uint("quiet", "%s", quiet);
	print_uint("nodes", " of %s nodes have an empty log\n",
		   nodes->count - unread.passed_over.count);
	print_close();

	survey_free(&unread);
	return complete ? STATUS_OK : STATUS_FAILED;
}

static int show_logs(struct ib_fabric *fabric)
{
	struct ib_log *logs = xcalloc(fabric->nodes.count, sizeof(*logs));
	char *why = NULL;
	int status = ib_read_logs(fabric, logs, &why) ?: print_logs(fabric, logs);

	free(logs);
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
