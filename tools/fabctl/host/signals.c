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
	{ SIGNAL_SENT_BYTES, SOURCE_RDMA, "sent_bytes" },
	{ SIGNAL_SENT_BYTES, SOURCE_RDMA, "tx_bytes" },
	{ SIGNAL_SENT_BYTES, SOURCE_RDMA, "ip[46]OutOctets" },
	{ SIGNAL_SENT_BYTES, SOURCE_LINK, "tx_vport_rdma_unicast_bytes" },
	{ SIGNAL_SENT_BYTES, SOURCE_LINK, "port_xmit_data", 4 },
	{ SIGNAL_RECEIVED_BYTES, SOURCE_RDMA, "rcvd_bytes" },
	{ SIGNAL_RECEIVED_BYTES, SOURCE_RDMA, "rx_bytes" },
	{ SIGNAL_RECEIVED_BYTES, SOURCE_RDMA, "ip[46]InOctets" },
	{ SIGNAL_RECEIVED_BYTES, SOURCE_LINK, "rx_vport_rdma_unicast_bytes" },
	{ SIGNAL_RECEIVED_BYTES, SOURCE_LINK, "port_rcv_data", 4 },
	{ SIGNAL_SENT_PACKETS, SOURCE_RDMA, "sent_pkts" },
	{ SIGNAL_SENT_PACKETS, SOURCE_RDMA, "tx_pkts" },
	{ SIGNAL_SENT_PACKETS, SOURCE_LINK, "tx_vport_rdma_unicast_packets" },
	{ SIGNAL_SENT_PACKETS, SOURCE_LINK, "port_xmit_packets" },
	{ SIGNAL_RECEIVED_PACKETS, SOURCE_RDMA, "rcvd_pkts" },
	{ SIGNAL_RECEIVED_PACKETS, SOURCE_RDMA, "rx_pkts" },
	{ SIGNAL_RECEIVED_PACKETS, SOURCE_LINK, "rx_vport_rdma_unicast_packets" },
	{ SIGNAL_RECEIVED_PACKETS, SOURCE_LINK, "port_rcv_packets" },
	{ SIGNAL_NETDEV_SENT, SOURCE_KERNEL, "tx_bytes" },
	{ SIGNAL_NETDEV_RECEIVED, SOURCE_KERNEL, "rx_bytes" },
	{ SIGNAL_PRIORITY_SENT, SOURCE_LINK, "tx_prio[0-7]_bytes" },
	{ SIGNAL_PRIORITY_RECEIVED, SOURCE_LINK, "rx_prio[0-7]_bytes" },

	{ SIGNAL_EXHAUSTED, SOURCE_RDMA, "req_transport_retries_exceeded" },
	{ SIGNAL_EXHAUSTED, SOURCE_RDMA, "retry_exceeded_err" },
	{ SIGNAL_EXHAUSTED, SOURCE_RDMA, "max_retry_exceeded" },
	{ SIGNAL_EXHAUSTED, SOURCE_RDMA, "unresponsive_remote_events" },
	{ SIGNAL_TIMEOUTS, SOURCE_RDMA, "local_ack_timeout_err" },
	{ SIGNAL_TIMEOUTS, SOURCE_RDMA, "completer_retry_err" },
	{ SIGNAL_TIMEOUTS, SOURCE_RDMA, "to_retransmits" },
	{ SIGNAL_TIMEOUTS, SOURCE_RDMA, "RTO" },
	{ SIGNAL_TIMEOUTS, SOURCE_RDMA, "retrans_timeout_events" },
	{ SIGNAL_LOST_OUTWARD, SOURCE_RDMA, "packet_seq_err" },
	{ SIGNAL_LOST_OUTWARD, SOURCE_RDMA, "implied_nak_seq_err" },
	{ SIGNAL_LOST_OUTWARD, SOURCE_RDMA, "rcvd_seq_err" },
	{ SIGNAL_LOST_OUTWARD, SOURCE_RDMA, "seq_err_naks_rcvd" },
	{ SIGNAL_LOST_OUTWARD, SOURCE_RDMA, "Nak Sequence Error" },
	{ SIGNAL_LOST_OUTWARD, SOURCE_RDMA, "RetransSegs" },
	{ SIGNAL_LOST_INWARD, SOURCE_RDMA, "out_of_sequence" },
	{ SIGNAL_LOST_INWARD, SOURCE_RDMA, "out_of_seq_request" },
	{ SIGNAL_LOST_INWARD, SOURCE_RDMA, "oos_drop_count" },
	{ SIGNAL_LOST_INWARD, SOURCE_RDMA, "Rcvd Out of order packets" },
	{ SIGNAL_LOST_INWARD, SOURCE_RDMA, "rx_drops" },
	{ SIGNAL_DUPLICATES, SOURCE_RDMA, "duplicate_request" },
	{ SIGNAL_DISCARDS, SOURCE_LINK, "rx_prio[0-7]_discards" },
	{ SIGNAL_UNSENT, SOURCE_LINK, "port_xmit_discards", 0, UINT16_MAX },

	{ SIGNAL_RNR_EXHAUSTED, SOURCE_RDMA, "req_rnr_retries_exceeded" },
	{ SIGNAL_RNR_EXHAUSTED, SOURCE_RDMA, "retry_rnr_exceeded_err" },
	{ SIGNAL_PEER_NOT_READY, SOURCE_RDMA, "rnr_nak_retry_err" },
	{ SIGNAL_PEER_NOT_READY, SOURCE_RDMA, "rcvd_rnr_err" },
	{ SIGNAL_PEER_NOT_READY, SOURCE_RDMA, "rnr_naks_rcvd" },
	{ SIGNAL_PEER_NOT_READY, SOURCE_RDMA, "RNR received" },
	{ SIGNAL_NOT_READY, SOURCE_RDMA, "out_of_buffer" },
	{ SIGNAL_NOT_READY, SOURCE_RDMA, "send_rnr_err" },
	{ SIGNAL_NOT_READY, SOURCE_RDMA, "rx_out_of_buffer" },
	{ SIGNAL_NOT_READY, SOURCE_RDMA, "RNR sent" },

	{ SIGNAL_REQUEST_ERRORS, SOURCE_RDMA, "req_cqe_error" },
	{ SIGNAL_REQUEST_FLUSHES, SOURCE_RDMA, "req_cqe_flush_error" },
	{ SIGNAL_RESPONSE_ERRORS, SOURCE_RDMA, "resp_cqe_error" },
	{ SIGNAL_RESPONSE_FLUSHES, SOURCE_RDMA, "resp_cqe_flush_error" },
	{ SIGNAL_LOCAL_PROTECTION, SOURCE_RDMA, "req_local_protection" },
	{ SIGNAL_LOCAL_PROTECTION, SOURCE_RDMA, "resp_local_protection" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "req_remote_access_errors" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "req_remote_invalid_request" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "req_remote_operation_errors" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "req_local_length_error" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "local_operation_error" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "req_mw_binding" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "cq_overflow" },
	{ SIGNAL_OWN_MISTAKES, SOURCE_RDMA, "remote_access_err" },
	{ SIGNAL_PEER_MISTAKES, SOURCE_RDMA, "resp_remote_access_errors" },
	{ SIGNAL_PEER_MISTAKES, SOURCE_RDMA, "resp_remote_invalid_request" },
	{ SIGNAL_PEER_MISTAKES, SOURCE_RDMA, "resp_local_length_error" },
	{ SIGNAL_PEER_MISTAKES, SOURCE_RDMA, "res_rx_invalid_rkey" },
	{ SIGNAL_PEER_MISTAKES, SOURCE_RDMA, "res_tx_invalid_rkey" },

	{ SIGNAL_MARKS, SOURCE_RDMA, "np_ecn_marked_roce_packets" },
	{ SIGNAL_MARKS, SOURCE_RDMA, "rx_ecn_marked_pkts" },
	{ SIGNAL_MARKS, SOURCE_RDMA, "RxECNMrkd" },
	{ SIGNAL_CNPS_SENT, SOURCE_RDMA, "np_cnp_sent" },
	{ SIGNAL_CNPS_SENT, SOURCE_RDMA, "np_cnp_pkts" },
	{ SIGNAL_CNPS_SENT, SOURCE_RDMA, "tx_cnp_pkts" },
	{ SIGNAL_CNPS_SENT, SOURCE_RDMA, "cnpSent" },
	{ SIGNAL_CNPS_HANDLED, SOURCE_RDMA, "rp_cnp_handled" },
	{ SIGNAL_CNPS_HANDLED, SOURCE_RDMA, "rx_cnp_pkts" },
	{ SIGNAL_CNPS_HANDLED, SOURCE_RDMA, "cnpHandled" },
	{ SIGNAL_CNPS_IGNORED, SOURCE_RDMA, "rp_cnp_ignored" },
	{ SIGNAL_CNPS_IGNORED, SOURCE_RDMA, "cnpIgnored" },
	{ SIGNAL_PAUSED, SOURCE_LINK, "rx_prio[0-7]_pause_duration" },
	{ SIGNAL_PAUSED, SOURCE_LINK, "rx_global_pause_duration" },
	{ SIGNAL_PAUSING, SOURCE_LINK, "tx_prio[0-7]_pause_duration" },
	{ SIGNAL_PAUSING, SOURCE_LINK, "tx_global_pause_duration" },
	{ SIGNAL_STALLS, SOURCE_LINK, "tx_pause_storm_warning_events" },
	{ SIGNAL_STORMS, SOURCE_LINK, "tx_pause_storm_error_events" },
	{ SIGNAL_WAITS, SOURCE_LINK, "port_xmit_wait", 0, UINT32_MAX },

	{ SIGNAL_FLAPS, SOURCE_RDMA, "link_downed" },
	{ SIGNAL_FLAPS, SOURCE_LINK, "link_down_events_phy" },
	{ SIGNAL_FLAPS, SOURCE_LINK, "link_downed", 0, UINT8_MAX },
	{ SIGNAL_CARRIER_LOST, SOURCE_KERNEL, "carrier_down_count" },
	{ SIGNAL_CARRIER_FOUND, SOURCE_KERNEL, "carrier_up_count" },
	{ SIGNAL_RECOVERIES, SOURCE_LINK, "link_error_recovery", 0, UINT8_MAX },
	{ SIGNAL_DAMAGED, SOURCE_RDMA, "CRC errors" },
	{ SIGNAL_DAMAGED, SOURCE_LINK, "rx_crc_errors_phy" },
	{ SIGNAL_DAMAGED, SOURCE_LINK, "rx_symbol_err_phy" },
	{ SIGNAL_DAMAGED, SOURCE_LINK, "rx_crc_errors" },
	{ SIGNAL_DAMAGED, SOURCE_LINK, "port_rcv_errors", 0, UINT16_MAX },
	{ SIGNAL_BAD_BITS, SOURCE_LINK, "rx_pcs_symbol_err_phy" },
	{ SIGNAL_SYMBOLS, SOURCE_LINK, "symbol_error", 0, UINT16_MAX },
	{ SIGNAL_LINK_FAULTS, SOURCE_LINK, "local_link_integrity_errors", 0, 15 },
	{ SIGNAL_LINK_FAULTS, SOURCE_LINK, "excessive_buffer_overrun_errors", 0, 15 },
	{ SIGNAL_MODULE, SOURCE_LINK, "module_unplug" },
	{ SIGNAL_MODULE, SOURCE_LINK, "module_high_temp" },
	{ SIGNAL_MODULE, SOURCE_LINK, "module_bad_shorted" },

	{ SIGNAL_BUS_STALLS, SOURCE_LINK, "outbound_pci_stalled_rd_events" },
	{ SIGNAL_BUS_STALLS, SOURCE_LINK, "outbound_pci_stalled_wr_events" },
	{ SIGNAL_BUS_STALLS, SOURCE_LINK, "outbound_pci_buffer_overflow" },
	{ SIGNAL_BUS_FATAL, SOURCE_KERNEL, "aer_dev_fatal" },
	{ SIGNAL_FIRMWARE_REPORTS, SOURCE_DEVLINK, "fw_errors" },
	{ SIGNAL_FIRMWARE_FATAL, SOURCE_DEVLINK, "fw_fatal_errors" },
	{ SIGNAL_FIRMWARE_DOWN, SOURCE_DEVLINK, "fw_fatal_in_error" },
	{ SIGNAL_QPS, SOURCE_KERNEL, "queue_pairs" },
	{}
};

