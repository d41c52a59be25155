// SPDX-License-Identifier: GPL-2.0
/* The tables by which a host's RoCE settings are printed as JSON, and read back. */

#include "host/roce.h"

#define MAX_MEMBERS	64	/* of a bond */
#define MAX_ITEMS	8192
#define MAX_QP_GROUPS	65536
#define MAX_PARAMETERS	64

#define LAST		(PRIORITIES - 1)

const char * const dcbx_owner_names[] = { "host", "firmware", "lldpad", NULL };
const char * const roce_version_names[] = { "v1", "v2", NULL };
const char * const tsa_names[] = { "strict", "shaped", "vendor", "ets", NULL };

static const struct record ets = READING(roce_ets,
	{ "classes", OF(roce_ets, ets_cap), MEMBER_NUMBER, PRIORITIES },
	{ "class_of", OF(roce_ets, prio_tc), MEMBER_NUMBER, LAST, PRIORITIES },
	{ "scheduling", OF(roce_ets, tsa), MEMBER_NAME, 0, PRIORITIES,
	  .names = tsa_names },
	{ "share", OF(roce_ets, tc_bw), MEMBER_NUMBER, UINT8_MAX, PRIORITIES });

static const struct record rates = READING(roce_rates,
	{ "mbits", OF(roce_rates, mbits), MEMBER_NUMBER, ANY, PRIORITIES });

static const struct record app = READING(roce_app,
	{ "dscp", OF(roce_app, dscp), MEMBER_NUMBER, LAST, DSCPS, true },
	{ "roce", OF(roce_app, roce), MEMBER_NUMBER, LAST, 0, true });

static const struct record pfc = CODED_READING(roce_pfc,
	{ "priorities", OF(roce_pfc, priorities), MEMBER_BITS, LAST },
	{ "cable", OF(roce_pfc, cable), MEMBER_NUMBER, UINT16_MAX, 0, true });

static const struct record buffers = READING(roce_buffers,
	{ "buffer_of", OF(roce_buffers, prio_buffer), MEMBER_NUMBER, LAST, PRIORITIES },
	{ "bytes", OF(roce_buffers, buffer_size), MEMBER_NUMBER, UINT32_MAX, PRIORITIES },
	{ "total", OF(roce_buffers, total_size), MEMBER_NUMBER, UINT32_MAX });

static const struct record dcbx = READING(roce_dcbx,
	{ "owner", OF(roce_dcbx, owner), MEMBER_NAME, .names = dcbx_owner_names });

static const struct record global_pause = READING(roce_pause,
	{ "rx", OF(roce_pause, rx), MEMBER_BOOL },
	{ "tx", OF(roce_pause, tx), MEMBER_BOOL });

static const struct record watchdog = READING(roce_watchdog,
	{ "milliseconds", OF(roce_watchdog, milliseconds), MEMBER_NUMBER, UINT16_MAX });

static const struct record dcqcn = READING(roce_dcqcn,
	{ "sender", OF(roce_dcqcn, sender), MEMBER_BITS, LAST },
	{ "receiver", OF(roce_dcqcn, receiver), MEMBER_BITS, LAST });

static const struct record cnp = READING(roce_cnp,
	{ "dscp", OF(roce_cnp, dscp), MEMBER_NUMBER, DSCPS - 1 },
	{ "priority", OF(roce_cnp, priority), MEMBER_NUMBER, LAST, 0, true });

static const struct record parameter = PLAIN(roce_parameter,
	{ "name", OF(roce_parameter, name), MEMBER_STRING },
	{ "value", OF(roce_parameter, value), MEMBER_NUMBER, ANY });

static const struct record tuning = READING(roce_tuning,
	{ "items", OF(roce_tuning, items), MEMBER_LIST, MAX_PARAMETERS, .record = &parameter });

