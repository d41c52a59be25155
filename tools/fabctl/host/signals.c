// SPDX-License-Identifier: GPL-2.0
/*
 * The counters of mlx5, rxe, bnxt_re, irdma, efa and qede that the diagnoses use. What each
 * means stands in the catalogue, and a test holds these names to it.
 */

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "host/signals.h"

#define PRIORITY_MARK	"[0-7]"

const struct signal_name signal_names[] = {
	{ SIGNAL_SENT_BYTES, FROM_RDMA, "sent_bytes" },
	{ SIGNAL_SENT_BYTES, FROM_RDMA, "tx_bytes" },
	{ SIGNAL_SENT_BYTES, FROM_RDMA, "ip[46]OutOctets" },
	{ SIGNAL_SENT_BYTES, FROM_LINK, "tx_vport_rdma_unicast_bytes" },
	{ SIGNAL_SENT_BYTES, FROM_LINK, "port_xmit_data", 4 },
	{ SIGNAL_RECEIVED_BYTES, FROM_RDMA, "rcvd_bytes" },
	{ SIGNAL_RECEIVED_BYTES, FROM_RDMA, "rx_bytes" },
	{ SIGNAL_RECEIVED_BYTES, FROM_RDMA, "ip[46]InOctets" },
	{ SIGNAL_RECEIVED_BYTES, FROM_LINK, "rx_vport_rdma_unicast_bytes" },
	{ SIGNAL_RECEIVED_BYTES, FROM_LINK, "port_rcv_data", 4 },
	{ SIGNAL_SENT_PACKETS, FROM_RDMA, "sent_pkts" },
	{ SIGNAL_SENT_PACKETS, FROM_RDMA, "tx_pkts" },
	{ SIGNAL_SENT_PACKETS, FROM_LINK, "tx_vport_rdma_unicast_packets" },
	{ SIGNAL_SENT_PACKETS, FROM_LINK, "port_xmit_packets" },
	{ SIGNAL_RECEIVED_PACKETS, FROM_RDMA, "rcvd_pkts" },
	{ SIGNAL_RECEIVED_PACKETS, FROM_RDMA, "rx_pkts" },
	{ SIGNAL_RECEIVED_PACKETS, FROM_LINK, "rx_vport_rdma_unicast_packets" },
	{ SIGNAL_RECEIVED_PACKETS, FROM_LINK, "port_rcv_packets" },
	{ SIGNAL_NETDEV_SENT, FROM_KERNEL, "tx_bytes" },
	{ SIGNAL_NETDEV_RECEIVED, FROM_KERNEL, "rx_bytes" },
	{ SIGNAL_PRIORITY_SENT, FROM_LINK, "tx_prio[0-7]_bytes" },
	{ SIGNAL_PRIORITY_RECEIVED, FROM_LINK, "rx_prio[0-7]_bytes" },

	{ SIGNAL_EXHAUSTED, FROM_RDMA, "req_transport_retries_exceeded" },
	{ SIGNAL_EXHAUSTED, FROM_RDMA, "retry_exceeded_err" },
	{ SIGNAL_EXHAUSTED, FROM_RDMA, "max_retry_exceeded" },
	{ SIGNAL_EXHAUSTED, FROM_RDMA, "unresponsive_remote_events" },
	{ SIGNAL_TIMEOUTS, FROM_RDMA, "local_ack_timeout_err" },
	{ SIGNAL_TIMEOUTS, FROM_RDMA, "completer_retry_err" },
	{ SIGNAL_TIMEOUTS, FROM_RDMA, "to_retransmits" },
	{ SIGNAL_TIMEOUTS, FROM_RDMA, "RTO" },
	{ SIGNAL_TIMEOUTS, FROM_RDMA, "retrans_timeout_events" },
	{ SIGNAL_LOST_OUTWARD, FROM_RDMA, "packet_seq_err" },
	{ SIGNAL_LOST_OUTWARD, FROM_RDMA, "implied_nak_seq_err" },
	{ SIGNAL_LOST_OUTWARD, FROM_RDMA, "rcvd_seq_err" },
	{ SIGNAL_LOST_OUTWARD, FROM_RDMA, "seq_err_naks_rcvd" },
	{ SIGNAL_LOST_OUTWARD, FROM_RDMA, "Nak Sequence Error" },
	{ SIGNAL_LOST_OUTWARD, FROM_RDMA, "RetransSegs" },
	{ SIGNAL_LOST_INWARD, FROM_RDMA, "out_of_sequence" },
	{ SIGNAL_LOST_INWARD, FROM_RDMA, "out_of_seq_request" },
	{ SIGNAL_LOST_INWARD, FROM_RDMA, "oos_drop_count" },
	{ SIGNAL_LOST_INWARD, FROM_RDMA, "Rcvd Out of order packets" },
	{ SIGNAL_LOST_INWARD, FROM_RDMA, "rx_drops" },
	{ SIGNAL_DUPLICATES, FROM_RDMA, "duplicate_request" },
	{ SIGNAL_DISCARDS, FROM_LINK, "rx_prio[0-7]_discards" },
	{ SIGNAL_UNSENT, FROM_LINK, "port_xmit_discards", 0, UINT16_MAX },

	{ SIGNAL_RNR_EXHAUSTED, FROM_RDMA, "req_rnr_retries_exceeded" },
	{ SIGNAL_RNR_EXHAUSTED, FROM_RDMA, "retry_rnr_exceeded_err" },
	{ SIGNAL_PEER_NOT_READY, FROM_RDMA, "rnr_nak_retry_err" },
	{ SIGNAL_PEER_NOT_READY, FROM_RDMA, "rcvd_rnr_err" },
	{ SIGNAL_PEER_NOT_READY, FROM_RDMA, "rnr_naks_rcvd" },
	{ SIGNAL_PEER_NOT_READY, FROM_RDMA, "RNR received" },
	{ SIGNAL_NOT_READY, FROM_RDMA, "out_of_buffer" },
	{ SIGNAL_NOT_READY, FROM_RDMA, "send_rnr_err" },
	{ SIGNAL_NOT_READY, FROM_RDMA, "rx_out_of_buffer" },
	{ SIGNAL_NOT_READY, FROM_RDMA, "RNR sent" },

	{ SIGNAL_REQUEST_ERRORS, FROM_RDMA, "req_cqe_error" },
	{ SIGNAL_REQUEST_FLUSHES, FROM_RDMA, "req_cqe_flush_error" },
	{ SIGNAL_RESPONSE_ERRORS, FROM_RDMA, "resp_cqe_error" },
	{ SIGNAL_RESPONSE_FLUSHES, FROM_RDMA, "resp_cqe_flush_error" },
	{ SIGNAL_LOCAL_PROTECTION, FROM_RDMA, "req_local_protection" },
	{ SIGNAL_LOCAL_PROTECTION, FROM_RDMA, "resp_local_protection" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "req_remote_access_errors" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "req_remote_invalid_request" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "req_remote_operation_errors" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "req_local_length_error" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "local_operation_error" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "req_mw_binding" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "cq_overflow" },
	{ SIGNAL_OWN_MISTAKES, FROM_RDMA, "remote_access_err" },
	{ SIGNAL_PEER_MISTAKES, FROM_RDMA, "resp_remote_access_errors" },
	{ SIGNAL_PEER_MISTAKES, FROM_RDMA, "resp_remote_invalid_request" },
	{ SIGNAL_PEER_MISTAKES, FROM_RDMA, "resp_local_length_error" },
	{ SIGNAL_PEER_MISTAKES, FROM_RDMA, "res_rx_invalid_rkey" },
	{ SIGNAL_PEER_MISTAKES, FROM_RDMA, "res_tx_invalid_rkey" },

	{ SIGNAL_MARKS, FROM_RDMA, "np_ecn_marked_roce_packets" },
	{ SIGNAL_MARKS, FROM_RDMA, "rx_ecn_marked_pkts" },
	{ SIGNAL_MARKS, FROM_RDMA, "RxECNMrkd" },
	{ SIGNAL_CNPS_SENT, FROM_RDMA, "np_cnp_sent" },
	{ SIGNAL_CNPS_SENT, FROM_RDMA, "np_cnp_pkts" },
	{ SIGNAL_CNPS_SENT, FROM_RDMA, "tx_cnp_pkts" },
	{ SIGNAL_CNPS_SENT, FROM_RDMA, "cnpSent" },
	{ SIGNAL_CNPS_HANDLED, FROM_RDMA, "rp_cnp_handled" },
	{ SIGNAL_CNPS_HANDLED, FROM_RDMA, "rx_cnp_pkts" },
	{ SIGNAL_CNPS_HANDLED, FROM_RDMA, "cnpHandled" },
	{ SIGNAL_CNPS_IGNORED, FROM_RDMA, "rp_cnp_ignored" },
	{ SIGNAL_CNPS_IGNORED, FROM_RDMA, "cnpIgnored" },
	{ SIGNAL_PAUSED, FROM_LINK, "rx_prio[0-7]_pause_duration" },
	{ SIGNAL_PAUSED, FROM_LINK, "rx_global_pause_duration" },
	{ SIGNAL_PAUSING, FROM_LINK, "tx_prio[0-7]_pause_duration" },
	{ SIGNAL_PAUSING, FROM_LINK, "tx_global_pause_duration" },
	{ SIGNAL_STALLS, FROM_LINK, "tx_pause_storm_warning_events" },
	{ SIGNAL_STORMS, FROM_LINK, "tx_pause_storm_error_events" },
	{ SIGNAL_WAITS, FROM_LINK, "port_xmit_wait", 0, UINT32_MAX },

	{ SIGNAL_FLAPS, FROM_RDMA, "link_downed" },
	{ SIGNAL_FLAPS, FROM_LINK, "link_down_events_phy" },
	{ SIGNAL_FLAPS, FROM_LINK, "link_downed", 0, UINT8_MAX },
	{ SIGNAL_CARRIER_LOST, FROM_KERNEL, "carrier_down_count" },
	{ SIGNAL_CARRIER_FOUND, FROM_KERNEL, "carrier_up_count" },
	{ SIGNAL_RECOVERIES, FROM_LINK, "link_error_recovery", 0, UINT8_MAX },
	{ SIGNAL_DAMAGED, FROM_RDMA, "CRC errors" },
	{ SIGNAL_DAMAGED, FROM_LINK, "rx_crc_errors_phy" },
	{ SIGNAL_DAMAGED, FROM_LINK, "rx_symbol_err_phy" },
	{ SIGNAL_DAMAGED, FROM_LINK, "rx_crc_errors" },
	{ SIGNAL_DAMAGED, FROM_LINK, "port_rcv_errors", 0, UINT16_MAX },
	{ SIGNAL_BAD_BITS, FROM_LINK, "rx_pcs_symbol_err_phy" },
	{ SIGNAL_SYMBOLS, FROM_LINK, "symbol_error", 0, UINT16_MAX },
	{ SIGNAL_LINK_FAULTS, FROM_LINK, "local_link_integrity_errors", 0, 15 },
	{ SIGNAL_LINK_FAULTS, FROM_LINK, "excessive_buffer_overrun_errors", 0, 15 },
	{ SIGNAL_MODULE, FROM_LINK, "module_unplug" },
	{ SIGNAL_MODULE, FROM_LINK, "module_high_temp" },
	{ SIGNAL_MODULE, FROM_LINK, "module_bad_shorted" },

	{ SIGNAL_BUS_STALLS, FROM_LINK, "outbound_pci_stalled_rd_events" },
	{ SIGNAL_BUS_STALLS, FROM_LINK, "outbound_pci_stalled_wr_events" },
	{ SIGNAL_BUS_STALLS, FROM_LINK, "outbound_pci_buffer_overflow" },
	{ SIGNAL_BUS_FATAL, FROM_KERNEL, "aer_dev_fatal" },
	{ SIGNAL_FIRMWARE_REPORTS, FROM_DEVLINK, "fw_errors" },
	{ SIGNAL_FIRMWARE_FATAL, FROM_DEVLINK, "fw_fatal_errors" },
	{ SIGNAL_FIRMWARE_DOWN, FROM_DEVLINK, "fw_fatal_in_error" },
	{ SIGNAL_QUEUE_PAIRS, FROM_KERNEL, "queue_pairs" },
	{}
};

