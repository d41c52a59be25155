/* SPDX-License-Identifier: GPL-2.0 */
/* What the operator wants of a port, and the words for it in a profile. */
#ifndef FABCTL_ROCE_CONFIG_H
#define FABCTL_ROCE_CONFIG_H

#include "host/roce.h"

enum flow_control { FLOW_PFC, FLOW_NONE, FLOW_PAUSE, FLOW_PAUSE_RX, FLOW_PAUSE_TX, FLOW_KEEP };
enum config_answer { CONFIG_NO, CONFIG_YES };
enum config_trust { CONFIG_DSCP, CONFIG_PCP, CONFIG_KEEP };

/* A word that may stand for a number has a value above all numbers. */
#define TOS_KEEP	256
#define CNP_SAME	PRIORITIES
#define SHARE_WORD(tsa)	(101 + (tsa))

/* A member whose first number is NONE has not been stated. */
struct roce_config {
	u64 ignore, apply;
	u64 dscp, priority;
	u64 flow_control, pfc;
	u64 trust;
	struct {
		u64 fills;		/* those without a priority get DSCP / 8 */
		u64 priority[DSCPS];
	} dscp_map;
	u64 tos, cm_version;
	u64 prio_tc[PRIORITIES], tc_share[PRIORITIES], tc_rate[PRIORITIES];
	u64 prio_buffer[PRIORITIES], buffer_size[PRIORITIES];
	u64 cable, watchdog, mtu;
	u64 cnp_dscp, cnp_priority;
	u64 dcqcn, dcbx;
};

static inline bool may_use_dcqcn(const struct roce_config *config)
{
	return config->dcqcn != CONFIG_NO;
}

extern const char * const flow_control_names[];

struct roce_config roce_config_empty(void);
bool roce_config_is_empty(const struct roce_config *config);
/* Does it state something, and not to ignore the port? */
bool roce_config_covers(const struct roce_config *config);
/* Does it state any setting? "ignore" and "apply" are not settings. */
bool roce_config_has_settings(const struct roce_config *config);
/* Returns why "roce apply" has nothing to write for it, or NULL. */
const char *roce_config_check_only(const struct roce_config *config);
/* Take the @options, and let go of what went with the values that they replace. */
void roce_config_override(struct roce_config *config, const struct roce_config *options);
/* The part that leaves the physical link as it is */
struct roce_config roce_config_without_link(const struct roce_config *config);

/* A char * from the next three is NULL, or what is wrong. */
char *roce_config_set(struct roce_config *config, const char *key, const char *value);
/* Take what @more states. Unless it @overrides, the two must not differ. */
char *roce_config_merge(struct roce_config *config, const struct roce_config *more, bool overrides);
char *roce_config_contradiction(const struct roce_config *config);

/* "KEY = VALUE" for each that is stated, to be freed */
struct strings roce_config_lines(const struct roce_config *config);

#endif