const struct signal_name *signal_named(enum counter_source source, const char *name)
{
	for (const struct signal_name *row = signal_names; row->name; row++)
		if (row->source == source && *row->name == *name && !fnmatch(row->name, name, 0))
			return row;
	return NULL;
}

bool counter_is_saturated(enum counter_source source, const struct counter *counter)
{
	const struct signal_name *row = signal_named(source, counter_name(counter));

	return row && row->ceiling && counter->total == row->ceiling;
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

static void add(struct signal_value *value, const struct signal_name *row,
		const struct counter *counter)
{
	const char *mark = strstr(row->name, PRIORITY_MARK);

	join(row->signal, &value->total, in_units(row, counter->total));
	join(row->signal, &value->change, in_units(row, counter->change));
	if (mark)
		join(row->signal,
		     &value->by_priority[counter_name(counter)[mark - row->name] - '0'],
		     counter->change);
	value->age = MIN(value->age, counter->age);
}

static bool is_of_another(const struct counter *counter, const char *netdev)
{
	size_t length = counter_name(counter) - counter->name;

	return netdev && length &&
	       (strlen(netdev) != length - 1 || strncmp(counter->name, netdev, length - 1) != 0);
}

/* Where two sources count the same, the first is taken. */
struct signal_values port_signals_member(const struct port *port, const char *netdev)
{
	struct signal_values values;
	u64 earlier = 0, seen = 0;

	memset(&values, 0xff, sizeof(values));
	for (enum counter_source source = 0; source < SOURCES; source++, earlier = seen) {
		const struct counters *counters = &port->counters[source];

		for_each(counter, counters) {
			const struct signal_name *row = signal_named(source, counter_name(counter));

			if (counters->unknown || !row || earlier & BIT(row->signal) ||
			    is_of_another(counter, netdev))
				continue;
			add(&values.of[row->signal], row, counter);
			values.of[row->signal].span = counters->span;
			seen |= BIT(row->signal);
		}
	}
	values.moving = 0;
	for (enum signal signal = 0; signal < SIGNALS; signal++)
		if (values.of[signal].change && values.of[signal].change != NONE)
			values.moving |= BIT(signal);
	return values;
}

struct signal_values port_signals(const struct port *port)
{
	return port_signals_member(port, NULL);
}

u64 signals_change(const struct signal_values *values, u64 signals)
{
	u64 sum = 0;

	for (enum signal signal = 0; signal < SIGNALS; signal++)
		if (signals & values->moving & BIT(signal))
			sum += values->of[signal].change;
	return sum;
}

double signal_rate(const struct signal_value *value)
{
	return value->change == NONE || !value->span ? NAN : value->change * 1e3 / value->span;
}

u64 change_over_limit(const struct signal_values *values, const struct signal_limit *limit)
{
	u64 change = signals_change(values, BIT(limit->signal));

	return change >= limit->least &&
	       signal_rate(&values->of[limit->signal]) > limit->per_second ? change : 0;
}
