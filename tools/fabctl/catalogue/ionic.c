// SPDX-License-Identifier: GPL-2.0
/*
 * What the counters of AMD's Pensando NICs mean. The firmware names the RDMA counters, and the
 * driver only passes them on, so these names are those that AMD's own monitoring tools read.
 * In them, "rx" and "tx" say which half of the NIC saw the event.
 * catalogue.h says how to write a row.
 */

#include "catalogue/advice.h"
#include "catalogue/catalogue.h"

static const struct counter_group rdma = {
	SOURCE_RDMA, "ionic_rdma", .inferred =
	"The firmware supplies the name, which is taken from AMD's monitoring tools. The meaning is inferred from it, and is unconfirmed on a NIC."
};

static const struct counter_group ionic = { SOURCE_LINK, "ionic", .inferred = FROM_THE_SOURCE };

const struct counter_info ionic_catalogue[] = {
	{
		"req_tx_retry_excd_err", KIND_ERROR, REQUESTER, NEVER, &rdma,
		"Requests that failed after their last retry (IBV_WC_RETRY_EXC_ERR).",
		PEER_SILENT, SIGNAL_EXHAUSTED, TEST_RETRIES,
	}, {
		"resp_rx_outof_buf", KIND_ERROR, RESPONDER, RARELY, &rdma,
		"Packets dropped because no receive buffer was posted.",
		WE_ARE_LATE, SIGNAL_NOT_READY, TEST_NOT_READY,
	}, {
		"req_tx_loc_acc_err", KIND_ERROR, REQUESTER, NEVER, &rdma,
		"Requests whose local buffer could not be accessed.",
		LOCAL_MEMORY, SIGNAL_LOCAL_PROTECTION,
	}, {
		"req_tx_loc_sgl_inv_err", KIND_ERROR, EITHER, NEVER, &rdma,
		"Requests or responses whose list of local buffers was invalid.",
		"An application here gave a wrong address, length or lkey.",
		"Compare each buffer's address, length and lkey with its region.",
		SIGNAL_OWN_MISTAKES, ALSO({ "resp_tx_loc_sgl_inv_err", SIGNAL_OWN_MISTAKES }),
	}, {
		"req_rx_rmt_acc_err", KIND_ERROR, REQUESTER, NEVER, &rdma,
		"Requests for which the peer denied access to its memory (IBV_WC_REM_ACCESS_ERR).",
		PEER_DENIES, SIGNAL_OWN_MISTAKES, TEST_RKEY,
	}, {
		"resp_tx_rmt_acc_err", KIND_ERROR, RESPONDER, NEVER, &rdma,
		"NAKs sent for requests that were denied access to memory here.",
		WE_DENY, SIGNAL_PEER_MISTAKES, TEST_RKEY,
	}, {
		"req_rx_rmt_req_err", KIND_ERROR, REQUESTER, NEVER, &rdma,
		"Requests that the peer refused as invalid (IBV_WC_REM_INV_REQ_ERR).",
		PEER_REFUSES, SIGNAL_OWN_MISTAKES, TEST_INVALID,
	}, {
		"resp_rx_inval_request", KIND_ERROR, RESPONDER, NEVER, &rdma,
		"Incoming requests that were invalid or exceeded the resources for atomics, and the NAKs sent for invalid requests.",
		WE_REFUSE, SIGNAL_PEER_MISTAKES,
		ALSO({ "resp_rx_outof_atomic", SIGNAL_PEER_MISTAKES },
		     { "resp_tx_rmt_inval_req_err", SIGNAL_PEER_MISTAKES, .overlaps = true }),
	}, {
		"resp_rx_loc_len_err", KIND_ERROR, RESPONDER, NEVER, &rdma,
		"Incoming messages that did not fit their receive buffer (IBV_WC_LOC_LEN_ERR).",
		TOO_LONG_FOR_US, SIGNAL_PEER_MISTAKES, TEST_SHORT_RECEIVE,
	}, {
		"req_rx_oper_err", KIND_ERROR, REQUESTER, NEVER, &rdma,
		"Valid requests that the peer could not execute (IBV_WC_REM_OP_ERR).",
		PEER_FAILED, SIGNAL_OWN_MISTAKES, TEST_RECEIVE_LKEY,
	}, {
		"req_tx_loc_oper_err", KIND_ERROR, EITHER, NEVER, &rdma,
		"Requests or receives that their QP could not execute, and the NAKs sent for such receives.",
		BAD_REQUEST, SIGNAL_OWN_MISTAKES,
		ALSO({ "resp_rx_loc_oper_err", SIGNAL_OWN_MISTAKES },
		     { "resp_tx_rmt_oper_err", SIGNAL_OWN_MISTAKES, .overlaps = true }),
	}, {
		"req_tx_mem_mgmt_err", KIND_ERROR, REQUESTER, NEVER, &rdma,
		"Requests to bind, register or invalidate memory that failed.",
		BAD_WINDOW, SIGNAL_OWN_MISTAKES,
	}, {
		"req_rx_cqe_err", KIND_WARNING, EITHER, RARELY, &rdma,
		"Requests or receives that completed with an error.",
		"A QP failed, or was closed with work outstanding.",
		"Check which other error rose with it.",
		SIGNAL_REQUEST_ERRORS, ALSO({ "resp_rx_cqe_err", SIGNAL_RESPONSE_ERRORS }),
	}, {
		"req_rx_cqe_flush", KIND_WARNING, EITHER, RARELY, &rdma,
		"Requests or receives that were flushed because their QP was in the error state.",
		FLUSHED, SIGNAL_REQUEST_FLUSHES,
		ALSO({ "resp_rx_cqe_flush", SIGNAL_RESPONSE_FLUSHES }),
	}, {
		"tx_rdma_ack_timeout", KIND_WARNING, REQUESTER, RARELY, &rdma,
		"Waits for an acknowledgment that timed out. The ccl_cts counter is for a collective library's clear-to-send messages.",
		ACK_LOST, SIGNAL_TIMEOUTS, TEST_RETRIES, ALSO({ "tx_rdma_ccl_cts_ack_timeout" }),
	}, {
		"req_rx_pkt_seq_err", KIND_WARNING, REQUESTER, RARELY, &rdma,
		"NAKs by which the peer reported a gap in the packet sequence.",
		LOSS_OUTWARD, SIGNAL_LOST_OUTWARD,
	}, {
		"resp_rx_outouf_seq", KIND_WARNING, RESPONDER, RARELY, &rdma,
		"Packets that arrived out of sequence, and the NAKs sent for them. The firmware spells the name so.",
		LOSS_INWARD, SIGNAL_LOST_INWARD,
		ALSO({ "resp_rx_ccl_cts_outouf_seq" }, { "resp_tx_pkt_seq_err" }),
	}, {
		"req_rx_impl_nak_seq_err", KIND_WARNING, REQUESTER, RARELY, &rdma,
		"Acknowledgments that skipped a read or an atomic whose response had not come.",
		RESPONSES_LOST, SIGNAL_LOST_OUTWARD,
	}, {
		"resp_rx_dup_request", KIND_WARNING, RESPONDER, RARELY, &rdma,
		"Requests that arrived again after they had been executed.",
		PEER_REPEATS, SIGNAL_DUPLICATES,
	}, {
		"tx_rdma_retx_pkts", KIND_WARNING, REQUESTER, RARELY, &rdma,
		"Packets or bytes that were sent again, and responses that arrived twice.",
		"Packets were lost or late, or a receiver was not ready.",
		"Compare it with tx_rdma_ucast_pkts, and check which other warning rose with it.",
		ALSO({ "tx_rdma_retx_bytes" }, { "tx_rdma_ccl_cts_retx_pkts" },
		     { "tx_rdma_ccl_cts_retx_bytes" }, { "req_rx_dup_response" }),
	}, {
		"req_rx_rnr_retry_err", KIND_WARNING, REQUESTER, RARELY, &rdma,
		"Receiver-not-ready (RNR) NAKs received.",
		PEER_LATE, SIGNAL_PEER_NOT_READY, TEST_NOT_READY,
	}, {
		"resp_tx_rnr_retry_err", KIND_WARNING, RESPONDER, RARELY, &rdma,
		"Receiver-not-ready (RNR) NAKs sent, for the packets that resp_rx_outof_buf counts.",
		WE_ARE_LATE,
	}, {
		"req_rx_inval_pkts", KIND_WARNING, EITHER, RARELY, &rdma,
		"Incoming packets that the NIC could not process.",
		"Packets arrived for a QP that is gone, or that does not expect them.",
		"Check whether a job was ending, and which other counter rose with it.",
		ALSO({ "resp_rx_s0_table_err" }),
	}, {
		"rx_rdma_mtu_discard_pkts", KIND_WARNING, RECEIVER, NEVER, &rdma,
		"RDMA packets dropped for being longer than the MTU.",
		LONG_FRAMES,
	}, {
		"rx_rdma_cnp_pkts", KIND_CONGESTION, SENDER, OFTEN, &rdma,
		"Congestion notifications (CNPs) received.",
		WE_ARE_SLOWED, SIGNAL_CNPS_HANDLED,
	}, {
		"rx_rdma_ecn_pkts", KIND_CONGESTION, RECEIVER, OFTEN, &rdma,
		"RoCE packets that arrived with the ECN mark for congestion.",
		MARKED, SIGNAL_MARKS,
	}, {
		"tx_rdma_cnp_pkts", KIND_CONGESTION, RECEIVER, OFTEN, &rdma,
		"Congestion notifications (CNPs) sent.",
		WE_NOTIFY, SIGNAL_CNPS_SENT,
	}, {
		"tx_rdma_ucast_pkts", KIND_ACTIVITY, SENDER, OFTEN, &rdma,
		"RDMA packets or bytes sent: unicast, multicast, or clear-to-send messages.",
		WE_SEND, SIGNAL_SENT_PACKETS,
		ALSO({ "tx_rdma_ucast_bytes", SIGNAL_SENT_BYTES }, { "tx_rdma_mcast_pkts" },
		     { "tx_rdma_mcast_bytes" }, { "tx_rdma_ccl_cts_pkts" },
		     { "tx_rdma_ccl_cts_bytes" }),
	}, {
		"rx_rdma_ucast_pkts", KIND_ACTIVITY, RECEIVER, OFTEN, &rdma,
		"RDMA packets or bytes received: unicast, multicast, or clear-to-send messages.",
		WE_RECEIVE, SIGNAL_RECEIVED_PACKETS,
		ALSO({ "rx_rdma_ucast_bytes", SIGNAL_RECEIVED_BYTES }, { "rx_rdma_mcast_pkts" },
		     { "rx_rdma_mcast_bytes" }, { "rx_rdma_ccl_cts_pkts" },
		     { "rx_rdma_ccl_cts_bytes" }),
	}, {
		"frames_rx_bad_fcs", KIND_ERROR, RECEIVER, NEVER, &ionic,
		"Frames that arrived with a wrong checksum.",
		BAD_CABLE, SIGNAL_DAMAGED,
	}, {
		"frames_rx_stomped_crc", KIND_WARNING, RECEIVER, NEVER, &ionic,
		"Frames that a cut-through switch had marked as damaged.",
		"Another link on the way to this port damages frames.",
		"Read the CRC counters of the switches on the path.",
	}, {
		"frames_rx_dropped", KIND_WARNING, RECEIVER, NEVER, &ionic,
		"Incoming frames that the port dropped, of any priority.",
		PORT_OVERRUN,
	}, {
		"frames_rx_too_long", KIND_WARNING, RECEIVER, NEVER, &ionic,
		"Frames that were longer than the MTU.",
		LONG_FRAMES,
	}, {
		"rx_pripause_[0-7]_1us_count", KIND_CONGESTION, SENDER, OFTEN, &ionic,
		"Microseconds for which the switch paused that priority.",
		WE_ARE_PAUSED, SIGNAL_PAUSED, .overlaps = true,
		.metric = "rx_prio_pause_duration",
	}, {
		"rx_pause_1us_count", KIND_CONGESTION, SENDER, OFTEN, &ionic,
		"Microseconds for which the switch paused the whole port.",
		WE_ARE_PAUSED, SIGNAL_PAUSED, .overlaps = true,
		.metric = "rx_global_pause_duration",
	}, {
		"tx_pripause_[0-7]_1us_count", KIND_CONGESTION, RECEIVER, RARELY, &ionic,
		"Microseconds for which this port paused that priority of the switch.",
		WE_PAUSE, SIGNAL_PAUSING, .overlaps = true,
		.metric = "tx_prio_pause_duration",
	}, {
		"frames_rx_pripause", KIND_CONGESTION, SENDER, OFTEN, &ionic,
		"Pause frames received, for a priority or for the whole port.",
		WE_ARE_PAUSED, ALSO({ "frames_rx_pause" }),
	}, {
		"frames_tx_pripause", KIND_CONGESTION, RECEIVER, RARELY, &ionic,
		"Pause frames sent, for a priority or for the whole port.",
		WE_PAUSE, ALSO({ "frames_tx_pause" }),
	},
	{ }
};