const struct record roce_traffic_record = CODED_READING(roce_traffic,
	{ "rdma_rx", OF(roce_traffic, rdma_rx), MEMBER_NUMBER, ANY },
	{ "rdma_tx", OF(roce_traffic, rdma_tx), MEMBER_NUMBER, ANY },
	{ "rx", OF(roce_traffic, rx), MEMBER_NUMBER, ANY, PRIORITIES },
	{ "tx", OF(roce_traffic, tx), MEMBER_NUMBER, ANY, PRIORITIES },
	{ "discards", OF(roce_traffic, discards), MEMBER_NUMBER, ANY, PRIORITIES, true },
	{ "storms", OF(roce_traffic, storms), MEMBER_NUMBER, ANY, 0, true });

static const struct record peer = READING(roce_peer,
	{ "name", OF(roce_peer, name), MEMBER_STRING, .nullable = true },
	{ "pfc", OF(roce_peer, pfc), MEMBER_BITS, LAST, 0, true },
	{ "app", OF(roce_peer, app), MEMBER_RECORD, .record = &app });

static const struct record edpm = READING(roce_edpm,
	{ "classes", OF(roce_edpm, classes), MEMBER_BITS, LAST },
	{ "roce_class", OF(roce_edpm, roce_class), MEMBER_NUMBER, LAST },
	{ "off_reason", OF(roce_edpm, off_reason), MEMBER_STRING, .nullable = true });

const struct record roce_link_record = PLAIN(roce_link,
	{ "netdev", OF(roce_link, netdev), MEMBER_STRING, .nullable = true },
	{ "device", OF(roce_link, device), MEMBER_STRING, .nullable = true },
	{ "driver", OF(roce_link, driver), MEMBER_STRING, .nullable = true },
	{ "pci", OF(roce_link, pci), MEMBER_STRING, .nullable = true },
	{ "up", OF(roce_link, up), MEMBER_BOOL },
	{ "mtu", OF(roce_link, mtu), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ "max_mtu", OF(roce_link, max_mtu), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ "mbits", OF(roce_link, mbits), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ "app", OF(roce_link, app), MEMBER_RECORD, .record = &app },
	{ "ets", OF(roce_link, ets), MEMBER_RECORD, .record = &ets },
	{ "rates", OF(roce_link, rates), MEMBER_RECORD, .record = &rates },
	{ "buffers", OF(roce_link, buffers), MEMBER_RECORD, .record = &buffers },
	{ "pfc", OF(roce_link, pfc), MEMBER_RECORD, .record = &pfc },
	{ "pause", OF(roce_link, pause), MEMBER_RECORD, .record = &global_pause },
	{ "watchdog", OF(roce_link, watchdog), MEMBER_RECORD, .record = &watchdog },
	{ "dcbx", OF(roce_link, dcbx), MEMBER_RECORD, .record = &dcbx },
	{ "dcqcn", OF(roce_link, dcqcn), MEMBER_RECORD, .record = &dcqcn },
	{ "cnp", OF(roce_link, cnp), MEMBER_RECORD, .record = &cnp },
	{ "tuning", OF(roce_link, tuning), MEMBER_RECORD, .record = &tuning },
	{ "edpm", OF(roce_link, edpm), MEMBER_POINTER, .record = &edpm },
	{ "traffic", OF(roce_link, traffic), MEMBER_POINTER, .record = &roce_traffic_record },
	{ "peer", OF(roce_link, peer), MEMBER_POINTER, .record = &peer });

static const struct record cm = READING(roce_cm,
	{ "tos", OF(roce_cm, tos), MEMBER_NUMBER, UINT8_MAX },
	{ "version", OF(roce_cm, version), MEMBER_NAME, .names = roce_version_names });

static const struct record forced_rule = PLAIN(roce_forced_rule,
	{ "match", OF(roce_forced_rule, match), MEMBER_STRING },
	{ "tos", OF(roce_forced_rule, tos), MEMBER_NUMBER, UINT8_MAX });

static const struct record forced = READING(roce_forced,
	{ "tos", OF(roce_forced, tos), MEMBER_NUMBER, UINT8_MAX, 0, true },
	{ "rules", OF(roce_forced, rules), MEMBER_LIST, MAX_ITEMS, .record = &forced_rule });

