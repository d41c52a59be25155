// SPDX-License-Identifier: GPL-2.0
/* What the counters of qede mean. catalogue.c says how to write an entry. */

#include "counters/catalogue.h"

static const struct counter_group qede = { SOURCE_ETHTOOL, "qede" };

const struct counter_info qede_catalogue[] = {
	{
		"dcbx_mib_errors", KIND_WARNING, HOST, NEVER, &qede,
		"DCBX tables rejected as torn or too long, and application entries skipped for having no priority.",
		"The switch announces an application table that the driver cannot use.",
		"Read last_mib_error in 'devlink health diagnose DEVICE reporter edpm', and check the switch's application priorities.",
	}, {
		"edpm_dcbx_disables", KIND_WARNING, HOST, NEVER, &qede,
		"Times that a DCBX event turned off EDPM, the fast path for small RoCE sends. They are then slower, and not lost.",
		"DCBX was negotiated anew while queue pairs existed.",
		"Close the queue pairs and run 'devlink health recover DEVICE reporter edpm'.",
	}, {
		"dcbx_mib_updates", KIND_ACTIVITY, HOST, RARELY, &qede,
		"Operational DCBX tables that the driver applied. Each load and each recovery brings one.",
		"The link came up, or DCB settings changed here or on the switch.",
		"If it keeps rising, look for a flapping link or for two DCBX agents that disagree.",
	},
	{ }
};
