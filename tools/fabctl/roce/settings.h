/* SPDX-License-Identifier: GPL-2.0 */
/* The settings that can be changed: how each is put in words, compared and written. */
#ifndef FABCTL_ROCE_SETTINGS_H
#define FABCTL_ROCE_SETTINGS_H

#include "host/roce.h"

struct roce_place {
	const struct roce_port *port;
	const struct roce_link *link;
};

struct roce_setting {
	const char *name;
	bool per_port;		/* and not of each link */
	bool is_dcb;		/* DCBX would overwrite it */
	/* Why it could not be read, or NULL */
	const char *(*unknown)(const struct roce_place *at);
	/* To be freed. Settings that differ have different words. */
	char *(*words)(const struct roce_place *at);
	/* Gives NULL, or why it failed. */
	char *(*write)(const struct roce_place *now, const struct roce_place *desired);
	/* The next three are optional. */
	bool (*is_near)(const struct roce_place *now, const struct roce_place *desired);
	bool (*takes_link_down)(const struct roce_place *now, const struct roce_place *desired);
	/* What a write changes and no reading shows, or NULL */
	const char *(*hidden)(const struct roce_place *before);
};

/* In the order of writing. What can take the link down comes late, when little can still fail. */
enum {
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
	SETTINGS
};

extern const struct roce_setting roce_settings[SETTINGS];

/* What is unknown at the @desired differs from nothing. */
bool setting_differs(const struct roce_setting *setting, const struct roce_place *now,
		     const struct roce_place *desired);
/* Its words, or "unknown" and the reason; to be freed */
char *setting_text(const struct roce_setting *setting, const struct roce_place *at);
const char *setting_owner(const struct roce_setting *setting, const struct roce_place *at);

/* "3", "3 and 4", "none" or "all"; to be freed */
char *roce_priorities_text(u64 priorities);

#endif
