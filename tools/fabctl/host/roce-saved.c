// SPDX-License-Identifier: GPL-2.0
/* The tables by which a host is printed as JSON, and read back. */

#include <stdlib.h>
#include <string.h>

#include "host/roce-saved.h"
#include "lib/file.h"
#include "lib/json.h"

#define FORMAT		"fabctl-host"
#define VERSION		1
#define MAX_FILE_SIZE	(8 << 20)
#define MAX_PORTS	1024
#define MAX_MEMBERS	64	/* of a bond */
#define MAX_ITEMS	8192

#define LAST		(PRIORITIES - 1)

const char * const dcbx_owner_names[] = { "host", "firmware", "lldpad", NULL };
const char * const roce_version_names[] = { "v1", "v2", NULL };
const char * const scheduling_names[] = { "strict", "shaped", "vendor", "ets", NULL };

static const struct record ets = READING(roce_ets,
	{ OF(roce_ets, classes), MEMBER_NUMBER, PRIORITIES },
	{ OF(roce_ets, class_of), MEMBER_NUMBER, LAST, PRIORITIES },
	{ OF(roce_ets, scheduling), MEMBER_NAME, 0, PRIORITIES, .names = scheduling_names },
	{ OF(roce_ets, share), MEMBER_NUMBER, UINT8_MAX, PRIORITIES });

static const struct record rates = READING(roce_rates,
	{ OF(roce_rates, mbits), MEMBER_NUMBER, ANY, PRIORITIES });

static const struct record app = READING(roce_app,
	{ OF(roce_app, dscp), MEMBER_NUMBER, LAST, DSCPS, true },
	{ OF(roce_app, roce), MEMBER_NUMBER, LAST, 0, true });

static const struct record pfc = READING(roce_pfc,
	{ OF(roce_pfc, priorities), MEMBER_BITS, LAST },
	{ OF(roce_pfc, cable), MEMBER_NUMBER, UINT16_MAX, 0, true });

static const struct record buffers = READING(roce_buffers,
	{ OF(roce_buffers, buffer_of), MEMBER_NUMBER, LAST, PRIORITIES },
	{ OF(roce_buffers, bytes), MEMBER_NUMBER, UINT32_MAX, PRIORITIES },
	{ OF(roce_buffers, total), MEMBER_NUMBER, UINT32_MAX });

static const struct record dcbx = READING(roce_dcbx,
	{ OF(roce_dcbx, owner), MEMBER_NAME, .names = dcbx_owner_names });

static const struct record global_pause = READING(roce_pause,
	{ OF(roce_pause, rx), MEMBER_BOOL },
	{ OF(roce_pause, tx), MEMBER_BOOL });

static const struct record watchdog = READING(roce_watchdog,
	{ OF(roce_watchdog, milliseconds), MEMBER_NUMBER, UINT16_MAX });

static const struct record dcqcn = READING(roce_dcqcn,
	{ OF(roce_dcqcn, sender), MEMBER_BITS, LAST },
	{ OF(roce_dcqcn, receiver), MEMBER_BITS, LAST });

static const struct record cnp = READING(roce_cnp,
	{ OF(roce_cnp, dscp), MEMBER_NUMBER, DSCPS - 1 },
	{ OF(roce_cnp, priority), MEMBER_NUMBER, LAST, 0, true });

static const struct record parameter = PLAIN(roce_parameter,
	{ OF(roce_parameter, name), MEMBER_STRING },
	{ OF(roce_parameter, value), MEMBER_NUMBER, ANY });

static const struct record tuning = READING(roce_tuning,
	{ OF(roce_tuning, items), MEMBER_LIST, UINT8_MAX, .record = &parameter });

static const struct record traffic = READING(roce_traffic,
	{ OF(roce_traffic, rdma_rx), MEMBER_NUMBER, ANY },
	{ OF(roce_traffic, rdma_tx), MEMBER_NUMBER, ANY },
	{ OF(roce_traffic, rx), MEMBER_NUMBER, ANY, PRIORITIES },
	{ OF(roce_traffic, tx), MEMBER_NUMBER, ANY, PRIORITIES },
	{ OF(roce_traffic, discards), MEMBER_NUMBER, ANY, PRIORITIES, true },
	{ OF(roce_traffic, storms), MEMBER_NUMBER, ANY, 0, true });

