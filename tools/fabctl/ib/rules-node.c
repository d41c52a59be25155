// SPDX-License-Identifier: GPL-2.0
/* The rules on one node's settings. Each finding is a field with its two values. */

#include "ib/rules.h"

struct node {
	const struct ib_state *wanted, *found;
	bool is_switch;
	const struct ib_override *overrides;
	size_t override_count;
};

static void judge_setting(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct node *node = data;
	struct ib_field_ref ref = {};

	while (ib_next_differing_field(&ref, node->wanted, node->found, node->is_switch)) {
		char *name = ref.field->part == IB_PER_SL ? xasprintf("sl[%u].", ref.sl) : NULL;

		append(&name, "%s", ref.field->name);
		findings_add(findings, (struct finding){
			rule, name,
			.wanted = ib_field_value(ref, node->wanted->setting),
			.found = ib_field_value(ref, node->found->setting),
		});
	}
}

static void judge_table(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct node *node = data;

	if (node->wanted->limit != node->found->limit)
		findings_add(findings, (struct finding){
			rule, xstrdup("ccti_limit"),
			.wanted = value_number(node->wanted->limit),
			.found = value_number(node->found->limit),
		});
	for (size_t i = 0; ib_next_differing_entry(&i, node->wanted, node->found); i++)
		findings_add(findings, (struct finding){
			rule, xasprintf("cct[%zu]", i),
			.wanted = ib_delay_value(node->wanted->table[i]),
			.found = ib_delay_value(node->found->table[i]),
		});
}

static void judge_ports(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct node *node = data;

	for (size_t i = 0; i < node->override_count; i++) {
		const struct ib_override *override = &node->overrides[i];
		struct ib_field_ref ref = { &ib_fields[override->field] };

		findings_add(findings, (struct finding){
			rule, xasprintf("port[%u].%s", override->port, ref.field->name),
			.wanted = ib_field_value(ref, node->wanted->setting),
			.found = value_number(override->value),
		});
	}
}

static const struct rule rules[] = {
	{ "cc-setting", SEVERITY_ERROR, judge_setting },
	{ "cc-table", SEVERITY_ERROR, judge_table },
	{ "cc-port-setting", SEVERITY_ERROR, judge_ports,
	  "opensm.conf cannot set single ports; use ibccconfig for those" },
	{}
};

struct findings ib_check_node(const struct ib_sweep *sweep, size_t index, bool before)
{
	const struct ib_agent *agent = &sweep->agents[index];
	struct node node = {
		ib_wanted(sweep, index), before ? &agent->before : &agent->found,
		sweep->fabric->nodes.items[index].is_switch,
		agent->overrides, before ? 0 : agent->override_count,
	};
	struct findings findings = {};

	rules_judge(rules, &node, &findings);
	return findings;
}
