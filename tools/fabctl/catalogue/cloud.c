// SPDX-License-Identifier: GPL-2.0
/*
 * What the counters of efa and of mana mean. catalogue.h says how to write a row.
 *
 * EFA's transport, SRD, sprays packets over many paths and resends them as a matter of course.
 * So only the device's own verdicts on a connection have the signals of loss.
 */

#include "catalogue/advice.h"
#include "catalogue/catalogue.h"

static const struct counter_group efa = { SOURCE_RDMA, "efa", .inferred = FROM_THE_SOURCE };
static const struct counter_group mana = { SOURCE_RDMA, "mana_ib", .inferred = FROM_THE_SOURCE };

const struct counter_info cloud_catalogue[] = {
	{
		"unresponsive_remote_events", KIND_ERROR, REQUESTER, NEVER, &efa,
		"Times that a peer stopped answering (IBV_WC_RESP_TIMEOUT_ERR).",
		"The peer's process or instance is gone, or nothing reaches it.",
		"Check whether the peer is up. If it never answered, check that the security group allows all traffic to and from itself.",
		SIGNAL_EXHAUSTED,
	}, {
		"rdma_read_wr_err", KIND_ERROR, REQUESTER, NEVER, &efa,
		"RDMA reads or writes that failed, here or at the peer.",
		"A peer is gone, or an application used a wrong key or address.",
		"Check whether unresponsive_remote_events rose, and read the application's log.",
		SIGNAL_REQUEST_ERRORS, ALSO({ "rdma_write_wr_err", SIGNAL_REQUEST_ERRORS }),
	}, {
		"no_completion_cmds", KIND_ERROR, HOST, NEVER, &efa,
		"Commands of the driver that the device did not complete.",
		ADAPTER_FAILED, .no_signal =
		"It is a device counter. The driver then refuses all commands, so the port's counters become unreadable, and the doctor reports that.",
	}, {
		"cmds_err", KIND_WARNING, HOST, RARELY, &efa,
		"Commands that failed: all of them, or those that create an object of one type.",
		"An application asked for more than the device or its own limits allow.",
		"Check 'ulimit -l', and compare 'rdma resource show' with 'ibv_devinfo -v'.",
		ALSO({ "alloc_pd_err" }, { "alloc_ucontext_err" }, { "create_ah_err" },
		     { "create_cq_err" }, { "create_qp_err" }, { "reg_mr_err" }, { "mmap_err" }),
	}, {
		"retrans_timeout_events", KIND_WARNING, REQUESTER, OFTEN, &efa,
		"Timeouts after which the traffic took another path.",
		"A path lost packets, which at a low rate is normal for EFA.",
		"Check whether impaired_remote_conn_events or unresponsive_remote_events follows, and whether other instances have it too.",
	}, {
		"impaired_remote_conn_events", KIND_WARNING, REQUESTER, RARELY, &efa,
		"Times that a connection was found impaired, and its rate was limited.",
		"The paths to a peer keep losing packets.",
		"Find the instance that the slow ranks have in common.",
		SIGNAL_TIMEOUTS,
	}, {
		"retrans_pkts", KIND_WARNING, REQUESTER, OFTEN, &efa,
		"Packets or bytes that were sent again.",
		"The network drops packets, which at a low rate is normal for EFA.",
		"Compare it with tx_pkts, and with the other instances of the job.",
		ALSO({ "retrans_bytes" }),
	}, {
		"rx_drops", KIND_WARNING, RECEIVER, RARELY, &efa,
		"Packets that arrived and were then dropped.",
		"No receive buffer was posted, or the QP is gone.",
		"Check whether a job was starting or ending, or lacks CPU time.",
	}, {
		"tx_pkts", KIND_ACTIVITY, SENDER, OFTEN, &efa,
		"Packets, bytes or requests sent.",
		WE_SEND, SIGNAL_SENT_PACKETS,
		ALSO({ "tx_bytes", SIGNAL_SENT_BYTES }, { "send_wrs" }, { "send_bytes" },
		     { "rdma_write_wrs" }, { "rdma_write_bytes" }, { "rdma_read_wrs" },
		     { "rdma_read_resp_bytes" }),
	}, {
		"rx_pkts", KIND_ACTIVITY, RECEIVER, OFTEN, &efa,
		"Packets, bytes or messages received.",
		WE_RECEIVE, SIGNAL_RECEIVED_PACKETS,
		ALSO({ "rx_bytes", SIGNAL_RECEIVED_BYTES }, { "recv_wrs" }, { "recv_bytes" },
		     { "rdma_read_bytes" }, { "rdma_write_recv_bytes" }),
	}, {
		"submitted_cmds", KIND_ACTIVITY, HOST, OFTEN, &efa,
		"Commands between the driver and the device, and the device's keep-alive events.",
		"The driver talks to the device, as it does to read the counters.",
		"Nothing; this is not an error.",
		ALSO({ "completed_cmds" }, { "keep_alive_rcvd" }),
	}, {
		"requester_retries_exceeded", KIND_ERROR, REQUESTER, NEVER, &mana,
		"Requests that failed after their last retry (IBV_WC_RETRY_EXC_ERR).",
		PEER_SILENT, SIGNAL_EXHAUSTED, TEST_RETRIES,
	}, {
		"requester_rnr_nak_retries_exceeded", KIND_ERROR, REQUESTER, NEVER, &mana,
		"Requests that failed because the peer answered every retry with an RNR NAK (IBV_WC_RNR_RETRY_EXC_ERR).",
		PEER_NEVER_READY, SIGNAL_RNR_EXHAUSTED, TEST_RNR_RETRIES,
	}, {
		"requestor_local_prot_error", KIND_ERROR, REQUESTER, NEVER, &mana,
		"Requests whose local buffer could not be accessed (IBV_WC_LOC_PROT_ERR).",
		LOCAL_MEMORY, SIGNAL_LOCAL_PROTECTION, TEST_LKEY,
	}, {
		"nak_access_error", KIND_ERROR, REQUESTER, NEVER, &mana,
		"NAKs for a denied access to memory.",
		PEER_DENIES, SIGNAL_OWN_MISTAKES, TEST_RKEY,
	}, {
		"responder_rem_access_error", KIND_ERROR, RESPONDER, NEVER, &mana,
		"Incoming requests that were denied access to memory here.",
		WE_DENY, SIGNAL_PEER_MISTAKES, TEST_RKEY,
	}, {
		"nak_inv_req", KIND_ERROR, REQUESTER, NEVER, &mana,
		"NAKs for an invalid request or read.",
		PEER_REFUSES, SIGNAL_OWN_MISTAKES, TEST_INVALID,
		ALSO({ "nak_inv_read", SIGNAL_OWN_MISTAKES }),
	}, {
		"nak_opp_error", KIND_ERROR, REQUESTER, NEVER, &mana,
		"NAKs for a valid request that could not be executed.",
		PEER_FAILED, SIGNAL_OWN_MISTAKES, TEST_RECEIVE_LKEY,
	}, {
		"responder_local_len_error", KIND_ERROR, RESPONDER, NEVER, &mana,
		"Incoming messages that did not fit their receive buffer.",
		TOO_LONG_FOR_US, SIGNAL_PEER_MISTAKES, TEST_SHORT_RECEIVE,
	}, {
		"responder_local_qp_error", KIND_ERROR, RESPONDER, NEVER, &mana,
		"Incoming requests that hit a faulty QP or a malformed receive.",
		BAD_REQUEST, SIGNAL_OWN_MISTAKES,
		ALSO({ "responder_malformed_wqe", SIGNAL_OWN_MISTAKES, .overlaps = true }),
	}, {
		"total_fatal_error", KIND_ERROR, EITHER, NEVER, &mana,
		"Errors that stopped a QP: all of them, or those of the hardware that have no counter of their own.",
		"A QP failed.",
		"Check which other error rose with it, and read the kernel log.",
		SIGNAL_REQUEST_ERRORS, .overlaps = true,
		ALSO({ "general_hw_error", SIGNAL_REQUEST_ERRORS, .overlaps = true }),
	}, {
		"requester_timeout", KIND_WARNING, REQUESTER, RARELY, &mana,
		"Waits for an acknowledgment that timed out.",
		ACK_LOST, SIGNAL_TIMEOUTS, TEST_RETRIES,
	}, {
		"requester_oos_nak", KIND_WARNING, REQUESTER, RARELY, &mana,
		"NAKs by which the peer reported a gap in the packet sequence.",
		LOSS_OUTWARD, SIGNAL_LOST_OUTWARD,
	}, {
		"responder_oos", KIND_WARNING, RESPONDER, RARELY, &mana,
		"Packets that arrived out of sequence.",
		LOSS_INWARD, SIGNAL_LOST_INWARD,
	}, {
		"requester_implicit_nak", KIND_WARNING, REQUESTER, RARELY, &mana,
		"Acknowledgments or read responses which showed that an earlier response was missing.",
		RESPONSES_LOST, SIGNAL_LOST_OUTWARD,
		ALSO({ "requester_readresp_psn_mismatch", SIGNAL_LOST_OUTWARD, .overlaps = true }),
	}, {
		"responder_dup_request", KIND_WARNING, RESPONDER, RARELY, &mana,
		"Requests that arrived again after they had been executed.",
		PEER_REPEATS, SIGNAL_DUPLICATES,
		ALSO({ "dup_rx_requests", SIGNAL_DUPLICATES, .overlaps = true }),
	}, {
		"requester_rnr_nak", KIND_WARNING, REQUESTER, RARELY, &mana,
		"Receiver-not-ready (RNR) NAKs received.",
		PEER_LATE, SIGNAL_PEER_NOT_READY, TEST_NOT_READY,
	}, {
		"responder_rnr_nak", KIND_WARNING, RESPONDER, RARELY, &mana,
		"Receiver-not-ready (RNR) NAKs sent.",
		WE_ARE_LATE, SIGNAL_NOT_READY, TEST_NOT_READY,
	}, {
		"received_cnps", KIND_CONGESTION, SENDER, OFTEN, &mana,
		"Congestion notifications (CNPs) received, as the port or the device counts them.",
		WE_ARE_SLOWED, SIGNAL_CNPS_HANDLED, ALSO({ "received_cnp_count" }),
	}, {
		"received_ecns", KIND_CONGESTION, RECEIVER, OFTEN, &mana,
		"Packets that arrived at the device with the ECN mark for congestion.",
		MARKED,
	}, {
		"sent_cnps", KIND_CONGESTION, RECEIVER, OFTEN, &mana,
		"Congestion notifications (CNPs) that the device sent.",
		WE_NOTIFY,
	}, {
		"num_qps_congested", KIND_CONGESTION, SENDER, OFTEN, &mana,
		"Times that congestion control slowed a QP, raised its rate, or gave it the full rate again.",
		WE_ARE_SLOWED,
		ALSO({ "qp_congested_events" }, { "rate_inc_events" }, { "num_qps_recovered" },
		     { "qp_recovered_events" }),
	}, {
		"tx_packets", KIND_ACTIVITY, SENDER, OFTEN, &mana,
		"Packets or bytes sent.",
		WE_SEND, SIGNAL_SENT_PACKETS, ALSO({ "tx_bytes", SIGNAL_SENT_BYTES }),
	}, {
		"rx_packets", KIND_ACTIVITY, RECEIVER, OFTEN, &mana,
		"Packets, bytes or requests received.",
		WE_RECEIVE, SIGNAL_RECEIVED_PACKETS,
		ALSO({ "rx_bytes", SIGNAL_RECEIVED_BYTES }, { "rx_send_requests" },
		     { "rx_write_requests" }, { "rx_read_requests" }),
	}, {
		"current_rate", KIND_ACTIVITY, SENDER, OFTEN, &mana,
		"The sending rate that congestion control allows now. The driver does not state the unit.",
		"Congestion control sets the rate.",
		"If it is low, check whether received_cnps rises.",
		.level = true,
	},
	{ }
};
