/* SPDX-License-Identifier: GPL-2.0 */
/* The table of RoCE settings, which drives "roce show", "roce apply" and "diff". */
#ifndef FABCTL_ROCE_SETTINGS_H
#define FABCTL_ROCE_SETTINGS_H

#include "host/roce.h"

/* Where to find a setting: a port and one of its links */
struct roce_place {
	const struct roce_port *port;
	const struct roce_link *link;
	const struct roce_host *host;	/* needed only for SETTING_DCBX */
};

struct roce_setting {
	const char *name;
	/* Returns the value, to be freed, or NULL if it does not apply. Equal texts mean equal. */
	char *(*text)(const struct roce_place *at);
	/* The offset of the reading in the link, or in the port if @per_port; or 0 for none */
	size_t reading;
	bool per_port;
	/* The members below are optional. This one replaces @reading. */
	const char *(*unknown)(const struct roce_place *at);

	/* For "diff": another name and text, and a word that joins them in a sentence */
	const char *attribute, *joint;
	char *(*summary)(const struct roce_place *at);

	/* For "roce apply". @write returns NULL, or why it failed. */
	char *(*write)(const struct roce_place *now, const struct roce_place *want);
	bool (*matches)(const struct roce_place *now, const struct roce_place *want);
	bool (*resets_link)(const struct roce_place *now, const struct roce_place *want);
	/* Returns what a write changes that cannot be read, and so cannot be restored; or NULL. */
	const char *(*hidden)(const struct roce_place *before);
	bool is_dcb;			/* DCBX would overwrite the setting */
};

enum roce_setting_id {
	/* In the order of writing. Those that reset the link come late, when little can fail. */
	SETTING_CLASSES,
	SETTING_RATES,
	SETTING_TRUST,
	SETTING_WATCHDOG,
	SETTING_CNP,
	SETTING_TOS,
	SETTING_CM_VERSION,
	SETTING_CABLE,
	SETTING_MTU,
	SETTING_FLOW_CONTROL,
	SETTING_BUFFERS,
	WRITABLE_SETTINGS,
	/* Read-only settings, and parts of those above */
	SETTING_PFC = WRITABLE_SETTINGS,
	SETTING_PAUSE,
	SETTING_DEFAULT_DSCP,
	SETTING_FORCED_DSCP,
	SETTING_VLAN_PRIORITY,
	SETTING_ADDRESS,
	SETTING_DCQCN,
	SETTING_SENDER,
	SETTING_RECEIVER,
	SETTING_TUNING,
	SETTING_DCBX,
	SETTING_EDPM,
	SETTINGS
};

extern const struct roce_setting roce_settings[SETTINGS];

static inline struct roce_place roce_place(const struct roce_port *port, size_t link)
{
	return (struct roce_place){ port, &port->links.items[link] };
}

/* Returns why the setting could not be read, or NULL. */
const char *roce_setting_unknown(const struct roce_setting *setting, const struct roce_place *at);
/* Returns the setting's text, or "unknown" and the reason; to be freed. */
char *roce_setting_text(const struct roce_setting *setting, const struct roce_place *at);
/* Returns the name of the netdev or RDMA device that holds the setting. */
const char *roce_setting_owner(const struct roce_setting *setting, const struct roce_place *at);
/* Returns false if the setting is unknown at @want. */
bool roce_setting_differs(const struct roce_setting *setting, const struct roce_place *now,
			  const struct roce_place *want);

/* Returns "3", "3 and 4", "none" or "all", to be freed. */
char *roce_priorities_text(u64 priorities);

#endif
