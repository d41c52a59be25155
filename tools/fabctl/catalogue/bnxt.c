// SPDX-License-Identifier: GPL-2.0
/*
 * What the counters of bnxt_re mean. Linux 7.3 gives many of them mlx5's names,
 * which come first here. catalogue.h says how to write a row.
 */

#include "catalogue/advice.h"
#include "catalogue/catalogue.h"

static const struct counter_group bnxt = {
	SOURCE_RDMA, "bnxt_re", .inferred = FROM_THE_SOURCE
};

const struct counter_info bnxt_catalogue[] = {
	{
		"max_retry_exceeded", KIND_ERROR, REQUESTER, NEVER, &bnxt,
		"Requests that failed after their last retry (IBV_WC_RETRY_EXC_ERR).",
		PEER_SILENT, SIGNAL_EXHAUSTED, TEST_RETRIES,
	}, {
		"unrecoverable_err", KIND_ERROR, EITHER, NEVER, &bnxt,
		"Errors from which a QP could not recover.",
		"A QP failed.",
		"Check which other error rose with it, and read the kernel log.",
		SIGNAL_REQUEST_ERRORS, .overlaps = true,
	}, {
		"out_of_buffer", KIND_ERROR, RESPONDER, RARELY, &bnxt,
		"Packets dropped because no receive buffer was posted.",
		WE_ARE_LATE, SIGNAL_NOT_READY, TEST_NOT_READY, .older = "rx_out_of_buffer",
	}, {
		"local_protection_err", KIND_ERROR, EITHER, NEVER, &bnxt,
		"Requests or receives whose local buffer could not be accessed (IBV_WC_LOC_PROT_ERR).",
		LOCAL_MEMORY, SIGNAL_LOCAL_PROTECTION, TEST_LKEY,
		ALSO({ "res_mem_err", SIGNAL_LOCAL_PROTECTION, TEST_RECEIVE_LKEY }),
	}, {
		"req_remote_access_errors", KIND_ERROR, REQUESTER, NEVER, &bnxt,
		"Requests for which the peer denied access to its memory (IBV_WC_REM_ACCESS_ERR).",
		PEER_DENIES, SIGNAL_OWN_MISTAKES, TEST_RKEY, .older = "remote_access_err",
	}, {
		"resp_remote_access_errors", KIND_ERROR, RESPONDER, NEVER, &bnxt,
		"Incoming requests that were denied access to memory here, because of the rkey, its protection domain, its permissions or its range. resp_remote_access_errors is the sum of the two no_perm counters.",
		WE_DENY, SIGNAL_PEER_MISTAKES,
		ALSO({ "res_rx_invalid_rkey", SIGNAL_PEER_MISTAKES, TEST_RKEY },
		     { "res_tx_invalid_rkey", SIGNAL_PEER_MISTAKES },
		     { "res_rx_domain_err", SIGNAL_PEER_MISTAKES },
		     { "res_tx_domain_err", SIGNAL_PEER_MISTAKES },
		     { "res_rx_no_perm", SIGNAL_PEER_MISTAKES, .overlaps = true },
		     { "res_tx_no_perm", SIGNAL_PEER_MISTAKES, .overlaps = true },
		     { "res_rx_range_err", SIGNAL_PEER_MISTAKES },
		     { "res_tx_range_err", SIGNAL_PEER_MISTAKES },
		     { "res_invalid_dup_rkey", SIGNAL_PEER_MISTAKES },
		     { "res_rem_inv_err", SIGNAL_PEER_MISTAKES }),
	}, {
		"req_remote_invalid_request", KIND_ERROR, REQUESTER, NEVER, &bnxt,
		"Requests that the peer refused as invalid (IBV_WC_REM_INV_REQ_ERR).",
		PEER_REFUSES, SIGNAL_OWN_MISTAKES, TEST_INVALID, .older = "remote_invalid_req_err",
	}, {
		"res_opcode_err", KIND_ERROR, RESPONDER, NEVER, &bnxt,
		"Incoming requests that were refused: packets in the wrong order or of the wrong size, an unsupported operation, too many reads at once, or an unaligned atomic.",
		WE_REFUSE, SIGNAL_PEER_MISTAKES,
		ALSO({ "res_unsup_opcode", SIGNAL_PEER_MISTAKES },
		     { "res_irrq_oflow", SIGNAL_PEER_MISTAKES },
		     { "res_unaligned_atomic", SIGNAL_PEER_MISTAKES }),
	}, {
		"resp_local_length_error", KIND_ERROR, RESPONDER, NEVER, &bnxt,
		"Incoming messages whose length did not match their header, or too long for their buffer or for the NIC.",
		TOO_LONG_FOR_US, SIGNAL_PEER_MISTAKES, .older = "res_length_mismatch",
		ALSO({ "res_exceeds_wqe", SIGNAL_PEER_MISTAKES, TEST_SHORT_RECEIVE },
		     { "res_exceed_max", SIGNAL_PEER_MISTAKES }),
	}, {
		"remote_op_err", KIND_ERROR, REQUESTER, NEVER, &bnxt,
		"Valid requests that the peer could not execute (IBV_WC_REM_OP_ERR).",
		PEER_FAILED, SIGNAL_OWN_MISTAKES, TEST_RECEIVE_LKEY,
	}, {
		"local_qp_op_err", KIND_ERROR, EITHER, NEVER, &bnxt,
		"Requests or receives that were malformed (IBV_WC_LOC_QP_OP_ERR).",
		BAD_REQUEST, SIGNAL_OWN_MISTAKES, TEST_OPCODE,
		ALSO({ "res_wqe_format_err", SIGNAL_OWN_MISTAKES }),
	}, {
		"mem_mgmt_op_err", KIND_ERROR, REQUESTER, NEVER, &bnxt,
		"Requests to bind, register or invalidate memory that failed.",
		BAD_WINDOW, SIGNAL_OWN_MISTAKES, TEST_WINDOW,
	}, {
		"bad_resp_err", KIND_ERROR, REQUESTER, NEVER, &bnxt,
		"Responses that did not fit the request (IBV_WC_BAD_RESP_ERR).",
		BAD_RESPONSE, SIGNAL_REQUEST_ERRORS, .overlaps = true,
	}, {
		"res_cmp_err", KIND_ERROR, RESPONDER, NEVER, &bnxt,
		"Incoming messages whose completion queue or shared receive queue was full, broken or gone.",
		"A completion queue is too small, or a queue was destroyed while in use.",
		"Compare its size in 'rdma resource show cq' with the depth of the work queues that feed it.",
		SIGNAL_OWN_MISTAKES,
		ALSO({ "res_cq_load_err", SIGNAL_OWN_MISTAKES },
		     { "res_srq_err", SIGNAL_OWN_MISTAKES },
		     { "res_srq_load_err", SIGNAL_OWN_MISTAKES }),
	}, {
		"res_rx_pci_err", KIND_ERROR, HOST, NEVER, &bnxt,
		"Reads or writes over PCIe that failed while a peer's request was served.",
		"PCIe refused the access: ACS or the IOMMU with GPU memory, or a bad link.",
		"Look for IOMMU faults and AER errors in the kernel log.",
		SIGNAL_LOCAL_PROTECTION, .overlaps = true,
		ALSO({ "res_tx_pci_err", SIGNAL_LOCAL_PROTECTION, .overlaps = true }),
	}, {
		"req_cqe_error", KIND_WARNING, EITHER, RARELY, &bnxt,
		"The driver's sum of several request errors, or of several receive errors. It excludes exhausted retries.",
		"A QP failed.",
		"Check which other error rose with it.",
		SIGNAL_REQUEST_ERRORS, ALSO({ "resp_cqe_error", SIGNAL_RESPONSE_ERRORS }),
	}, {
		"local_ack_timeout_err", KIND_WARNING, REQUESTER, RARELY, &bnxt,
		"Requests sent again after a timeout.",
		ACK_LOST, SIGNAL_TIMEOUTS, TEST_RETRIES, .older = "to_retransmits",
	}, {
		"packet_seq_err", KIND_WARNING, REQUESTER, RARELY, &bnxt,
		"NAKs by which the peer reported a gap in the packet sequence.",
		LOSS_OUTWARD, SIGNAL_LOST_OUTWARD, .older = "seq_err_naks_rcvd",
	}, {
		"out_of_sequence", KIND_WARNING, RESPONDER, RARELY, &bnxt,
		"Packets dropped because they arrived out of sequence.",
		LOSS_INWARD, SIGNAL_LOST_INWARD, .older = "oos_drop_count",
	}, {
		"implied_nak_seq_err", KIND_WARNING, REQUESTER, RARELY, &bnxt,
		"Responses to reads and atomics that were found missing.",
		RESPONSES_LOST, SIGNAL_LOST_OUTWARD, .older = "missing_resp",
	}, {
		"duplicate_request", KIND_WARNING, RESPONDER, RARELY, &bnxt,
		"Requests that arrived again after they had been executed.",
		PEER_REPEATS, SIGNAL_DUPLICATES, .older = "dup_req",
	}, {
		"rnr_nak_retry_err", KIND_WARNING, REQUESTER, RARELY, &bnxt,
		"Receiver-not-ready (RNR) NAKs received.",
		PEER_LATE, SIGNAL_PEER_NOT_READY, TEST_NOT_READY, .older = "rnr_naks_rcvd",
	}, {
		"rx_roce_discards", KIND_WARNING, EITHER, RARELY, &bnxt,
		"RoCE packets that the NIC discarded or found in error, on their way in or out.",
		"The NIC dropped packets, for example for a QP that is gone.",
		"Check which other counter rose with it, also in 'ethtool -S'.",
		ALSO({ "tx_roce_discards" }, { "rx_roce_errors" }, { "tx_roce_errors" }),
	}, {
		"recoverable_errors", KIND_WARNING, EITHER, RARELY, &bnxt,
		"Errors from which the NIC recovered by itself.",
		"Packets were lost and sent again, or a receiver was not ready.",
		"Check which other warning rose with it.",
	}, {
		"rp_cnp_handled", KIND_CONGESTION, SENDER, OFTEN, &bnxt,
		"Congestion notifications (CNPs) received.",
		WE_ARE_SLOWED, SIGNAL_CNPS_HANDLED, .older = "rx_cnp_pkts",
	}, {
		"np_ecn_marked_roce_packets", KIND_CONGESTION, RECEIVER, OFTEN, &bnxt,
		"RoCE packets that arrived with the ECN mark for congestion.",
		MARKED, SIGNAL_MARKS, .older = "rx_ecn_marked_pkts",
	}, {
		"np_cnp_pkts", KIND_CONGESTION, RECEIVER, OFTEN, &bnxt,
		"Congestion notifications (CNPs) sent.",
		WE_NOTIFY, SIGNAL_CNPS_SENT, .older = "tx_cnp_pkts",
	}, {
		"pacing_alerts", KIND_CONGESTION, HOST, RARELY, &bnxt,
		"Times that the driver started, continued or stopped pacing the applications' doorbells.",
		"Applications post work faster than the NIC processes it.",
		"If throughput suffers, post several requests with one call.",
		ALSO({ "pacing_reschedule" }, { "pacing_complete" }),
	}, {
		"tx_pkts", KIND_ACTIVITY, SENDER, OFTEN, &bnxt,
		"Packets, bytes, requests or responses sent.",
		WE_SEND, SIGNAL_SENT_PACKETS,
		ALSO({ "tx_bytes", SIGNAL_SENT_BYTES }, { "tx_roce_only_pkts" },
		     { "tx_roce_only_bytes" }, { "tx_send_req" }, { "tx_write_req" },
		     { "tx_read_req" }, { "tx_read_resp" }, { "tx_atomic_req" }),
	}, {
		"rx_pkts", KIND_ACTIVITY, RECEIVER, OFTEN, &bnxt,
		"Packets, bytes, requests or responses received.",
		WE_RECEIVE, SIGNAL_RECEIVED_PACKETS,
		ALSO({ "rx_bytes", SIGNAL_RECEIVED_BYTES }, { "rx_roce_only_pkts" },
		     { "rx_roce_only_bytes" }, { "rx_roce_good_pkts" }, { "rx_roce_good_bytes" },
		     { "rx_send_req" }, { "rx_write_requests" }, { "rx_write_req" },
		     { "rx_read_requests" }, { "rx_read_req" }, { "rx_read_resp" },
		     { "rx_atomic_requests" }, { "rx_atomic_req" }),
	}, {
		"resize_cq_cnt", KIND_ACTIVITY, HOST, OFTEN, &bnxt,
		"Times that a completion queue was resized.",
		"An application changes the size of its queues.",
		"Nothing; this is not an error.",
	}, {
		"active_qps", KIND_ACTIVITY, HOST, OFTEN, &bnxt,
		"The number of objects of that type that exist now.",
		"Applications hold resources of the NIC.",
		"If it only grows, find the owner with 'rdma resource show'.",
		.level = true,
		ALSO({ "active_rc_qps" }, { "active_ud_qps" }, { "active_pds" }, { "active_ahs" },
		     { "active_srqs" }, { "active_cqs" }, { "active_mrs" }, { "active_mws" }),
	}, {
		"watermark_qps", KIND_ACTIVITY, HOST, OFTEN, &bnxt,
		"The largest number of objects of that type that have existed at once.",
		"Applications have held resources of the NIC.",
		"Compare it with the limit in 'ibv_devinfo -v'.",
		.level = true,
		ALSO({ "watermark_rc_qps" }, { "watermark_ud_qps" }, { "watermark_pds" },
		     { "watermark_ahs" }, { "watermark_srqs" }, { "watermark_cqs" },
		     { "watermark_mrs" }, { "watermark_mws" }),
	}, {
		"db_fifo_register", KIND_ACTIVITY, HOST, OFTEN, &bnxt,
		"The raw value of the register that shows how full the doorbell queue is.",
		"Applications post work.",
		"Check pacing_alerts instead.",
		.level = true,
	},
	{ }
};