const struct signal_name *signal_named(enum count_source source, const char *name)
{
	for (const struct signal_name *row = signal_names; row->name; row++)
		if (row->source == source && *row->name == *name && !fnmatch(row->name, name, 0))
			return row;
	return NULL;
}

bool count_is_saturated(enum count_source source, const struct count *count)
{
	const struct signal_name *row = signal_named(source, count_name(count));

	return row && row->ceiling && count->total == row->ceiling;
}

/* Priorities are paused at the same time, so those times do not add up. */
static void join(enum signal signal, u64 *sum, u64 value)
{
	bool overlaps = signal == SIGNAL_PAUSED || signal == SIGNAL_PAUSING;

	if (value != NONE)
		*sum = *sum == NONE ? value : overlaps ? MAX(*sum, value) : *sum + value;
}

static u64 in_units(const struct signal_name *row, u64 value)
{
	return value == NONE ? NONE : value * (row->unit ?: 1);
}

static void add(struct tally *tally, const struct signal_name *row, const struct count *count)
{
	const char *mark = strstr(row->name, PRIORITY_MARK);

	join(row->signal, &tally->total, in_units(row, count->total));
	join(row->signal, &tally->change, in_units(row, count->change));
	if (mark)
		join(row->signal, &tally->by_priority[count_name(count)[mark - row->name] - '0'],
		     count->change);
	tally->age = MIN(tally->age, count->age);
}

