// SPDX-License-Identifier: GPL-2.0
/* The tables by which the view of a host is saved, and the file that holds it. */

#include <stdlib.h>
#include <string.h>

#include "host/roce-saved.h"
#include "host/view-saved.h"
#include "lib/file.h"

#define MAX_COUNTS	4096
#define MAX_NETDEVS	65536
#define MAX_WIRES	64
#define MAX_BUS_LINKS	32
#define MAX_SPEED	1000000

#define TEXT(type, name)	{ OF(type, name), MEMBER_STRING, .nullable = true }
#define COUNTS(key, source)	{ key, offsetof(struct port_view, counts[source]), MEMBER_RECORD, \
				  .record = &counts_record }

enum { SETTINGS_VERSION = 1, VIEW_VERSION };

static const struct record wire = PLAIN(wire,
	{ OF(wire, name), MEMBER_STRING },
	{ OF(wire, up), MEMBER_BOOL },
	{ OF(wire, disabled), MEMBER_BOOL, .optional = true });

const struct record port_link_record = READING(port_link,
	{ OF(port_link, state), MEMBER_NAME, .names = link_state_names },
	{ OF(port_link, physical), MEMBER_NUMBER, UINT8_MAX },
	{ OF(port_link, wires), MEMBER_LIST, MAX_WIRES, .record = &wire },
	{ OF(port_link, default_route), MEMBER_BOOL });

const struct record port_rate_record = READING(port_rate,
	{ OF(port_rate, mbits), MEMBER_NUMBER, UINT32_MAX },
	{ OF(port_rate, lanes), MEMBER_NUMBER, UINT8_MAX, 0, true });

const struct record port_fec_record = READING(port_fec,
	{ OF(port_fec, modes), MEMBER_NUMBER, UINT32_MAX });

static const struct record port_reconfig = PLAIN(port_reconfig,
	{ OF(port_reconfig, notes), MEMBER_NUMBER, ANY },
	{ OF(port_reconfig, unit_runs), MEMBER_BOOL },
	{ OF(port_reconfig, settings), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ OF(port_reconfig, changes), MEMBER_NUMBER, ANY },
	{ OF(port_reconfig, expected_flaps), MEMBER_NUMBER, ANY },
	{ OF(port_reconfig, ready_by), MEMBER_NUMBER, ANY });

static const struct record bus_mode = PLAIN(bus_mode,
	{ OF(bus_mode, speed), MEMBER_NUMBER, MAX_SPEED },
	{ OF(bus_mode, lanes), MEMBER_NUMBER, UINT8_MAX });

static const struct record bus_link = PLAIN(bus_link,
	{ OF(bus_link, pci), MEMBER_STRING },
	{ OF(bus_link, now), MEMBER_RECORD, .record = &bus_mode },
	{ OF(bus_link, lower), MEMBER_RECORD, .record = &bus_mode },
	{ OF(bus_link, upper), MEMBER_RECORD, .record = &bus_mode });

const struct record port_bus_record = READING(port_bus,
	{ OF(port_bus, links), MEMBER_LIST, MAX_BUS_LINKS, .record = &bus_link },
	{ OF(port_bus, acs_known), MEMBER_BOOL },
	TEXT(port_bus, acs),
	{ OF(port_bus, translated), MEMBER_BOOL });

static const struct record count = PLAIN(count,
	{ OF(count, name), MEMBER_STRING },
	{ OF(count, total), MEMBER_NUMBER, NONE, 0, true },
	{ OF(count, change), MEMBER_NUMBER, NONE, 0, true },
	{ OF(count, age), MEMBER_NUMBER, ANY, 0, true });

const struct record counts_record = READING(counts,
	{ OF(counts, time), MEMBER_NUMBER, ANY },
	{ OF(counts, span), MEMBER_NUMBER, ANY },
	{ OF(counts, refused), MEMBER_STRING, .nullable = true },
	{ OF(counts, items), MEMBER_LIST, MAX_COUNTS, .record = &count });

