// SPDX-License-Identifier: GPL-2.0
/* What the counters of irdma mean. catalogue.h says how to write a row. */

#include "catalogue/advice.h"
#include "catalogue/catalogue.h"

static const struct counter_group irdma = { SOURCE_RDMA, "irdma", .inferred = FROM_THE_SOURCE };

const struct counter_info irdma_catalogue[] = {
	{
		"CRC errors", KIND_WARNING, RECEIVER, NEVER, &irdma,
		"RDMA packets that arrived with a wrong checksum.",
		"Something on the path corrupts packets, or rewrites their headers.",
		"If the CRC errors in 'ethtool -S' rise too, suspect the cable; if not, a switch.",
		SIGNAL_DAMAGED,
	}, {
		"RTO", KIND_WARNING, REQUESTER, RARELY, &irdma,
		"Waits for an acknowledgment that timed out.",
		ACK_LOST, SIGNAL_TIMEOUTS, TEST_RETRIES,
	}, {
		"RetransSegs", KIND_WARNING, REQUESTER, RARELY, &irdma,
		"Segments that were retransmitted, whether after a gap or after a timeout.",
		ACK_LOST, SIGNAL_LOST_OUTWARD, .older = "tcpRetransSegs",
	}, {
		"Nak Sequence Error", KIND_WARNING, REQUESTER, RARELY, &irdma,
		"NAKs by which the peer reported a gap in the packet sequence.",
		LOSS_OUTWARD, SIGNAL_LOST_OUTWARD,
	}, {
		"Nak Sequence Error Implied", KIND_WARNING, REQUESTER, RARELY, &irdma,
		"Acknowledgments that skipped a response which had not come.",
		RESPONSES_LOST,
	}, {
		"Rcvd Out of order packets", KIND_WARNING, RESPONDER, RARELY, &irdma,
		"Packets that arrived out of sequence.",
		LOSS_INWARD, SIGNAL_LOST_INWARD,
	}, {
		"RNR received", KIND_WARNING, REQUESTER, RARELY, &irdma,
		"Receiver-not-ready (RNR) NAKs received.",
		PEER_LATE, SIGNAL_PEER_NOT_READY, TEST_NOT_READY,
	}, {
		"RNR sent", KIND_WARNING, RESPONDER, RARELY, &irdma,
		"Receiver-not-ready (RNR) NAKs sent.",
		WE_ARE_LATE, SIGNAL_NOT_READY, TEST_NOT_READY,
	}, {
		"ip4InDiscards", KIND_WARNING, RECEIVER, RARELY, &irdma,
		"Incoming packets that the RDMA engine discarded.",
		"Packets arrive for a QP that is gone, or too fast for the NIC.",
		"Check whether a job was ending. If not, check the drops in 'ethtool -S'.",
		ALSO({ "ip6InDiscards" }),
	}, {
		"InProtoErrors", KIND_WARNING, RECEIVER, NEVER, &irdma,
		"Incoming packets that were truncated, or had a wrong header, option or VLAN.",
		"A peer or a switch sends packets that this port cannot use.",
		"Compare VLAN and MTU at both ends, and check that both use RoCE or both iWARP.",
		ALSO({ "tcpInProtoErrors" }, { "InOptErrors" }, { "tcpInOptErrors" },
		     { "ip4InTruncatedPkts" }, { "ip6InTruncatedPkts" }, { "rxVlanErrors" }),
	}, {
		"ip4OutNoRoutes", KIND_WARNING, SENDER, NEVER, &irdma,
		"Packets that were not sent for lack of a route.",
		"The peer's address could not be resolved.",
		"Check 'ip route get' and 'ip neigh' for the peer.",
		ALSO({ "ip6OutNoRoutes" }),
	}, {
		"cnpIgnored", KIND_WARNING, SENDER, NEVER, &irdma,
		"Congestion notifications (CNPs) that arrived and did not slow the sender.",
		CNP_IGNORED, SIGNAL_CNPS_IGNORED,
	}, {
		"cnpHandled", KIND_CONGESTION, SENDER, OFTEN, &irdma,
		"Congestion notifications (CNPs) on which the NIC acted.",
		WE_ARE_SLOWED, SIGNAL_CNPS_HANDLED,
	}, {
		"RxECNMrkd", KIND_CONGESTION, RECEIVER, OFTEN, &irdma,
		"Packets that arrived with the ECN mark for congestion.",
		MARKED, SIGNAL_MARKS,
	}, {
		"cnpSent", KIND_CONGESTION, RECEIVER, OFTEN, &irdma,
		"Congestion notifications (CNPs) sent.",
		WE_NOTIFY, SIGNAL_CNPS_SENT,
	}, {
		"ord limit count", KIND_CONGESTION, EITHER, OFTEN, &irdma,
		"Times that a QP reached its limit of outstanding reads, outgoing or incoming.",
		"An application issues reads faster than they are answered.",
		"If throughput suffers, raise max_rd_atomic and max_dest_rd_atomic.",
		ALSO({ "ird limit count" }),
	}, {
		"OutRdmaWrites", KIND_ACTIVITY, SENDER, OFTEN, &irdma,
		"Requests, packets or bytes sent.",
		WE_SEND,
		ALSO({ "OutRdmaReads" }, { "OutRdmaSends" }, { "Tx atomics" }, { "OutSegs" },
		     { "TxUDP" }, { "ip4OutPkts" }, { "ip4OutOctets", SIGNAL_SENT_BYTES },
		     { "ip4OutMcastPkts" }, { "ip4OutMcastOctets" }, { "ip4OutSegRqd" },
		     { "ip6OutPkts" }, { "ip6OutOctets", SIGNAL_SENT_BYTES }, { "ip6OutMcastPkts" },
		     { "ip6OutMcastOctets" }, { "ip6OutSegRqd" }, { "iwOutRdmaWrites" },
		     { "iwOutRdmaReads" }, { "iwOutRdmaSends" }, { "tcpOutSegs" }),
	}, {
		"InRdmaWrites", KIND_ACTIVITY, RECEIVER, OFTEN, &irdma,
		"Requests, packets or bytes received.",
		WE_RECEIVE,
		ALSO({ "InRdmaReads" }, { "InRdmaSends" }, { "Rx atomics" }, { "InSegs" },
		     { "RxUDP" }, { "ip4InPkts" }, { "ip4InOctets", SIGNAL_RECEIVED_BYTES },
		     { "ip4InMcastPkts" }, { "ip4InMcastOctets" }, { "ip4InReasmRqd" },
		     { "ip6InPkts" }, { "ip6InOctets", SIGNAL_RECEIVED_BYTES },
		     { "ip6InMcastPkts" }, { "ip6InMcastOctets" }, { "ip6InReasmRqd" },
		     { "iwInRdmaWrites" }, { "iwInRdmaReads" }, { "iwInRdmaSends" },
		     { "tcpInSegs" }),
	}, {
		"RdmaBnd", KIND_ACTIVITY, HOST, OFTEN, &irdma,
		"Requests to bind memory, or to invalidate it.",
		"An application grants and withdraws access to its memory.",
		"Nothing; this is not an error.",
		ALSO({ "RdmaInv" }, { "iwRdmaBnd" }, { "iwRdmaInv" }),
	},
	{ }
};