static bool is_of_another(const struct count *count, const char *netdev)
{
	size_t length = count_name(count) - count->name;

	return netdev && length &&
	       (strlen(netdev) != length - 1 || strncmp(count->name, netdev, length - 1) != 0);
}

/* Where two sources count the same, the first is taken. */
struct tallies tallies_of_member(const struct port_view *port, const char *netdev)
{
	struct tallies tallies;
	u64 earlier = 0, seen = 0;

	memset(&tallies, 0xff, sizeof(tallies));
	for (enum count_source source = 0; source < COUNT_SOURCES; source++, earlier = seen) {
		const struct counts *counts = &port->counts[source];

		for_each(count, counts) {
			const struct signal_name *row = signal_named(source, count_name(count));

			if (counts->unknown || !row || earlier & BIT(row->signal) ||
			    is_of_another(count, netdev))
				continue;
			add(&tallies.of[row->signal], row, count);
			tallies.of[row->signal].span = counts->span;
			seen |= BIT(row->signal);
		}
	}
	tallies.moving = 0;
	for (enum signal signal = 0; signal < SIGNALS; signal++)
		if (tallies.of[signal].change && tallies.of[signal].change != NONE)
			tallies.moving |= BIT(signal);
	return tallies;
}

struct tallies tallies_of(const struct port_view *port)
{
	return tallies_of_member(port, NULL);
}

u64 tallies_change(const struct tallies *tallies, u64 signals)
{
	u64 sum = 0;

	for (enum signal signal = 0; signal < SIGNALS; signal++)
		if (signals & tallies->moving & BIT(signal))
			sum += tallies->of[signal].change;
	return sum;
}

double tally_rate(const struct tally *tally)
{
	return tally->change == NONE || !tally->span ? NAN : tally->change * 1e3 / tally->span;
}

u64 change_over_limit(const struct tallies *tallies, const struct signal_limit *limit)
{
	u64 change = tallies_change(tallies, BIT(limit->signal));

	return change >= limit->least &&
	       tally_rate(&tallies->of[limit->signal]) > limit->per_second ? change : 0;
}
