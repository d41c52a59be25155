/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The likely cause and the next check of each fault that has several names: a
 * counter of each driver, and a completion's status. So they name no counter.
 */
#ifndef FABCTL_CATALOGUE_ADVICE_H
#define FABCTL_CATALOGUE_ADVICE_H

#define PEER_SILENT \
	"The peer or its QP is gone, or the path to it drops everything.", \
	"See whether the peer's process and link are up, and look for link flaps, loss and long pauses at both ends. If a connection never worked, compare GID, VLAN, MTU and partition."

#define PEER_NEVER_READY \
	"The peer's application has stopped posting receive buffers.", \
	"See what the peer's process is doing, then look at rnr_retry here and min_rnr_timer there."

#define PEER_LATE \
	"The peer's application is late in posting receive buffers.", \
	"Find the peer that lacks buffers. The network is not at fault."

#define WE_ARE_LATE \
	"An application here posts receive buffers more slowly than messages come.", \
	"See whether it lacks CPU time or needs a deeper receive queue. A few at a job's start do no harm."

#define ACK_LOST \
	"Packets or acknowledgments are lost, or a long pause holds them up.", \
	"Look for discards and pause frames along the path, and see that the peer is up."

#define LOSS_OUTWARD \
	"Packets from this port are dropped or reordered on their way.", \
	"On Ethernet, see that every hop has PFC on for RoCE's priority ('fabctl roce check'). On InfiniBand, run ibqueryerrors."

#define LOSS_INWARD \
	"Packets to this port are dropped or reordered on their way.", \
	"Look at the discards and CRC errors of this port, then at those of the switches."

#define RESPONSES_LOST \
	"Responses are dropped on their way back to this port.", \
	"Look for discards on the path from the peer, and see that PFC covers that direction too."

#define PEER_REPEATS \
	"Acknowledgments from this port are lost, or the peer retries too soon.", \
	"Look at the peer's timeouts, and at the timeout that its QPs have."

#define LOCAL_MEMORY \
	"With GPU memory, PCIe ACS or the IOMMU; otherwise a wrong or stale lkey.", \
	"If the job works with NCCL_NET_GDR_LEVEL=0, look at ACS ('lspci -vvv') and the IOMMU. If not, compare the buffer's address, length and lkey with its region."

#define PEER_DENIES \
	"The rkey is stale, or the address or the access is outside what it grants.", \
	"See whether the peer was exiting, restarted or freed the region. With GPU memory, check nvidia-peermem or DMA-BUF there, and ACS."

#define WE_DENY \
	"A peer used a stale rkey, or went outside what its rkey grants.", \
	"See whether an application here deregisters memory while its peers still use it, and check the region's access flags."

#define PEER_REFUSES \
	"The ends differ in path MTU or message size, or the peer forbids this.", \
	"Compare active_mtu in ibv_devinfo at both ends. Then check qp_access_flags on the peer, and that max_rd_atomic here is at most max_dest_rd_atomic there."

#define WE_REFUSE \
	"The ends differ in path MTU, or a peer asks for more than was agreed.", \
	"Compare active_mtu in ibv_devinfo at both ends. Then check qp_access_flags and max_dest_rd_atomic here."

#define PEER_FAILED \
	"The fault is on the peer: a bad receive buffer or a broken QP.", \
	"Read the peer's log and its error counters. With GPU memory, look at ACS there."

#define TOO_LONG_FOR_US \
	"A peer sends more than the buffer holds, or uses another path MTU.", \
	"Compare the message sizes and active_mtu at both ends. A datagram's buffer needs 40 more bytes, for the routing header."

#define BAD_REQUEST \
	"An application here posted a request that its QP cannot carry out.", \
	"Check the opcode against the QP's type, and that the address handle is of the same protection domain."

#define BAD_WINDOW \
	"The window asks for a range or for rights that its region does not have.", \
	"See that the region has IBV_ACCESS_MW_BIND, covers the window and is of the same protection domain."

#define BAD_RESPONSE \
	"The peer's adapter misbehaves, or answers for an earlier connection.", \
	"Compare the firmware at both ends, and see whether QP numbers are reused with the same first sequence number."

#define FLUSHED \
	"A connection was closed, or an earlier error broke it.", \
	"Look for an error that came just before, here and on the peers. If there is none, a job ended."

#define ADAPTER_FAILED \
	"The adapter, its firmware or its PCIe link has failed.", \
	"Read the kernel's log and 'devlink health show'."

#define WE_ARE_SLOWED \
	"Traffic from this port meets congestion, or its receivers see loss.", \
	"If throughput suffers, find the receivers that send the notifications, and see whether they count ECN marks."

#define MARKED \
	"A switch queue on the way to this port is above its marking threshold.", \
	"Notifications (CNPs) sent should rise with it. Pause frames without any marks suggest that ECN is off on the switches."

#define WE_NOTIFY \
	"Packets to this port arrive with ECN marks, or out of sequence.", \
	"Compare it with the marks: what they do not explain may answer loss. The senders should count as many notifications."

#define CNP_IGNORED \
	"Congestion control is off on this adapter for the traffic's priority.", \
	"See with 'fabctl roce check' or the vendor's tools that it is on for RoCE's priority."

#define BAD_CABLE \
	"The cable, a connector or a transceiver is bad or dirty.", \
	"Clean or swap them, unless the link was just going down. Errors in the other direction show only on the switch."

#define LINK_FLAPS \
	"A bad cable or transceiver, a restart of the switch, or a new setting.", \
	"The kernel's log has the times. If nobody was at work then, swap the cable."

#define WE_ARE_PAUSED \
	"The switch cannot pass this port's traffic on as fast as it comes.", \
	"Short pauses are normal under load. If they fill most of the time, follow the switches' pause counters to the host that starts them."

#define WE_PAUSE \
	"This host takes packets in more slowly than they come.", \
	"Check the PCIe link's speed and width, the IOMMU, and that the job runs on the adapter's NUMA node."

#define PORT_OVERRUN \
	"The port's buffer ran over: the traffic has no PFC, or too little headroom.", \
	"Run 'fabctl roce check', and see that the traffic arrives on the priority that has PFC."

#define LONG_FRAMES \
	"The switch or a peer has a greater MTU than this port.", \
	"Give every hop the same MTU."

#define WE_SEND \
	"This port sends traffic.", \
	"Use it to judge the retries: what share of the traffic needs one?"

#define WE_RECEIVE \
	"This port receives traffic.", \
	"If it stops during a job, look at the peers' errors."

#endif
