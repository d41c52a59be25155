// SPDX-License-Identifier: GPL-2.0
/* fabctl ib show and snapshot */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cmd/commands.h"
#include "cmd/ib-target.h"
#include "ib/ask.h"
#include "ib/sweep.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/snapshot.h"

/* As a survey holds it */
struct table {
	u16 limit;
	u16 count;
	u16 entries[];
};

static struct {
	const char *config, *output;
	struct ib_target target;
	bool as_conf;
} options;

static void print_switch(const void *setting, size_t size)
{
	struct ib_field_ref ref = {};

	while (ib_next_field(&ref, true))
		ib_print_field(ref.field->name, NULL, ref, setting);
}

static bool sl_is_unused(const u8 *setting, unsigned int sl)
{
	for (const struct ib_cc_field *field = ib_fields; field->name; field++)
		if (field->part == IB_PER_SL &&
		    !ib_is_zero((struct ib_field_ref){ field, sl }, setting))
			return false;
	return true;
}

/* Text leaves out the SLs that have only zeros. */
static void print_adapter(const void *setting, size_t size)
{
	const struct ib_cc_field *field;

	for (field = ib_fields; field->name; field++)
		if (field->part == IB_ADAPTER)
			ib_print_field(field->name, NULL, (struct ib_field_ref){ field }, setting);

	open_array("sl", NO_TEXT);
	for (unsigned int sl = 0; sl < IB_SLS; sl++) {
		char key[sizeof("sl[15]")];

		if (!print_is_json() && sl_is_unused(setting, sl))
			continue;
		snprintf(key, sizeof(key), "sl[%u]", sl);
		open_row(print_is_json() ? NULL : key);
		for (field = ib_fields; field->name; field++)
			if (field->part == IB_PER_SL)
				ib_print_field(field->name, NULL, (struct ib_field_ref){ field, sl },
					       setting);
		print_close();
	}
	print_close();
}

static void print_table(const void *data, size_t size)
{
	const struct table *table = data;

	print_uint("ccti_limit", NULL, table->limit);
	open_list("cct");
	for (size_t i = 0; i < table->count; i++)
		ib_print_delay(NULL, NULL, table->entries[i]);
	print_close();
}

static const struct survey_kind switch_kind = { "switch", print_switch };
static const struct survey_kind adapter_kind = { "adapter", print_adapter };
static const struct survey_kind table_kind = { "table", print_table };

static void add_table(struct survey *survey, const struct ib_node *node,
		      const struct ib_state *found)
{
	size_t count = ib_entries(found), size = count * sizeof(*found->table);
	struct table *table = xcalloc(1, sizeof(*table) + size);

	table->limit = found->limit;
	table->count = count;
	memcpy(table->entries, found->table, size);
	survey_add(survey, &table_kind, &node->id, table, sizeof(*table) + size);
	free(table);
}

/* Field by field, so that reserved bits make no outlier */
static void add_node(struct survey *survey, const struct ib_node *node,
		     const struct ib_state *found)
{
	u8 setting[IB_SETTING_SIZE] = {};
	struct ib_field_ref ref = {};

	while (ib_next_field(&ref, node->is_switch))
		ib_copy(ref, setting, found->setting);
	survey_add(survey, node->is_switch ? &switch_kind : &adapter_kind, &node->id, setting,
		   sizeof(setting));
	if (!node->is_switch)
		add_table(survey, node, found);
}

static int with_survey(struct ib_fabric *fabric, int (*use)(struct survey *survey))
{
	struct ib_sweep sweep;
	struct ib_batch batch = ib_sweep_start(&sweep, fabric, (struct ib_sweep_mode){});
	struct survey *survey;
	char *why;
	int status = ib_ask_nodes(fabric, &batch, &why);

	survey = ib_fabric_survey(fabric);
	for (size_t i = 0; i < fabric->nodes.count && !status; i++)
		if (ib_node_is_open(&fabric->nodes.items[i]))
			add_node(survey, &fabric->nodes.items[i], &sweep.agents[i].found);
	ib_sweep_free(&sweep);
	status = status ? fail_with(status, why) : use(survey);
	survey_free(survey);
	return status;
}