static const struct record peer = READING(roce_peer,
	{ OF(roce_peer, name), MEMBER_STRING, .nullable = true },
	{ OF(roce_peer, pfc), MEMBER_BITS, LAST, 0, true },
	{ OF(roce_peer, app), MEMBER_RECORD, .record = &app });

static const struct record edpm = READING(roce_edpm,
	{ OF(roce_edpm, classes), MEMBER_BITS, LAST },
	{ OF(roce_edpm, roce_class), MEMBER_NUMBER, LAST },
	{ OF(roce_edpm, off_reason), MEMBER_STRING, .nullable = true });

const struct record roce_link_record = PLAIN(roce_link,
	{ OF(roce_link, netdev), MEMBER_STRING, .nullable = true },
	{ OF(roce_link, device), MEMBER_STRING, .nullable = true },
	{ OF(roce_link, driver), MEMBER_STRING, .nullable = true },
	{ OF(roce_link, pci), MEMBER_STRING, .nullable = true },
	{ OF(roce_link, up), MEMBER_BOOL },
	{ OF(roce_link, mtu), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ OF(roce_link, max_mtu), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ OF(roce_link, mbits), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ OF(roce_link, app), MEMBER_RECORD, .record = &app },
	{ OF(roce_link, ets), MEMBER_RECORD, .record = &ets },
	{ OF(roce_link, rates), MEMBER_RECORD, .record = &rates },
	{ OF(roce_link, buffers), MEMBER_RECORD, .record = &buffers },
	{ OF(roce_link, pfc), MEMBER_RECORD, .record = &pfc },
	{ OF(roce_link, pause), MEMBER_RECORD, .record = &global_pause },
	{ OF(roce_link, watchdog), MEMBER_RECORD, .record = &watchdog },
	{ OF(roce_link, dcbx), MEMBER_RECORD, .record = &dcbx },
	{ OF(roce_link, dcqcn), MEMBER_RECORD, .record = &dcqcn },
	{ OF(roce_link, cnp), MEMBER_RECORD, .record = &cnp },
	{ OF(roce_link, tuning), MEMBER_RECORD, .record = &tuning },
	{ OF(roce_link, edpm), MEMBER_POINTER, .record = &edpm },
	{ OF(roce_link, traffic), MEMBER_POINTER, .record = &traffic },
	{ OF(roce_link, peer), MEMBER_POINTER, .record = &peer });

static const struct record cm = READING(roce_cm,
	{ OF(roce_cm, tos), MEMBER_NUMBER, UINT8_MAX },
	{ OF(roce_cm, version), MEMBER_NAME, .names = roce_version_names });

static const struct record gid = PLAIN(roce_gid,
	{ OF(roce_gid, index), MEMBER_NUMBER, UINT32_MAX },
	{ OF(roce_gid, version), MEMBER_NAME, .names = roce_version_names },
	{ OF(roce_gid, address), MEMBER_STRING },
	{ OF(roce_gid, netdev), MEMBER_STRING, .nullable = true });

static const struct record gids = READING(roce_gids,
	{ OF(roce_gids, items), MEMBER_LIST, MAX_PORTS, .record = &gid });

static const struct record interface = PLAIN(roce_interface,
	{ OF(roce_interface, name), MEMBER_STRING },
	{ OF(roce_interface, mtu), MEMBER_NUMBER, UINT32_MAX },
	{ OF(roce_interface, vlan), MEMBER_NUMBER, UINT16_MAX, 0, true },
	{ OF(roce_interface, egress), MEMBER_NUMBER, LAST, PRIORITIES, true });

