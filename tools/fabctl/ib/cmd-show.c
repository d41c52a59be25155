// SPDX-License-Identifier: GPL-2.0
/* fabctl ib show */

#include <string.h>
#include <sys/param.h>

#include "cli/command.h"
#include "ib/options.h"
#include "ib/report.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/report.h"

/* The state of a node that has the commonest settings of a kind */
struct commonest {
	const char *kind;
	const struct ib_state *state;	/* or NULL */
	size_t others;
};

static bool as_conf;

static int print_survey(const struct survey *survey, const struct ib_sweep *sweep)
{
	open_object(NULL, NULL);
	survey_print(survey);
	print_close();
	return survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

static struct commonest find_commonest(const struct survey *survey, const struct ib_sweep *sweep,
				       const char *kind)
{
	const struct ib_nodes *nodes = &sweep->fabric->nodes;
	struct commonest commonest = { kind };
	const struct survey_group *group = survey_majority(survey, kind, &commonest.others);

	for (size_t i = 0; group && i < nodes->count; i++)
		if (ib_node_is_open(&nodes->items[i]) &&
		    !identity_order(&nodes->items[i].id, &group->members.items->id))
			commonest.state = &sweep->agents[i].found;
	return commonest;
}

static void print_commonest(const struct commonest *commonest)
{
	const char *have = commonest->others == 1 ? " has" : "s have";

	if (commonest->others) {
		print_line("# These are the commonest %s settings; %zu node%s other ones.",
			   commonest->kind, commonest->others, have);
		complain("warning: %zu node%s other %s settings, which this does not restore",
			 commonest->others, have, commonest->kind);
	}
	if (!strcmp(commonest->kind, IB_TABLE_KIND))
		opensm_print_table(commonest->state);
	else if (commonest->state)
		opensm_print_setting(commonest->state->setting,
				     !strcmp(commonest->kind, IB_SWITCH_KIND));
}

/* Without a table, such a file would wipe the tables. */
static int check_restorable(const struct ib_state *table, bool lacks_switches)
{
	if (!table || lacks_switches)
		return fail(STATUS_FAILED, "no %s was read, so no file could restore the fabric",
			    table ? "switch" : "adapter");
	if (table->limit >= MIN(ib_entries(table), OPENSM_MAX_ENTRIES))
		return fail(STATUS_FAILED,
			    "the commonest table has %u entries, of which a file could restore only %zu",
			    table->limit + 1, MIN(ib_entries(table), OPENSM_MAX_ENTRIES));
	return STATUS_OK;
}

static int print_conf(const struct survey *survey, const struct ib_sweep *sweep)
{
	struct commonest switches = find_commonest(survey, sweep, IB_SWITCH_KIND);
	struct commonest adapters = find_commonest(survey, sweep, IB_ADAPTER_KIND);
	struct commonest tables = find_commonest(survey, sweep, IB_TABLE_KIND);

	survey_complain_of_failed(survey);
	if (check_restorable(tables.state, !switches.state && !survey_complete(survey)))
		return STATUS_FAILED;

	print_line("# Read through %s port %d (0x%016llx). Add any guid and keys.",
		   survey->origin.ca, survey->origin.number, survey->origin.guid);
	print_line("congestion_control TRUE");
	print_commonest(&switches);
	print_commonest(&adapters);
	print_commonest(&tables);
	if (survey_complete(survey))
		return STATUS_OK;
	print_line("# Some nodes could not be read.");
	return STATUS_FAILED;
}

static int show(struct ib_fabric *fabric)
{
	return ib_with_survey(fabric, as_conf ? print_conf : print_survey);
}

static int run_show(const struct args *args)
{
	if (as_conf && args->json)
		return fail(STATUS_USAGE, "choose --conf or --json");
	ib_options.as_is = as_conf;
	return ib_with_fabric(args, show);
}

static const struct opt show_opts[] = {
	{ "conf", 0, OPT_FLAG, &as_conf, NULL, "print the commonest as opensm.conf lines" },
	IB_KEYS_OPTION,
	IB_TARGET_OPTIONS,
	{}
};

const struct command ib_show_command = {
	.name = "ib show",
	.summary = "Show the congestion control settings, outliers first",
	.example = "--conf >before.conf",
	.run = run_show,
	.opts = show_opts,
	.uses_port = true,
};
