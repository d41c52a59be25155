// SPDX-License-Identifier: GPL-2.0
/* Printing the fabric's settings as the opensm.conf lines that restore them. */

#include <sys/param.h>

#include "ib/opensm/conf.h"
#include "ib/report.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/report.h"

/* The state of a node that has the most common settings of one kind */
struct majority {
	const char *kind;
	const struct ib_state *state;	/* or NULL */
	size_t others;
};

static void print_and_free(const char *format, struct value value)
{
	print_value(NULL, format, &value);
	value_free(&value);
}

static bool sl_is_unused(const u8 *setting, unsigned int sl)
{
	for (const struct ib_cc_field *field = ib_fields; field->name; field++)
		if (field->part == IB_PER_SL &&
		    !ib_field_is_zero((struct ib_field_ref){ field, sl }, setting))
			return false;
	return true;
}

/* The control map must select every field, or a zero would not overwrite a later value. */
void opensm_print_setting(const u8 *found, bool is_switch)
{
	struct ib_field_ref ref = {};
	u8 setting[IB_SETTING_SIZE];

	memcpy(setting, found, sizeof(setting));
	while (ib_field_next(&ref, is_switch)) {
		const struct ib_cc_field *field = ref.field;

		if (field->selector == IB_NEVER)
			ib_field_set(ref, setting, field->max);
		else if (field->form == IB_HEX)
			ib_field_set(ref, setting, ib_field_get(ref, setting) & field->max);
		if (field->part == IB_PER_SL && sl_is_unused(setting, ref.sl))
			continue;
		print_string(NULL, "%s", ib_option_prefix(field));
		print_string(NULL, "%s ", field->name);
		if (field->part == IB_PER_SL)
			print_uint(NULL, "%s ", ref.sl);
		print_and_free("%s\n", ib_field_value(ref, setting));
	}
}

static void print_table(const struct ib_state *found)
{
	for (size_t i = 0; i < ib_entries(found); i++)
		print_and_free(i ? ",%s" : "cc_cct %s", ib_delay_value(found->table[i]));
	print_newline();
}

static struct majority find_majority(const struct survey *survey, const struct ib_sweep *sweep,
				     const char *kind)
{
	const struct ib_nodes *nodes = &sweep->fabric->nodes;
	struct majority majority = { kind };
	const struct survey_group *group = NULL;

	for (size_t i = 0; i < survey->count; i++) {
		if (strcmp(survey->groups[i]->kind, kind) != 0)
			continue;
		if (survey->groups[i]->majority)
			majority.others += survey->groups[i]->members.count;
		else
			group = survey->groups[i];
	}
	for (size_t i = 0; group && i < nodes->count; i++)
		if (ib_node_is_usable(&nodes->items[i]) &&
		    !identity_order(&nodes->items[i].id, &group->members.items->id))
			majority.state = &sweep->agents[i].found;
	return majority;
}

static void print_majority(const struct majority *majority)
{
	const char *have = majority->others == 1 ? " has" : "s have";

	if (majority->others) {
		print_line("# These are the most common %s settings; %zu node%s other ones.",
			   majority->kind, majority->others, have);
		complain("warning: %zu node%s other %s settings, which this does not restore",
			 majority->others, have, majority->kind);
	}
	if (!strcmp(majority->kind, IB_TABLE_KIND))
		print_table(majority->state);
	else if (majority->state)
		opensm_print_setting(majority->state->setting,
				     !strcmp(majority->kind, IB_SWITCH_KIND));
}

/* A file without a table would wipe every adapter's table. */
static int check_restorable(const struct ib_state *table, bool lacks_switches)
{
	if (!table || lacks_switches)
		return fail(STATUS_FAILED, "no %s was read, so no file could restore the fabric",
			    table ? "switch" : "adapter");
	if (table->limit >= MIN(ib_entries(table), OPENSM_MAX_ENTRIES))
		return fail(STATUS_FAILED,
			    "the most common table has %u entries, of which a file could restore only %zu",
			    table->limit + 1, MIN(ib_entries(table), OPENSM_MAX_ENTRIES));
	return STATUS_OK;
}

int ib_report_conf(const struct survey *survey, const struct ib_sweep *sweep)
{
	struct majority switches = find_majority(survey, sweep, IB_SWITCH_KIND);
	struct majority adapters = find_majority(survey, sweep, IB_ADAPTER_KIND);
	struct majority tables = find_majority(survey, sweep, IB_TABLE_KIND);

	survey_complain_of_failed(survey);
	if (check_restorable(tables.state, !switches.state && !survey_complete(survey)))
		return STATUS_FAILED;

	print_line("# Read through %s port %d (0x%016llx). Add any guid and keys.",
		   survey->origin.ca, survey->origin.number, survey->origin.guid);
	print_line("congestion_control TRUE");
	print_majority(&switches);
	print_majority(&adapters);
	print_majority(&tables);
	if (survey_complete(survey))
		return STATUS_OK;
	print_line("# Some nodes could not be read.");
	return STATUS_FAILED;
}
