// SPDX-License-Identifier: GPL-2.0
/*
 * What each record type adds to a survey. Snapshots store these values, so their form must not
 * change.
 */

#include "opa/mad.h"
#include "opa/survey.h"

#define TABLE_LIMIT	"hfi_congestion_control_table.ccti_limit"
#define TABLE_ENTRIES	"hfi_congestion_control_table.cct_block_list.cct_entry_list"

static bool add_structure(const struct opa_run *run)
{
	struct opa_field_ref ref = opa_locate(run->type->layout, run->source->path);

	survey_add(run->survey, run->kind, &run->node,
		   opa_decode_fields(ref.field->members, run->records[0] + ref.bit / 8));
	return true;
}

/* Port 0 is the switch's own and marks no packets, so it would always be an outlier. */
static bool add_switch_ports(const struct opa_run *run)
{
	struct opa_run port = *run;

	for (; port.records < run->records + run->count; port.records++) {
		port.node.port = opa_get(run->type->layout, "rid.port", *port.records);
		port.kind = port.node.port ? run->kind : "switch_port0";
		add_structure(&port);
	}
	return true;
}

/* Returns a list of @member from each table entry up to @limit. */
static struct value table_column(const struct opa_run *run, struct opa_field_ref entries,
				 const struct opa_field *member, size_t limit)
{
	struct opa_field_ref ref = opa_locate(entries.field->members, member->key);
	size_t size = opa_element_bits(entries.field) / 8, count = entries.field->count;
	struct value list = value_new(VALUE_LIST);

	for (size_t i = 0; i <= limit; i++) {
		const u8 *entry = run->records[i / count] + entries.bit / 8 + i % count * size;

		value_add(&list, NULL, value_number(opa_read(ref, entry)));
	}
	return list;
}

/*
 * Adds the entries up to the limit, which is the last index in use, from as many blocks as
 * needed. One list per member takes two lines of text, in place of one line per entry.
 */
static bool add_table(const struct opa_run *run)
{
	const struct opa_field *layout = run->type->layout;
	struct opa_field_ref entries = opa_locate(layout, TABLE_ENTRIES);
	size_t limit = opa_get(layout, TABLE_LIMIT, run->records[0]);
	size_t blocks = limit / entries.field->count + 1;
	struct value table = value_new(VALUE_OBJECT);

	/* Block numbers are sorted and unique, so checking the last one checks them all. */
	if (run->count < blocks ||
	    opa_get(layout, "rid.block_num", run->records[blocks - 1]) != blocks - 1)
		return false;

	value_add(&table, "ccti_limit", value_number(limit));
	for (const struct opa_field *member = entries.field->members; member->form; member++)
		value_add(&table, member->key, table_column(run, entries, member, limit));
	survey_add(run->survey, run->kind, &run->node, table);
	return true;
}

/* A switch has an HFI's settings if its port 0 can be a source of traffic. */
const struct opa_source opa_congestion_sources[] = {
	{
		"conginfo", 4, add_structure, "congestion_info",
		{ "hfi_capability", "switch_capability" }, .required = { true, true },
	}, {
		"swcongset", 4, add_structure, "switch_congestion_setting",
		.kinds[OPA_SWITCH] = "switch", .required[OPA_SWITCH] = true,
	}, {
		"swportcong", 5, add_switch_ports, "switch_port_congestion_setting.elements",
		.kinds[OPA_SWITCH] = "switch_port", .required[OPA_SWITCH] = true,
	}, {
		"hficongset", 4, add_structure, "hfi_congestion_setting",
		{ "hfi", "switch_port0_hfi" }, .required[OPA_HFI] = true,
	}, {
		"hficongcon", 6, add_table,
		.kinds = { "hfi_table", "switch_port0_hfi_table" }, .required[OPA_HFI] = true,
	},
};

/* The fields saved from PortInfo: no key, and nothing that changes on a healthy link */
static const struct {
	const char *key, *path;
} link_fields[] = {
	{ "port_state", "port_info.port_states.port_state" },
	{ "flow_control_mask", "port_info.flow_control_mask" },
	{ "operational_vl", "port_info.s4.operational_vl" },
	{ "link_speed", "port_info.link_speed.active" },
	{ "link_width", "port_info.link_width.active" },
	{ "tx_width", "port_info.link_width_downgrade.tx_active" },
	{ "rx_width", "port_info.link_width_downgrade.rx_active" },
	{ "neighbor_node_guid", "port_info.neighbor_node_guid" },
	{ "neighbor_port_num", "port_info.neighbor_port_num" },
};

static struct value link_of(const struct opa_field *layout, const u8 *record)
{
	struct value link = value_new(VALUE_OBJECT);

	for (size_t i = 0; i < ARRAY_SIZE(link_fields); i++) {
		struct opa_field_ref ref = opa_locate(layout, link_fields[i].path);

		value_add(&link, link_fields[i].key, opa_decode_number(ref, record));
	}
	return link;
}

static bool add_links(const struct opa_run *run)
{
	const struct opa_field *layout = run->type->layout;
	struct identity port = run->node;

	for (size_t i = 0; i < run->count; i++) {
		port.port = opa_get(layout, "rid.port_num", run->records[i]);
		survey_add(run->survey, run->kind, &port, link_of(layout, run->records[i]));
	}
	return true;
}

const struct opa_source opa_link_source = {
	"portinfo", 5, add_links, .kinds = { "link", "link" }, .required = { true, true },
};