const struct record port_view_record = PLAIN(port_view,
	{ OF(port_view, device), MEMBER_STRING },
	{ "port", offsetof(struct port_view, number), MEMBER_NUMBER, UINT32_MAX },
	{ OF(port_view, index), MEMBER_NUMBER, UINT32_MAX },
	{ OF(port_view, layer), MEMBER_NAME, .names = link_layer_names },
	TEXT(port_view, netdev),
	{ OF(port_view, netdevs), MEMBER_LIST, MAX_NETDEVS, .record = &name_record,
	  .optional = true },
	TEXT(port_view, driver),
	TEXT(port_view, driver_version),
	TEXT(port_view, firmware),
	TEXT(port_view, board),
	TEXT(port_view, pci),
	TEXT(port_view, model),
	{ OF(port_view, is_virtual), MEMBER_BOOL },
	{ OF(port_view, has_verbs), MEMBER_BOOL },
	{ OF(port_view, has_mad), MEMBER_BOOL },
	{ OF(port_view, roce_off), MEMBER_BOOL, .optional = true },
	{ OF(port_view, hung), MEMBER_BOOL },
	{ OF(port_view, gone), MEMBER_BOOL },
	{ OF(port_view, reloaded), MEMBER_BOOL },
	{ OF(port_view, best_mbits), MEMBER_NUMBER, UINT32_MAX },
	{ OF(port_view, link), MEMBER_RECORD, .record = &port_link_record },
	{ OF(port_view, rate), MEMBER_RECORD, .record = &port_rate_record },
	{ OF(port_view, bus), MEMBER_RECORD, .record = &port_bus_record },
	{ OF(port_view, fec), MEMBER_RECORD, .record = &port_fec_record },
	{ OF(port_view, reconfig), MEMBER_RECORD, .record = &port_reconfig, .optional = true },
	COUNTS("rdma_counters", FROM_RDMA),
	COUNTS("link_counters", FROM_LINK),
	COUNTS("kernel_counters", FROM_KERNEL),
	COUNTS("devlink_counters", FROM_DEVLINK),
	{ OF(port_view, qps), MEMBER_RECORD, .record = &qp_list_record });

const struct record port_views_record = READING(port_views,
	{ OF(port_views, items), MEMBER_LIST, MAX_SAVED_PORTS, .record = &port_view_record });

static const struct record host_facts = PLAIN(host_facts,
	TEXT(host_facts, name),
	TEXT(host_facts, kernel),
	TEXT(host_facts, boot),
	TEXT(host_facts, time),
	{ OF(host_facts, uptime), MEMBER_NUMBER, ANY, 0, true, .optional = true },
	{ OF(host_facts, log_end), MEMBER_NUMBER, ANY, 0, true },
	{ OF(host_facts, has_gpu), MEMBER_BOOL },
	{ OF(host_facts, is_guest), MEMBER_BOOL });

const struct record host_view_record = PLAIN(host_view,
	{ OF(host_view, host), MEMBER_RECORD, .record = &host_facts },
	{ OF(host_view, ports), MEMBER_RECORD, .record = &port_views_record },
	{ OF(host_view, roce), MEMBER_RECORD, .record = &roce_host_record });

/* Version 1 */
static const struct record settings_record = PLAIN(host_view,
	{ OF(host_view, roce), MEMBER_RECORD, .record = &roce_host_record });

static struct value saved_value(u64 version, const struct record *record,
				const struct host_view *view)
{
	struct value value = value_new(VALUE_OBJECT), parts = record_value(record, view);

	value_add(&value, "format", value_string(HOST_FORMAT));
	value_add(&value, "version", value_number(version));
	for_each(part, &parts)
		value_add(&value, part->key, *part);
	free(parts.items);
	return value;
}

struct value roce_host_value(const struct roce_host *host)
{
	return saved_value(SETTINGS_VERSION, &settings_record,
			   &(struct host_view){ .roce = *host });
}