static const struct record gid = PLAIN(roce_gid,
	{ "index", OF(roce_gid, index), MEMBER_NUMBER, UINT32_MAX },
	{ "version", OF(roce_gid, version), MEMBER_NAME, .names = roce_version_names },
	{ "address", OF(roce_gid, address), MEMBER_STRING },
	{ "netdev", OF(roce_gid, netdev), MEMBER_STRING, .nullable = true });

static const struct record gids = READING(roce_gids,
	{ "items", OF(roce_gids, items), MEMBER_LIST, MAX_ITEMS, .record = &gid });

static const struct record interface = PLAIN(roce_interface,
	{ "name", OF(roce_interface, name), MEMBER_STRING },
	{ "mtu", OF(roce_interface, mtu), MEMBER_NUMBER, UINT32_MAX },
	{ "vlan", OF(roce_interface, vlan), MEMBER_NUMBER, UINT16_MAX, 0, true },
	{ "egress", OF(roce_interface, egress), MEMBER_NUMBER, LAST, PRIORITIES, true });

static const struct record qp_group = PLAIN(roce_qp_group,
	{ "pid", OF(roce_qp_group, pid), MEMBER_NUMBER, UINT32_MAX, 0, true },
	{ "name", OF(roce_qp_group, name), MEMBER_STRING, .nullable = true },
	{ "kernel", OF(roce_qp_group, kernel), MEMBER_BOOL },
	{ "dscp", OF(roce_qp_group, dscp), MEMBER_NUMBER, DSCPS - 1 },
	{ "sl", OF(roce_qp_group, sl), MEMBER_NUMBER, LAST },
	{ "gid", OF(roce_qp_group, gid), MEMBER_NUMBER, UINT32_MAX },
	{ "count", OF(roce_qp_group, count), MEMBER_NUMBER, UINT32_MAX });

const struct record roce_qps_record = READING(roce_qps,
	{ "items", OF(roce_qps, items), MEMBER_LIST, MAX_QP_GROUPS, .record = &qp_group },
	{ "unseen", OF(roce_qps, unseen), MEMBER_NUMBER, UINT32_MAX });

const struct record roce_port_record = PLAIN(roce_port,
	{ "device", OF(roce_port, device), MEMBER_STRING },
	{ "port", OF(roce_port, number), MEMBER_NUMBER, UINT32_MAX },
	{ "pci", OF(roce_port, pci), MEMBER_STRING, .nullable = true },
	{ "netdev", OF(roce_port, netdev), MEMBER_STRING, .nullable = true },
	{ "is_virtual", OF(roce_port, is_virtual), MEMBER_BOOL },
	{ "interfaces", OF(roce_port, interfaces), MEMBER_LIST, MAX_ITEMS, .record = &interface },
	{ "gids", OF(roce_port, gids), MEMBER_RECORD, .record = &gids },
	{ "cm", OF(roce_port, cm), MEMBER_RECORD, .record = &cm },
	{ "forced_tos", OF(roce_port, forced_tos), MEMBER_POINTER, .record = &forced,
	  .optional = true },
	{ "qps", OF(roce_port, qps), MEMBER_POINTER, .record = &roce_qps_record },
	{ "traffic", OF(roce_port, traffic), MEMBER_POINTER, .record = &roce_traffic_record },
	{ "links", OF(roce_port, links), MEMBER_LIST, MAX_MEMBERS, .record = &roce_link_record });

const struct record roce_host_record = READING(roce_host,
	{ "lldpad", OF(roce_host, lldpad), MEMBER_BOOL },
	{ "ports", OF(roce_host, ports), MEMBER_LIST, MAX_SAVED_PORTS,
	  .record = &roce_port_record });

struct roce_port roce_port_copy(const struct roce_port *port)
{
	struct roce_port copy;

	record_copy(&roce_port_record, &copy, port);
	return copy;
}

void roce_port_free(struct roce_port *port)
{
	record_free(&roce_port_record, port);
}

void roce_host_free(struct roce_host *host)
{
	record_free(&roce_host_record, host);
}
