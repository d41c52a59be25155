// SPDX-License-Identifier: GPL-2.0
/* The tables by which the view of a host is saved, and the file that holds it. */

#include <stdlib.h>
#include <string.h>

#include "host/file.h"
#include "host/roce-saved.h"
#include "lib/file.h"

#define MAX_COUNTS	4096
#define MAX_NETDEVS	65536
#define MAX_LOWERS	64
#define MAX_BUS_LINKS	32
#define MAX_SPEED	1000000

#define TEXT(key, type, name)	{ key, OF(type, name), MEMBER_STRING, .nullable = true }
#define COUNTS(key, source)	{ key, offsetof(struct port, counters[source]), MEMBER_RECORD, \
				  .record = &counters_record }

enum { SETTINGS_VERSION = 1, VIEW_VERSION };

static const struct record lower = PLAIN(lower_netdev,
	{ "name", OF(lower_netdev, name), MEMBER_STRING },
	{ "up", OF(lower_netdev, up), MEMBER_BOOL },
	{ "disabled", OF(lower_netdev, disabled), MEMBER_BOOL, .optional = true });

const struct record port_link_record = CODED_READING(port_link,
	{ "state", OF(port_link, state), MEMBER_NAME, .names = link_state_names },
	{ "physical", OF(port_link, physical), MEMBER_NUMBER, UINT8_MAX },
	{ "wires", OF(port_link, lowers), MEMBER_LIST, MAX_LOWERS, .record = &lower },
	{ "default_route", OF(port_link, default_route), MEMBER_BOOL });

const struct record port_rate_record = READING(port_rate,
	{ "mbits", OF(port_rate, mbits), MEMBER_NUMBER, UINT32_MAX },
	{ "lanes", OF(port_rate, lanes), MEMBER_NUMBER, UINT8_MAX, 0, true });

const struct record port_fec_record = READING(port_fec,
	{ "modes", OF(port_fec, modes), MEMBER_NUMBER, UINT32_MAX });

static const struct record port_reconfig = PLAIN(port_reconfig,
	{ "notes", OF(port_reconfig, notes), MEMBER_NUMBER, ANY },
	{ "unit_runs", OF(port_reconfig, unit_runs), MEMBER_BOOL },
	{ "settings", OF(port_reconfig, settings), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ "changes", OF(port_reconfig, changes), MEMBER_NUMBER, ANY },
	{ "expected_flaps", OF(port_reconfig, expected_flaps), MEMBER_NUMBER, ANY },
	{ "ready_by", OF(port_reconfig, ready_by), MEMBER_NUMBER, ANY });

static const struct record bus_mode = PLAIN(bus_mode,
	{ "speed", OF(bus_mode, speed), MEMBER_NUMBER, MAX_SPEED },
	{ "lanes", OF(bus_mode, lanes), MEMBER_NUMBER, UINT8_MAX });

static const struct record bus_link = PLAIN(bus_link,
	{ "pci", OF(bus_link, pci), MEMBER_STRING },
	{ "now", OF(bus_link, now), MEMBER_RECORD, .record = &bus_mode },
	{ "lower", OF(bus_link, lower), MEMBER_RECORD, .record = &bus_mode },
	{ "upper", OF(bus_link, upper), MEMBER_RECORD, .record = &bus_mode });

const struct record port_bus_record = CODED_READING(port_bus,
	{ "links", OF(port_bus, links), MEMBER_LIST, MAX_BUS_LINKS, .record = &bus_link },
	{ "acs_known", OF(port_bus, acs_known), MEMBER_BOOL },
	TEXT("acs", port_bus, acs),
	{ "translated", OF(port_bus, translated), MEMBER_BOOL });

static const struct record count = PLAIN(counter,
	{ "name", OF(counter, name), MEMBER_STRING },
	{ "total", OF(counter, total), MEMBER_NUMBER, NONE, 0, true },
	{ "change", OF(counter, change), MEMBER_NUMBER, NONE, 0, true },
	{ "age", OF(counter, age), MEMBER_NUMBER, ANY, 0, true });

const struct record counters_record = CODED_READING(counters,
	{ "time", OF(counters, time), MEMBER_NUMBER, ANY },
	{ "span", OF(counters, span), MEMBER_NUMBER, ANY },
	{ "refused", OF(counters, refused), MEMBER_STRING, .nullable = true },
	{ "items", OF(counters, items), MEMBER_LIST, MAX_COUNTS, .record = &count });

