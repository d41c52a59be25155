// SPDX-License-Identifier: GPL-2.0
/* What the counters of qede mean. catalogue.h says how to write a row. */

#include "catalogue/advice.h"
#include "catalogue/catalogue.h"

static const struct counter_group qede = { SOURCE_LINK, "qede" };
static const struct counter_group stock = { SOURCE_LINK, "qede", .inferred = FROM_THE_SOURCE };

const struct counter_info qede_catalogue[] = {
	{
		"dcbx_mib_errors", KIND_WARNING, HOST, NEVER, &qede,
		"DCBX tables rejected as torn or too long, and application entries skipped for having no priority.",
		"The switch announces an application table that the driver cannot use.",
		"Read last_mib_error in 'devlink health diagnose DEVICE reporter edpm', and check the switch's application priorities.",
	}, {
		"edpm_dcbx_disables", KIND_WARNING, HOST, NEVER, &qede,
		"Times that a DCBX event turned off EDPM, the fast path for small RoCE sends. They are then slower, and not lost.",
		"DCBX was renegotiated while QPs existed.",
		"Close the QPs and run 'devlink health recover DEVICE reporter edpm'.",
	}, {
		"dcbx_mib_updates", KIND_ACTIVITY, HOST, RARELY, &qede,
		"Operational DCBX tables that the driver applied. Each load and each recovery brings one.",
		"The link came up, or DCB settings changed here or on the switch.",
		"If it keeps rising, look for a flapping link or for two DCBX agents that disagree.",
	}, {
		"rx_crc_errors", KIND_ERROR, RECEIVER, NEVER, &stock,
		"Frames that arrived damaged.",
		BAD_CABLE, SIGNAL_DAMAGED,
		ALSO({ "rx_align_errors", SIGNAL_DAMAGED },
		     { "rx_carrier_errors", .no_signal = "It counts false carriers, not frames." },
		     { "rx_jabbers", SIGNAL_DAMAGED }, { "rx_fragments", SIGNAL_DAMAGED }),
	}, {
		"link_change_count", KIND_WARNING, HOST, RARELY, &stock,
		"Times that the link went down or came up.",
		LINK_FLAPS,
	}, {
		"brb_discards", KIND_WARNING, RECEIVER, NEVER, &stock,
		"Frames dropped or truncated because the port's buffer was full.",
		PORT_OVERRUN, ALSO({ "brb_truncates" }),
	}, {
		"rx_oversize_packets", KIND_WARNING, RECEIVER, NEVER, &stock,
		"Frames that were too long for the port, or for this function.",
		LONG_FRAMES, ALSO({ "packet_too_big_discard" }),
	}, {
		"rx_pfc_frames", KIND_CONGESTION, SENDER, OFTEN, &stock,
		"Pause frames received, for some priority or for the whole port.",
		WE_ARE_PAUSED, ALSO({ "rx_pause_frames" }),
	}, {
		"tx_pfc_frames", KIND_CONGESTION, RECEIVER, RARELY, &stock,
		"Pause frames sent, for some priority or for the whole port.",
		WE_PAUSE, ALSO({ "tx_pause_frames" }),
	},
	{ }
};
