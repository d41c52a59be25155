// SPDX-License-Identifier: GPL-2.0
/*
 * The failures that the self-test provokes, and the counters that each should move.
 * The expectations follow from the catalogue's meanings, and are inferred where those are.
 */

#include "selftest/trials.h"

#define MLX5	"mlx5_ib"
#define RXE	"rdma_rxe"
#define BNXT	"bnxt_re"
#define IRDMA	"irdma"
#define MANA	"mana_ib"

const struct trial trials[TRIALS] = {
	[TRIAL_CONTROL] = {
		"control", "a plain send", IBV_WC_SUCCESS, IBV_WC_SUCCESS
	},
	[TRIAL_RETRIES] = {
		"retries-exhausted", "a send that is never answered", IBV_WC_RETRY_EXC_ERR, NONE
	},
	[TRIAL_NOT_READY] = {
		"not-ready", "a receive that is posted late", IBV_WC_SUCCESS, IBV_WC_SUCCESS
	},
	[TRIAL_RNR_RETRIES] = {
		"rnr-retries-exhausted", "a send that finds no receive",
		IBV_WC_RNR_RETRY_EXC_ERR, NONE
	},
	[TRIAL_RKEY] = {
		"bad-rkey", "a write with a wrong rkey", IBV_WC_REM_ACCESS_ERR, NONE
	},
	[TRIAL_LKEY] = {
		"bad-lkey", "a send with a wrong lkey", IBV_WC_LOC_PROT_ERR, NONE
	},
	[TRIAL_RECEIVE_LKEY] = {
		"bad-receive-lkey", "a receive with a wrong lkey",
		IBV_WC_REM_OP_ERR, IBV_WC_LOC_PROT_ERR
	},
	[TRIAL_SHORT_RECEIVE] = {
		"short-receive", "a receive that is too short", ANY_FAILURE, IBV_WC_LOC_LEN_ERR
	},
	[TRIAL_INVALID] = {
		"invalid-request", "a write to a QP that takes none",
		IBV_WC_REM_INV_REQ_ERR, NONE
	},
	[TRIAL_TOO_LONG] = {
		"too-long", "a write that is longer than the port allows",
		IBV_WC_LOC_LEN_ERR, NONE, .is_rare = true
	},
	[TRIAL_OPCODE] = {
		"bad-opcode", "an operation that RC does not have",
		IBV_WC_LOC_QP_OP_ERR, NONE, .is_rare = true
	},
	[TRIAL_WINDOW] = {
		"bad-window", "a memory window that is bound twice",
		IBV_WC_MW_BIND_ERR, NONE, .is_rare = true
	},
	[TRIAL_OVERFLOW] = {
		"cq-overflow", "more completions than their queue holds", NONE, NONE
	},
	[TRIAL_FLUSH] = {
		"flush", "a QP that is stopped with work outstanding",
		IBV_WC_WR_FLUSH_ERR, IBV_WC_WR_FLUSH_ERR
	},
};

