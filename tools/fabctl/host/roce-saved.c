// SPDX-License-Identifier: GPL-2.0
/* The tables by which a host's RoCE settings are printed as JSON, and read back. */

#include "host/roce-saved.h"

#define MAX_MEMBERS	64	/* of a bond */
#define MAX_ITEMS	8192
#define MAX_QP_GROUPS	65536
#define MAX_PARAMETERS	64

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
	{ OF(roce_tuning, items), MEMBER_LIST, MAX_PARAMETERS, .record = &parameter });

const struct record roce_traffic_record = READING(roce_traffic,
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
	{ OF(roce_link, traffic), MEMBER_POINTER, .record = &roce_traffic_record },
	{ OF(roce_link, peer), MEMBER_POINTER, .record = &peer });

static const struct record cm = READING(roce_cm,
	{ OF(roce_cm, tos), MEMBER_NUMBER, UINT8_MAX },
	{ OF(roce_cm, version), MEMBER_NAME, .names = roce_version_names });

static const struct record forced_rule = PLAIN(roce_forced_rule,
	{ OF(roce_forced_rule, match), MEMBER_STRING },
	{ OF(roce_forced_rule, tos), MEMBER_NUMBER, UINT8_MAX });

static const struct record forced = READING(roce_forced,
	{ OF(roce_forced, tos), MEMBER_NUMBER, UINT8_MAX, 0, true },
	{ OF(roce_forced, rules), MEMBER_LIST, MAX_ITEMS, .record = &forced_rule });

static const struct record gid = PLAIN(roce_gid,
	{ OF(roce_gid, index), MEMBER_NUMBER, UINT32_MAX },
	{ OF(roce_gid, version), MEMBER_NAME, .names = roce_version_names },
	{ OF(roce_gid, address), MEMBER_STRING },
	{ OF(roce_gid, netdev), MEMBER_STRING, .nullable = true });

static const struct record gids = READING(roce_gids,
	{ OF(roce_gids, items), MEMBER_LIST, MAX_ITEMS, .record = &gid });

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

const struct record roce_qps_record = READING(roce_qps,
	{ OF(roce_qps, items), MEMBER_LIST, MAX_QP_GROUPS, .record = &qp_group },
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
	{ OF(roce_port, forced_tos), MEMBER_POINTER, .record = &forced, .optional = true },
	{ OF(roce_port, qps), MEMBER_POINTER, .record = &roce_qps_record },
	{ OF(roce_port, traffic), MEMBER_POINTER, .record = &roce_traffic_record },
	{ OF(roce_port, links), MEMBER_LIST, MAX_MEMBERS, .record = &roce_link_record });

const struct record roce_host_record = READING(roce_host,
	{ OF(roce_host, lldpad), MEMBER_BOOL },
	{ OF(roce_host, ports), MEMBER_LIST, MAX_SAVED_PORTS, .record = &roce_port_record });

void roce_host_free(struct roce_host *host)
{
	record_free(&roce_host_record, host);
}