static int print_survey(struct survey *survey)
{
	open_object(NULL, NULL);
	survey_print(survey);
	print_close();
	return survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

/* The commonest of a kind, or NULL */
static const void *commonest(struct survey *survey, const struct survey_kind *kind)
{
	size_t others;
	const void *settings = survey_majority(survey, kind, &others);

	if (!others)
		return settings;
	print_line("# These are the commonest %s settings; %zu node%s other ones.", kind->name,
		   others, others == 1 ? " has" : "s have");
	complain("warning: %zu node%s other %s settings, which applying this would not restore",
		 others, others == 1 ? " has" : "s have", kind->name);
	return settings;
}

/* The control map selects every field, or a zero would leave a later value in place. */
static void print_conf_setting(const u8 *found, bool is_switch)
{
	u8 setting[IB_SETTING_SIZE];
	struct ib_field_ref ref = {};

	if (!found)
		return;
	memcpy(setting, found, sizeof(setting));
	while (ib_next_field(&ref, is_switch)) {
		const struct ib_cc_field *field = ref.field;

		if (field->selector == IB_NEVER)
			ib_set(ref, setting, field->max);
		else if (field->form == IB_HEX)
			ib_set(ref, setting, ib_get(ref, setting) & field->max);
		if (field->part == IB_PER_SL && sl_is_unused(setting, ref.sl))
			continue;
		printf("%s%s ", ib_option_prefix(field), field->name);
		if (field->part == IB_PER_SL)
			printf("%u ", ref.sl);
		ib_print_field(NULL, "%s\n", ref, setting);
	}
}

static void print_conf_table(const struct table *table)
{
	for (size_t i = 0; i < table->count; i++) {
		ib_print_delay(NULL, i ? ",%s" : "cc_cct %s", table->entries[i]);
	}
	print_newline();
}

/* Without a table, such a file would wipe the tables. */
static int check_restorable(struct survey *survey)
{
	size_t others;
	const struct table *table = survey_majority(survey, &table_kind, &others);

	if (!table || (!survey_complete(survey) && !survey_majority(survey, &switch_kind, &others)))
		return fail(STATUS_FAILED, "no %s was read, so no file could restore the fabric",
			    table ? "switch" : "adapter");
	if (table->limit >= table->count || table->count > IB_MAX_ENTRIES)
		return fail(STATUS_FAILED,
			    "the commonest table has %u entries, of which a file could restore only %u",
			    table->limit + 1, MIN(table->count, IB_MAX_ENTRIES));
	return STATUS_OK;
}

static int print_conf(struct survey *survey)
{
	const struct port_id *origin = survey_origin(survey);
	struct print_target old = print_to((struct print_target){ stderr });

	survey_print_failed(survey);
	print_to(old);
	if (check_restorable(survey))
		return STATUS_FAILED;

	print_line("# Read through %s port %d (0x%016llx). Add any guid and keys.", origin->ca,
		   origin->number, origin->guid);
	print_line("congestion_control TRUE");
	print_conf_setting(commonest(survey, &switch_kind), true);
	print_conf_setting(commonest(survey, &adapter_kind), false);
	print_conf_table(commonest(survey, &table_kind));
	if (survey_complete(survey))
		return STATUS_OK;
	print_line("# Some nodes could not be read.");
	return STATUS_FAILED;
}

static int show(struct ib_fabric *fabric)
{
	return with_survey(fabric, options.as_conf ? print_conf : print_survey);
}

static int run_show(const struct args *args)
{
	if (options.as_conf && print_is_json())
		return fail(STATUS_USAGE, "choose --conf or --json");
	return ib_with_fabric(args, &options.target, options.config, show);
}

static int write_snapshot(struct survey *survey)
{
	return snapshot_write(options.output, "ib", survey);
}

static int snapshot(struct ib_fabric *fabric)
{
	return with_survey(fabric, write_snapshot);
}

static int run_snapshot(const struct args *args)
{
	return ib_with_fabric(args, &options.target, options.config, snapshot);
}

static const struct opt show_opts[] = {
	{ "conf", 0, OPT_FLAG, &options.as_conf, NULL, "print the commonest as opensm.conf lines" },
	IB_KEYS_OPTION(&options.config),
	IB_TARGET_OPTIONS(&options.target),
	{}
};

static const struct opt snapshot_opts[] = {
	{ "output", 'o', OPT_FILE, &options.output, "FILE", "where to write it", .required = true },
	IB_KEYS_OPTION(&options.config),
	IB_TARGET_OPTIONS(&options.target),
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

const struct command ib_snapshot_command = {
	.name = "ib snapshot",
	.summary = "Save those settings, for 'diff'",
	.example = "-o monday.json",
	.run = run_snapshot,
	.opts = snapshot_opts,
	.uses_port = true,
};
