// SPDX-License-Identifier: GPL-2.0
/* What the counters of efa mean, and mana's one level. catalogue.c says how to write an entry. */

#include "counters/advice.h"
#include "counters/catalogue.h"

static const struct counter_group efa = { SOURCE_RDMA, "efa", .inferred = FROM_THE_SOURCE };
static const struct counter_group mana = { SOURCE_RDMA, "mana_ib", .inferred = FROM_THE_SOURCE };

const struct counter_info cloud_catalogue[] = {
	{
		"unresponsive_remote_events", KIND_ERROR, REQUESTER, NEVER, &efa,
		"Times that a peer stopped answering.",
		"The peer's process or instance is gone, or nothing reaches it.",
		"See whether the peer is up. If it never answered, see that the security group allows all traffic to and from itself.",
	}, {
		"rdma_read_wr_err", KIND_ERROR, REQUESTER, NEVER, &efa,
		"RDMA reads or writes that failed, here or at the peer.",
		"A peer is gone, or an application used a wrong key or address.",
		"See whether unresponsive_remote_events rose, and read the application's log.",
		ALSO("rdma_write_wr_err"),
	}, {
		"no_completion_cmds", KIND_ERROR, HOST, NEVER, &efa,
		"Commands of the driver that the device did not complete.",
		ADAPTER_FAILED,
	}, {
		"cmds_err", KIND_WARNING, HOST, RARELY, &efa,
		"Commands that failed: all of them, or those that make an object of one type.",
		"An application asked for more than the device or its own limits allow.",
		"Check 'ulimit -l', and compare 'rdma resource show' with 'ibv_devinfo -v'.",
		ALSO("alloc_pd_err", "alloc_ucontext_err", "create_ah_err", "create_cq_err",
		     "create_qp_err", "reg_mr_err", "mmap_err"),
	}, {
		"retrans_timeout_events", KIND_WARNING, REQUESTER, RARELY, &efa,
		"Timeouts after which the traffic took another path.",
		"A path through the network loses packets, or a peer does not answer.",
		"See whether unresponsive_remote_events follows, and whether other instances have it too.",
	}, {
		"impaired_remote_conn_events", KIND_WARNING, REQUESTER, RARELY, &efa,
		"Times that a connection was found impaired, and its rate was limited.",
		"The paths to a peer keep losing packets.",
		"Find the instance that the slow ranks have in common.",
	}, {
		"retrans_pkts", KIND_WARNING, REQUESTER, OFTEN, &efa,
		"Packets or bytes that were sent again.",
		"The network drops packets, which at a low rate is normal for EFA.",
		"Compare it with tx_pkts, and with the other instances of the job.",
		ALSO("retrans_bytes"),
	}, {
		"rx_drops", KIND_WARNING, RECEIVER, RARELY, &efa,
		"Packets that arrived and were then dropped.",
		"No receive buffer was posted, or the queue pair is gone.",
		"See whether a job was starting or ending, or lacks CPU time.",
	}, {
		"tx_pkts", KIND_ACTIVITY, SENDER, OFTEN, &efa,
		"Packets, bytes or requests sent.",
		WE_SEND,
		ALSO("tx_bytes", "send_wrs", "send_bytes", "rdma_write_wrs", "rdma_write_bytes",
		     "rdma_read_wrs", "rdma_read_resp_bytes"),
	}, {
		"rx_pkts", KIND_ACTIVITY, RECEIVER, OFTEN, &efa,
		"Packets, bytes or messages received.",
		WE_RECEIVE,
		ALSO("rx_bytes", "recv_wrs", "recv_bytes", "rdma_read_bytes",
		     "rdma_write_recv_bytes"),
	}, {
		"submitted_cmds", KIND_ACTIVITY, HOST, OFTEN, &efa,
		"Commands between the driver and the device, and the device's signs of life.",
		"The driver talks to the device, as it does to read the counters.",
		"Nothing: it is no error.",
		ALSO("completed_cmds", "keep_alive_rcvd"),
	}, {
		"current_rate", KIND_ACTIVITY, SENDER, OFTEN, &mana,
		"The sending rate that congestion control allows now. The driver names no unit.",
		"Congestion control sets the rate.",
		"If it is low, see whether received_cnps rises.",
		.level = true,
	},
	{ }
};