static const struct record qp_group = PLAIN(roce_qp_group,
	{ OF(roce_qp_group, pid), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ OF(roce_qp_group, name), MEMBER_STRING, .nullable = true },
	{ OF(roce_qp_group, kernel), MEMBER_BOOL },
	{ OF(roce_qp_group, dscp), MEMBER_NUMBER, DSCPS - 1 },
	{ OF(roce_qp_group, sl), MEMBER_NUMBER, LAST },
	{ OF(roce_qp_group, gid), MEMBER_NUMBER, UINT32_MAX },
	{ OF(roce_qp_group, count), MEMBER_NUMBER, UINT32_MAX });

static const struct record qps = READING(roce_qps,
	{ OF(roce_qps, items), MEMBER_LIST, MAX_ITEMS, .record = &qp_group },
	{ OF(roce_qps, unseen), MEMBER_NUMBER, UINT32_MAX });

const struct record roce_port_record = PLAIN(roce_port,
	{ OF(roce_port, device), MEMBER_STRING },
	{ "port", offsetof(struct roce_port, number), MEMBER_NUMBER, UINT32_MAX },
	{ OF(roce_port, pci), MEMBER_STRING, .nullable = true },
	{ OF(roce_port, netdev), MEMBER_STRING, .nullable = true },
	{ OF(roce_port, is_virtual), MEMBER_BOOL },
	{ OF(roce_port, interfaces), MEMBER_LIST, MAX_ITEMS, .record = &interface },
	{ OF(roce_port, gids), MEMBER_RECORD, .record = &gids },
	{ OF(roce_port, cm), MEMBER_RECORD, .record = &cm },
	{ OF(roce_port, qps), MEMBER_POINTER, .record = &qps },
	{ OF(roce_port, traffic), MEMBER_POINTER, .record = &traffic },
	{ OF(roce_port, links), MEMBER_LIST, MAX_MEMBERS, .record = &roce_link_record });

const struct record roce_host_record = PLAIN(roce_host,
	{ OF(roce_host, lldpad), MEMBER_BOOL },
	{ OF(roce_host, ports), MEMBER_LIST, MAX_PORTS, .record = &roce_port_record });

struct value roce_host_value(const struct roce_host *host)
{
	struct value value = value_new(VALUE_OBJECT);

	value_add(&value, "format", value_string(FORMAT));
	value_add(&value, "version", value_number(VERSION));
	value_add(&value, "roce", record_value(&roce_host_record, host));
	return value;
}

/* Gives NULL, or what is wrong. */
static char *load(struct roce_host *host, struct json_object *json)
{
	struct json_object *version = json_object_object_get(json, "version");
	char *error, *placed;

	if (!same_string(json_object_get_string(json_object_object_get(json, "format")), FORMAT))
		return xstrdup("'fabctl roce show --json' did not write it");
	if (!json_object_is_type(version, json_type_int) || json_object_get_int(version) != VERSION)
		return xasprintf("its version is %s, and this fabctl reads %d",
				 json_object_to_json_string(version), VERSION);

	error = record_load(&roce_host_record, json_object_object_get(json, "roce"), host);
	if (error) {
		placed = xasprintf(".roce%s", error);
		free(error);
		return placed;
	}
	for_each(port, &host->ports)
		if (!port->links.count)
			return xasprintf("%s has no link", port->device);
	return NULL;
}

int roce_host_load(struct roce_host *host, const char *path, char **why)
{
	struct json_reader reader;
	struct json_object *json;
	char *text, *error;
	size_t size;

	*host = (struct roce_host){};
	text = file_read(path, MAX_FILE_SIZE, &size, why);
	if (!text)
		return STATUS_USAGE;

	json_reader_open(&reader, skip_bom(text));
	json = json_read_value(&reader);
	json_reader_close(&reader);
	if (strlen(text) != size)
		error = xstrdup("it has a NUL byte, as text in UTF-16 does");
	else if (reader.error)
		error = xasprintf("%s at byte %td", reader.error, reader.at - text);
	else
		error = load(host, json);
	json_object_put(json);
	free(text);
	if (!error)
		return STATUS_OK;
	*why = xasprintf("%s is no saved host: %s", path, error);
	free(error);
	return STATUS_USAGE;
}

void roce_host_free(struct roce_host *host)
{
	record_free(&roce_host_record, host);
}
