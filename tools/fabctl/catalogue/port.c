// SPDX-License-Identifier: GPL-2.0
/* What InfiniBand's standard port counters mean. catalogue.h says how to write a row. */

#include <stdint.h>

#include "catalogue/advice.h"
#include "catalogue/catalogue.h"

#define UINT4_MAX	15

static const struct counter_group port = { SOURCE_LINK, PORT_DRIVER };

const struct counter_info port_catalogue[] = {
	{
		"link_downed", KIND_ERROR, HOST, NEVER, &port,
		"Times that the link could not be retrained, and went down.",
		LINK_FLAPS, SIGNAL_FLAPS, .perfquery = "linkdownedcounter", .limit = UINT8_MAX,
	}, {
		"port_rcv_errors", KIND_ERROR, RECEIVER, NEVER, &port,
		"Packets that arrived damaged or malformed, or that overran the buffer.",
		BAD_CABLE, SIGNAL_DAMAGED, .node_exporter = "port_errors_received",
		.limit = UINT16_MAX,
	}, {
		"local_link_integrity_errors", KIND_ERROR, RECEIVER, NEVER, &port,
		"Times that physical errors came faster than the port's threshold allows.",
		BAD_CABLE, SIGNAL_LINK_FAULTS, .limit = UINT4_MAX,
	}, {
		"excessive_buffer_overrun_errors", KIND_ERROR, RECEIVER, NEVER, &port,
		"Times that the receive buffer overflowed in several consecutive flow control periods.",
		"The two ends of the link disagree on credits or on the MTU.",
		"Compare both ends with 'smpquery portinfo', and replace the cable if it has errors too.",
		SIGNAL_LINK_FAULTS, .limit = UINT4_MAX,
	}, {
		"link_error_recovery", KIND_WARNING, HOST, NEVER, &port,
		"Times that the link was retrained after errors, without going down.",
		BAD_CABLE, SIGNAL_RECOVERIES, .perfquery = "linkerrorrecoverycounter",
		.limit = UINT8_MAX,
	}, {
		"symbol_error", KIND_WARNING, RECEIVER, RARELY, &port,
		"Minor errors on the lanes of the link.",
		BAD_CABLE, SIGNAL_SYMBOLS, .perfquery = "symbolerrorcounter", .limit = UINT16_MAX,
	}, {
		"port_rcv_remote_physical_errors", KIND_WARNING, RECEIVER, NEVER, &port,
		"Packets that a switch had already marked as damaged.",
		"A cable further up the path is bad, and not this port's own.",
		"Find it with ibqueryerrors.",
		.node_exporter = "port_receive_remote_physical_errors", .limit = UINT16_MAX,
	}, {
		"port_xmit_discards", KIND_WARNING, SENDER, RARELY, &port,
		"Outgoing packets that were dropped.",
		"Packets are lost because the link was down, or blocked for too long.",
		"Check whether link_downed rose with it. If not, check port_xmit_wait.",
		SIGNAL_UNSENT, .node_exporter = "port_discards_transmitted", .limit = UINT16_MAX,
	}, {
		"port_rcv_constraint_errors", KIND_WARNING, EITHER, NEVER, &port,
		"Packets, incoming or outgoing, that were dropped for their partition or their type.",
		"An application uses a partition that this port is not in.",
		"Compare its P_Key with the port's table and the subnet manager's partitions.",
		.node_exporter = "port_constraint_errors_received", .limit = UINT8_MAX,
		ALSO({ "port_xmit_constraint_errors",
		     .node_exporter = "port_constraint_errors_transmitted" }),
	}, {
		"port_rcv_switch_relay_errors", KIND_WARNING, RECEIVER, NEVER, &port,
		"Packets that a switch could not forward. It stays 0 on an HCA.",
		"Packets are addressed to a LID that has no route.",
		"Look for a node that has left, and read the subnet manager's log.",
		.node_exporter = "port_receive_switch_relay_errors", .limit = UINT16_MAX,
	}, {
		"VL15_dropped", KIND_WARNING, RECEIVER, RARELY, &port,
		"Subnet management packets dropped for lack of room. They have no flow control.",
		"A subnet manager or a diagnostic tool sends many queries at once.",
		"It does not affect data traffic. Act only if the subnet manager logs timeouts.",
		.limit = UINT16_MAX,
	}, {
		"port_xmit_wait", KIND_CONGESTION, SENDER, OFTEN, &port,
		"Ticks in which the port had data to send, and sent none.",
		"The fabric is congested, and gives this port too few credits.",
		"Compare its rate with that of other ports, and follow the highest through the switches.",
		SIGNAL_WAITS, .node_exporter = "port_transmit_wait", .limit = UINT32_MAX,
	}, {
		"port_xmit_data", KIND_ACTIVITY, SENDER, OFTEN, &port,
		"Data sent, in units of 4 bytes.",
		WE_SEND, SIGNAL_SENT_BYTES, .node_exporter = "port_data_transmitted_bytes",
		.unit = 4,
	}, {
		"port_rcv_data", KIND_ACTIVITY, RECEIVER, OFTEN, &port,
		"Data received, in units of 4 bytes.",
		WE_RECEIVE, SIGNAL_RECEIVED_BYTES, .node_exporter = "port_data_received_bytes",
		.unit = 4,
	}, {
		"port_xmit_packets", KIND_ACTIVITY, SENDER, OFTEN, &port,
		"Packets sent.",
		WE_SEND, SIGNAL_SENT_PACKETS, .node_exporter = "port_packets_transmitted",
		.perfquery = "portxmitpkts",
		ALSO({ "unicast_xmit_packets", .node_exporter = "unicast_packets_transmitted",
		     .perfquery = "portunicastxmitpkts" },
		     { "multicast_xmit_packets", .node_exporter = "multicast_packets_transmitted",
		     .perfquery = "portmulticastxmitpkts" }),
	}, {
		"port_rcv_packets", KIND_ACTIVITY, RECEIVER, OFTEN, &port,
		"Packets received.",
		WE_RECEIVE, SIGNAL_RECEIVED_PACKETS, .node_exporter = "port_packets_received",
		.perfquery = "portrcvpkts",
		ALSO({ "unicast_rcv_packets", .node_exporter = "unicast_packets_received",
		     .perfquery = "portunicastrcvpkts" },
		     { "multicast_rcv_packets", .node_exporter = "multicast_packets_received",
		     .perfquery = "portmulticastrcvpkts" }),
	},
	{ }
};
