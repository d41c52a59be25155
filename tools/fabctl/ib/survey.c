// SPDX-License-Identifier: GPL-2.0
/* Turning a sweep into a survey. Snapshots store these values, so their form must not change. */

#include "ib/sweep.h"

static struct value fields_of(const u8 *setting, enum ib_part part, unsigned int sl)
{
	struct value fields = value_new(part == IB_PER_SL ? VALUE_ROW : VALUE_OBJECT);

	for (const struct ib_cc_field *field = ib_fields; field->name; field++)
		if (field->part == part)
			value_add(&fields, field->name,
				  ib_field_value((struct ib_field_ref){ field, sl }, setting));
	return fields;
}

static struct value adapter_of(const u8 *setting)
{
	struct value adapter = fields_of(setting, IB_ADAPTER, 0), sls = value_new(VALUE_SPARSE);

	for (unsigned int sl = 0; sl < IB_SLS; sl++)
		value_add(&sls, NULL, fields_of(setting, IB_PER_SL, sl));
	value_add(&adapter, "sl", sls);
	return adapter;
}

static struct value table_of(const struct ib_state *state)
{
	struct value table = value_new(VALUE_OBJECT), delays = value_new(VALUE_LIST);

	for (size_t i = 0; i < ib_entries(state); i++)
		value_add(&delays, NULL, ib_delay_value(state->table[i]));
	value_add(&table, "ccti_limit", value_number(state->limit));
	value_add(&table, "cct", delays);
	return table;
}

static void add_node(struct survey *survey, const struct ib_node *node,
		     const struct ib_state *found)
{
	if (node->is_switch) {
		survey_add(survey, IB_SWITCH_KIND, &node->id,
			   fields_of(found->setting, IB_SWITCH, 0));
	} else {
		survey_add(survey, IB_ADAPTER_KIND, &node->id, adapter_of(found->setting));
		survey_add(survey, IB_TABLE_KIND, &node->id, table_of(found));
	}
}

static void add_link(struct survey *survey, const struct ib_end *end)
{
	char rate[IB_RATE_SIZE];

	survey_add_link(survey, (struct survey_link){
		{ ib_end_identity(end), ib_end_identity(end->peer) },
		ib_mbps(end->link.rate), ib_rate_name(rate, end->link.rate)
	});
}

struct survey ib_survey_unread(const struct ib_fabric *fabric)
{
	struct survey survey = { fabric->port.local.id };

	for_each(node, &fabric->nodes) {
		if (node->skip)
			survey_add_member(&survey.passed_over, &node->id,
					  ib_skip_causes[node->skip]);
		else if (node->cause)
			survey_add_member(&survey.failed, &node->id, node->cause);
	}
	survey_sort(&survey);
	return survey;
}

void ib_survey_links(struct survey *survey, const struct ib_nodes *nodes)
{
	survey->has_links = true;
	for_each(end, &nodes->ends)
		if (end->peer && end < end->peer)
			add_link(survey, end);
	survey_sort(survey);
}

struct survey ib_survey(const struct ib_sweep *sweep)
{
	struct survey survey = ib_survey_unread(sweep->fabric);
	const struct ib_nodes *nodes = &sweep->fabric->nodes;

	for (size_t i = 0; i < nodes->count; i++)
		if (ib_node_is_usable(&nodes->items[i]))
			add_node(&survey, &nodes->items[i], &sweep->agents[i].found);
	ib_survey_links(&survey, nodes);
	return survey;
}
