// SPDX-License-Identifier: GPL-2.0
/*
 * A survey compares settings as bytes, so they are kept as they were sent, less
 * the record's id and with reserved bits cleared. What is printed here is the
 * content of a snapshot, and so is frozen.
 */
#include <stdlib.h>
#include <string.h>

#include "lib/print.h"
#include "opa/kinds.h"
#include "opa/show.h"

#define INFO		"congestion_info"
#define SWITCH		"switch_congestion_setting"
#define SWITCH_PORT	"switch_port_congestion_setting.elements"
#define HFI		"hfi_congestion_setting"
#define TABLE_LIMIT	"hfi_congestion_control_table.ccti_limit"
#define TABLE_ENTRIES	"hfi_congestion_control_table.cct_block_list.cct_entry_list"

static const struct opa_field *field_of(const char *type, const char *path)
{
	return opa_locate(opa_type_named(type)->layout, path).field;
}

static void add_part(const struct opa_run *run, const u8 *record, const char *path)
{
	struct opa_field_ref ref = opa_locate(run->type->layout, path);
	size_t size = opa_field_bits(ref.field) / 8;
	u8 *settings = memcpy(xcalloc(1, size), record + ref.bit / 8, size);

	opa_clear_reserved((struct opa_field_ref){ ref.field }, settings);
	survey_add(run->survey, run->kind, &run->node, settings, size);
	free(settings);
}

static bool add_info(const struct opa_run *run)
{
	add_part(run, run->records[0], INFO);
	return true;
}

static void print_info(const void *settings, size_t size)
{
	opa_show_fields(field_of("conginfo", INFO)->members, settings);
}

static bool add_switch(const struct opa_run *run)
{
	add_part(run, run->records[0], SWITCH);
	return true;
}

static void print_switch(const void *settings, size_t size)
{
	opa_show_fields(field_of("swcongset", SWITCH)->members, settings);
}

static void print_switch_port(const void *settings, size_t size)
{
	opa_show_fields(field_of("swportcong", SWITCH_PORT)->members, settings);
}

/* Port 0 is the switch's own and marks nothing, so among the others it would be an outlier. */
static bool add_switch_ports(const struct opa_run *run)
{
	static const struct survey_kind port0 = { "switch_port0", print_switch_port };
	struct opa_run port = *run;

	for (size_t i = 0; i < run->count; i++) {
		port.node.port = opa_get(run->type->layout, "rid.port", run->records[i]);
		port.kind = port.node.port ? run->kind : &port0;
		add_part(&port, run->records[i], SWITCH_PORT);
	}
	return true;
}

static bool add_hfi(const struct opa_run *run)
{
	add_part(run, run->records[0], HFI);
	return true;
}

static void print_hfi(const void *settings, size_t size)
{
	opa_show_fields(field_of("hficongset", HFI)->members, settings);
}

/* The entries up to the limit, which is the last index in use, from as many blocks as it takes */
static bool add_table(const struct opa_run *run)
{
	const struct opa_field *layout = run->type->layout;
	struct opa_field_ref entries = opa_locate(layout, TABLE_ENTRIES);
	size_t limit = opa_get(layout, TABLE_LIMIT, run->records[0]);
	size_t blocks = limit / entries.field->count + 1;
	size_t block_size = opa_field_bits(entries.field) / 8;
	u8 *table;

	/* The numbers ascend and none comes twice, so the last one vouches for all. */
	if (run->count < blocks ||
	    opa_get(layout, "rid.block_num", run->records[blocks - 1]) != blocks - 1)
		return false;

	table = xcalloc(blocks, block_size);
	for (size_t i = 0; i < blocks; i++)
		memcpy(table + i * block_size, run->records[i] + entries.bit / 8, block_size);
	survey_add(run->survey, run->kind, &run->node, table,
		   (limit + 1) * opa_element_bits(entries.field) / 8);
	free(table);
	return true;
}

/* A list for each member of an entry takes two lines of text, not one an entry. */
static void print_table(const void *settings, size_t size)
{
	const struct opa_field *entries = field_of("hficongcon", TABLE_ENTRIES);
	size_t entry_size = opa_element_bits(entries) / 8;

	print_uint("ccti_limit", NULL, size / entry_size - 1);
	for (const struct opa_field *member = entries->members; member->form; member++) {
		open_list(member->key);
		for (size_t at = 0; at < size; at += entry_size)
			print_uint(NULL, NULL, opa_get(entries->members, member->key, settings + at));
		print_close();
	}
}

/* A switch has an HFI's settings if its port 0 can be a source of traffic. */
const struct opa_source opa_congestion_sources[] = {
	{
		"conginfo", 4, add_info,
		{ { "hfi_capability", print_info }, { "switch_capability", print_info } },
		.required = { true, true },
	}, {
		"swcongset", 4, add_switch,
		.kinds[OPA_SWITCH] = { "switch", print_switch }, .required[OPA_SWITCH] = true,
	}, {
		"swportcong", 5, add_switch_ports,
		.kinds[OPA_SWITCH] = { "switch_port", print_switch_port },
		.required[OPA_SWITCH] = true,
	}, {
		"hficongset", 4, add_hfi,
		{ { "hfi", print_hfi }, { "switch_port0_hfi", print_hfi } },
		.required[OPA_HFI] = true,
	}, {
		"hficongcon", 6, add_table,
		{ { "hfi_table", print_table }, { "switch_port0_hfi_table", print_table } },
		.required[OPA_HFI] = true,
	},
};

/* Of a PortInfo record: no key, and nothing that changes by itself on a healthy link */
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

static bool add_links(const struct opa_run *run)
{
	const struct opa_field *layout = run->type->layout;
	struct identity port = run->node;
	u64 values[ARRAY_SIZE(link_fields)];

	for (size_t i = 0; i < run->count; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(link_fields); j++)
			values[j] = opa_get(layout, link_fields[j].path, run->records[i]);
		port.port = opa_get(layout, "rid.port_num", run->records[i]);
		survey_add(run->survey, run->kind, &port, values, sizeof(values));
	}
	return true;
}

static void print_link(const void *settings, size_t size)
{
	const u64 *values = settings;

	for (size_t i = 0; i < ARRAY_SIZE(link_fields); i++)
		opa_show_number(link_fields[i].key, field_of("portinfo", link_fields[i].path),
				values[i]);
}

const struct opa_source opa_link_source = {
	"portinfo", 5, add_links, { { "link", print_link }, { "link", print_link } },
	.required = { true, true },
};