const struct expectation expectations[] = {
	{ TRIAL_RETRIES, MLX5, "req_transport_retries_exceeded" },
	{ TRIAL_RETRIES, MLX5, "local_ack_timeout_err" },
	{ TRIAL_NOT_READY, MLX5, "rnr_nak_retry_err" },
	{ TRIAL_NOT_READY, MLX5, "out_of_buffer" },
	{ TRIAL_NOT_READY, MLX5, "resp_rnr_nak" },
	{ TRIAL_RNR_RETRIES, MLX5, "req_rnr_retries_exceeded" },
	{ TRIAL_RKEY, MLX5, "req_remote_access_errors" },
	{ TRIAL_RKEY, MLX5, "resp_remote_access_errors" },
	{ TRIAL_RKEY, MLX5, "req_cqe_error" },
	{ TRIAL_LKEY, MLX5, "req_local_protection" },
	{ TRIAL_RECEIVE_LKEY, MLX5, "resp_local_protection" },
	{ TRIAL_RECEIVE_LKEY, MLX5, "req_remote_operation_errors" },
	{ TRIAL_SHORT_RECEIVE, MLX5, "resp_local_length_error" },
	{ TRIAL_SHORT_RECEIVE, MLX5, "resp_cqe_error" },
	{ TRIAL_INVALID, MLX5, "req_remote_invalid_request" },
	{ TRIAL_INVALID, MLX5, "resp_remote_invalid_request" },
	{ TRIAL_TOO_LONG, MLX5, "req_local_length_error" },
	{ TRIAL_OPCODE, MLX5, "local_operation_error" },
	{ TRIAL_WINDOW, MLX5, "req_mw_binding" },
	{ TRIAL_OVERFLOW, MLX5, "cq_overflow", .of_port = true },
	{ TRIAL_FLUSH, MLX5, "req_cqe_flush_error" },
	{ TRIAL_FLUSH, MLX5, "resp_cqe_flush_error" },

	{ TRIAL_RETRIES, RXE, "retry_exceeded_err" },
	{ TRIAL_RETRIES, RXE, "completer_retry_err" },
	{ TRIAL_NOT_READY, RXE, "rcvd_rnr_err" },
	{ TRIAL_NOT_READY, RXE, "send_rnr_err" },
	{ TRIAL_RNR_RETRIES, RXE, "retry_rnr_exceeded_err" },

	{ TRIAL_RETRIES, BNXT, "max_retry_exceeded" },
	{ TRIAL_RETRIES, BNXT, "local_ack_timeout_err", "to_retransmits" },
	{ TRIAL_NOT_READY, BNXT, "rnr_nak_retry_err", "rnr_naks_rcvd" },
	{ TRIAL_NOT_READY, BNXT, "out_of_buffer", "rx_out_of_buffer" },
	{ TRIAL_RKEY, BNXT, "req_remote_access_errors", "remote_access_err" },
	{ TRIAL_RKEY, BNXT, "res_rx_invalid_rkey" },
	{ TRIAL_LKEY, BNXT, "local_protection_err" },
	{ TRIAL_RECEIVE_LKEY, BNXT, "res_mem_err" },
	{ TRIAL_RECEIVE_LKEY, BNXT, "remote_op_err" },
	{ TRIAL_SHORT_RECEIVE, BNXT, "res_exceeds_wqe" },
	{ TRIAL_INVALID, BNXT, "req_remote_invalid_request", "remote_invalid_req_err" },
	{ TRIAL_OPCODE, BNXT, "local_qp_op_err" },
	{ TRIAL_WINDOW, BNXT, "mem_mgmt_op_err" },

	{ TRIAL_RETRIES, IRDMA, "RTO" },
	{ TRIAL_NOT_READY, IRDMA, "RNR received" },
	{ TRIAL_NOT_READY, IRDMA, "RNR sent" },

	{ TRIAL_RETRIES, MANA, "requester_retries_exceeded" },
	{ TRIAL_RETRIES, MANA, "requester_timeout" },
	{ TRIAL_NOT_READY, MANA, "requester_rnr_nak" },
	{ TRIAL_NOT_READY, MANA, "responder_rnr_nak" },
	{ TRIAL_RNR_RETRIES, MANA, "requester_rnr_nak_retries_exceeded" },
	{ TRIAL_RKEY, MANA, "nak_access_error" },
	{ TRIAL_RKEY, MANA, "responder_rem_access_error" },
	{ TRIAL_LKEY, MANA, "requestor_local_prot_error" },
	{ TRIAL_RECEIVE_LKEY, MANA, "nak_opp_error" },
	{ TRIAL_SHORT_RECEIVE, MANA, "responder_local_len_error" },
	{ TRIAL_INVALID, MANA, "nak_inv_req" },
	{}
};

const struct expectation *expectation_next(const struct expectation *last, const char *driver,
					   enum trial_id trial)
{
	for (const struct expectation *row = last ? last + 1 : expectations; row->driver; row++)
		if (row->trial == trial && same_string(row->driver, driver))
			return row;
	return NULL;
}