struct value host_view_value(const struct host_view *view)
{
	return saved_value(VIEW_VERSION, &host_view_record, view);
}

/* What must be known before the rest is loaded, wherever it stands in the file */
struct header {
	struct json_reader json;
	char *format;
	struct value version;
	bool has_roce;
};

static void read_header_member(const char *key, void *context)
{
	struct header *header = context;

	if (!strcmp(key, "format")) {
		free(header->format);
		header->format = json_read_string(&header->json);
	} else if (!strcmp(key, "version")) {
		value_free(&header->version);
		header->version = json_read_scalar(&header->json);
	} else if (!json_read_null(&header->json)) {
		header->has_roce |= !strcmp(key, "roce");
		json_skip(&header->json);
	}
}

/* This and the next four return NULL, or what is wrong. */
static char *reader_error(const struct json_reader *json)
{
	if (!*json->error)
		return NULL;
	return xasprintf("%s at byte %td", json->error, json->at - json->start);
}

static char *check_header(const struct header *header, u64 version)
{
	char *stated, *error;

	if (!same_string(header->format, HOST_FORMAT))
		return xstrdup("neither 'fabctl snapshot' nor 'fabctl roce show --json' wrote it");
	if (version == SETTINGS_VERSION || version == VIEW_VERSION)
		return header->has_roce ? NULL : xstrdup(".roce is no object");
	stated = value_json(&header->version);
	error = xasprintf("its version is %s, and this fabctl reads %d and %d", stated,
			  SETTINGS_VERSION, VIEW_VERSION);
	free(stated);
	return error;
}

static char *read_version(const char *text, u64 *version)
{
	struct header header = {};
	char *error;

	json_reader_open(&header.json, text, HOST_FILE_LIMIT);
	json_read_object(&header.json, read_header_member, &header);
	json_reader_close(&header.json);
	*version = header.version.type == VALUE_NUMBER ? header.version.number : 0;
	error = reader_error(&header.json) ?: check_header(&header, *version);
	value_free(&header.version);
	free(header.format);
	return error;
}

static char *read_record(const struct record *record, const char *text, struct host_view *view)
{
	struct json_reader json;
	char *error;

	json_reader_open(&json, text, HOST_FILE_LIMIT);
	error = record_load(record, &json, view);
	json_reader_close(&json);
	if (!*json.error)
		return error;
	free(error);
	return reader_error(&json);
}

static char *parse(struct host_view *view, const char *text)
{
	u64 version;
	char *error = read_version(text, &version);

	if (!error)
		error = read_record(version == VIEW_VERSION ? &host_view_record : &settings_record,
				    text, view);
	if (error)
		return error;
	if (version == SETTINGS_VERSION)
		view->ports.unknown = xstrdup("'fabctl roce show' saves only the settings");
	for_each(port, &view->ports)
		qp_list_sort(&port->qps);
	view_fill_netdevs(view);
	for_each(port, &view->roce.ports)
		if (!port->links.count)
			return xasprintf("%s has no link", port->device);
	return NULL;
}

char *host_view_check(const char *text)
{
	struct host_view view = {};
	char *error = parse(&view, text);

	host_view_free(&view);
	return error;
}

int host_view_load(struct host_view *view, const char *path, char **why)
{
	size_t size;
	char *text = file_read(path, HOST_FILE_LIMIT, &size, why), *error;

	*view = (struct host_view){};
	if (!text)
		return STATUS_USAGE;
	if (strlen(text) != size)
		error = xstrdup("it has a NUL byte, as text in UTF-16 does");
	else
		error = size ? parse(view, skip_bom(text)) : xstrdup("it is empty");
	free(text);
	if (!error)
		return STATUS_OK;
	*why = xasprintf("%s is no saved host: %s", path, error);
	free(error);
	return STATUS_USAGE;
}

void host_view_free(struct host_view *view)
{
	record_free(&host_view_record, view);
}
