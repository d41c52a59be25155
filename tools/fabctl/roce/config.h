/* SPDX-License-Identifier: GPL-2.0 */
/* What the operator wants of a port, and the words for it in a profile. */
#ifndef FABCTL_ROCE_CONFIG_H
#define FABCTL_ROCE_CONFIG_H

#include "host/roce.h"

enum flow_control { FLOW_PFC, FLOW_NONE, FLOW_PAUSE, FLOW_PAUSE_RX, FLOW_PAUSE_TX, FLOW_KEEP };
enum wished_answer { WISH_NO, WISH_YES };
enum wished_trust { WISH_DSCP, WISH_PCP, WISH_KEEP };

/* A word that may stand for a number has a value above all numbers. */
#define TOS_KEEP	256
#define CNP_SAME	PRIORITIES
#define SHARE_WORD(scheduling)	(101 + (scheduling))

/* A member whose first number is NONE has not been stated. */
struct roce_wish {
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

static inline bool may_use_dcqcn(const struct roce_wish *wish)
{
	return wish->dcqcn != WISH_NO;
}

extern const char * const flow_control_names[];

struct roce_wish roce_wish_empty(void);
bool roce_wish_is_empty(const struct roce_wish *wish);
/* Does it state something, and not to ignore the port? */
bool roce_wish_covers(const struct roce_wish *wish);
/* Does it state any setting? "ignore" and "apply" are not settings. */
bool roce_wish_has_settings(const struct roce_wish *wish);
/* Returns why "roce apply" has nothing to write for it, or NULL. */
const char *roce_wish_check_only(const struct roce_wish *wish);
/* Take the @options, and let go of what went with the values that they replace. */
void roce_wish_override(struct roce_wish *wish, const struct roce_wish *options);
/* The part that leaves the physical link as it is */
struct roce_wish roce_wish_without_link(const struct roce_wish *wish);

/* A char * from the next three is NULL, or what is wrong. */
char *roce_wish_set(struct roce_wish *wish, const char *key, const char *value);
/* Take what @more states. Unless it @overrides, the two must not differ. */
char *roce_wish_merge(struct roce_wish *wish, const struct roce_wish *more, bool overrides);
char *roce_wish_contradiction(const struct roce_wish *wish);

/* "KEY = VALUE" for each that is stated, to be freed */
struct strings roce_wish_lines(const struct roce_wish *wish);

#endif