const struct record port_record = PLAIN(port,
	{ "device", OF(port, device), MEMBER_STRING },
	{ "port", OF(port, number), MEMBER_NUMBER, UINT32_MAX },
	{ "index", OF(port, index), MEMBER_NUMBER, UINT32_MAX },
	{ "layer", OF(port, layer), MEMBER_NAME, .names = link_layer_names },
	TEXT("netdev", port, netdev),
	{ "netdevs", OF(port, netdevs), MEMBER_LIST, MAX_NETDEVS, .record = &name_record,
	  .optional = true },
	TEXT("driver", port, driver),
	TEXT("driver_version", port, driver_version),
	TEXT("firmware", port, firmware),
	TEXT("board", port, board),
	TEXT("pci", port, pci),
	TEXT("model", port, model),
	{ "is_virtual", OF(port, is_virtual), MEMBER_BOOL },
	{ "has_verbs", OF(port, has_verbs), MEMBER_BOOL },
	{ "has_mad", OF(port, has_mad), MEMBER_BOOL },
	{ "roce_off", OF(port, roce_off), MEMBER_BOOL, .optional = true },
	{ "hung", OF(port, hung), MEMBER_BOOL },
	{ "gone", OF(port, gone), MEMBER_BOOL },
	{ "reloaded", OF(port, reloaded), MEMBER_BOOL },
	{ "best_mbits", OF(port, best_mbits), MEMBER_NUMBER, UINT32_MAX },
	{ "link", OF(port, link), MEMBER_RECORD, .record = &port_link_record },
	{ "rate", OF(port, rate), MEMBER_RECORD, .record = &port_rate_record },
	{ "bus", OF(port, bus), MEMBER_RECORD, .record = &port_bus_record },
	{ "fec", OF(port, fec), MEMBER_RECORD, .record = &port_fec_record },
	{ "reconfig", OF(port, reconfig), MEMBER_RECORD, .record = &port_reconfig,
	  .optional = true },
	COUNTS("rdma_counters", SOURCE_RDMA),
	COUNTS("link_counters", SOURCE_LINK),
	COUNTS("kernel_counters", SOURCE_KERNEL),
	COUNTS("devlink_counters", SOURCE_DEVLINK),
	{ "qps", OF(port, qps), MEMBER_RECORD, .record = &qp_list_record });

const struct record ports_record = READING(ports,
	{ "items", OF(ports, items), MEMBER_LIST, MAX_SAVED_PORTS,
	  .record = &port_record });

static const struct record host_facts = PLAIN(host_facts,
	TEXT("name", host_facts, name),
	TEXT("kernel", host_facts, kernel),
	TEXT("boot", host_facts, boot),
	TEXT("time", host_facts, time),
	{ "uptime", OF(host_facts, uptime), MEMBER_NUMBER, ANY, 0, true, .optional = true },
	{ "log_end", OF(host_facts, log_end), MEMBER_NUMBER, ANY, 0, true },
	{ "has_gpu", OF(host_facts, has_gpu), MEMBER_BOOL },
	{ "is_guest", OF(host_facts, is_guest), MEMBER_BOOL });

const struct record host_sample_record = PLAIN(host_sample,
	{ "host", OF(host_sample, host), MEMBER_RECORD, .record = &host_facts },
	{ "ports", OF(host_sample, ports), MEMBER_RECORD, .record = &ports_record },
	{ "roce", OF(host_sample, roce), MEMBER_RECORD, .record = &roce_host_record });

/* Version 1 */
static const struct record settings_record = PLAIN(host_sample,
	{ "roce", OF(host_sample, roce), MEMBER_RECORD, .record = &roce_host_record });

static struct value saved_value(u64 version, const struct record *record,
				const struct host_sample *sample)
{
	struct value value = value_new(VALUE_OBJECT), parts = record_value(record, sample);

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
			   &(struct host_sample){ .roce = *host });
}

struct value host_sample_value(const struct host_sample *sample)
{
	return saved_value(VIEW_VERSION, &host_sample_record, sample);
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

static char *read_record(const struct record *record, const char *text, struct host_sample *sample)
{
	struct json_reader json;
	char *error;

	json_reader_open(&json, text, HOST_FILE_LIMIT);
	error = record_load(record, &json, sample);
	json_reader_close(&json);
	if (!*json.error)
		return error;
	free(error);
	return reader_error(&json);
}

static char *parse(struct host_sample *sample, const char *text)
{
	u64 version;
	char *error = read_version(text, &version);

	if (!error)
		error = read_record(version == VIEW_VERSION ? &host_sample_record : &settings_record,
				    text, sample);
	if (error)
		return error;
	if (version == SETTINGS_VERSION)
		sample->ports.unknown = xstrdup("'fabctl roce show' saves only the settings");
	for_each(port, &sample->ports)
		qp_list_sort(&port->qps);
	sample_fill_netdevs(sample);
	for_each(port, &sample->roce.ports)
		if (!port->links.count)
			return xasprintf("%s has no link", port->device);
	return NULL;
}

char *host_sample_check(const char *text)
{
	struct host_sample sample = {};
	char *error = parse(&sample, text);

	host_sample_free(&sample);
	return error;
}

int host_sample_load(struct host_sample *sample, const char *path, char **why)
{
	size_t size;
	char *text = file_read(path, HOST_FILE_LIMIT, &size, why), *error;

	*sample = (struct host_sample){};
	if (!text)
		return STATUS_USAGE;
	if (strlen(text) != size)
		error = xstrdup("it has a NUL byte, as text in UTF-16 does");
	else
		error = size ? parse(sample, skip_bom(text)) : xstrdup("it is empty");
	free(text);
	if (!error)
		return STATUS_OK;
	*why = xasprintf("%s is no saved host: %s", path, error);
	free(error);
	return STATUS_USAGE;
}

void host_sample_free(struct host_sample *sample)
{
	record_free(&host_sample_record, sample);
}
