/* SPDX-License-Identifier: GPL-2.0 */
/* The config of a port, which is what the operator states for it; and profiles of configs. */
#ifndef FABCTL_ROCE_CONFIG_H
#define FABCTL_ROCE_CONFIG_H

#include "host/roce.h"

#define DEFAULT_PROFILE	"/etc/fabctl/roce.conf"

enum flow_control { FLOW_PFC, FLOW_NONE, FLOW_PAUSE, FLOW_PAUSE_RX, FLOW_PAUSE_TX, FLOW_KEEP };
enum config_answer { CONFIG_NO, CONFIG_YES };
enum config_trust { CONFIG_DSCP, CONFIG_PCP, CONFIG_KEEP };

/* Where a key takes a word or a number, the word's value is above all valid numbers. */
#define TOS_KEEP	256
#define CNP_SAME	PRIORITIES
#define SHARE_WORD(tsa)	(101 + (tsa))

/* A member is not stated if it, or its first element, is NONE. */
struct roce_config {
	u64 ignore, apply;
	u64 dscp, priority;
	u64 flow_control, pfc;
	u64 trust;
	struct {
		u64 fills;		/* "default": each unlisted DSCP gets priority DSCP / 8 */
		u64 priority[DSCPS];
	} dscp_map;
	u64 tos, cm_version;
	u64 prio_tc[PRIORITIES], tc_share[PRIORITIES], tc_rate[PRIORITIES];
	u64 prio_buffer[PRIORITIES], buffer_size[PRIORITIES];
	u64 cable, watchdog, mtu;
	u64 cnp_dscp, cnp_priority;
	u64 dcqcn, dcbx;
};

struct roce_section {
	char *name;
	size_t line;
	struct roce_config config;
};

struct roce_profile {
	const char *path;		/* NULL if there is no file */
	struct roce_config common;	/* the lines before the first section */
	struct {
		struct roce_section *items;
		size_t count;
	} sections;
};

static inline bool may_use_dcqcn(const struct roce_config *config)
{
	return config->dcqcn != CONFIG_NO;
}

extern const char * const flow_control_names[];

struct roce_config roce_config_empty(void);
bool roce_config_is_empty(const struct roce_config *config);
/* Returns true if @config states something, and does not ignore the port. */
bool roce_config_covers(const struct roce_config *config);
/* "ignore" and "apply" do not count as settings. */
bool roce_config_has_settings(const struct roce_config *config);
/* Returns why "roce apply" has nothing to write for @config, or NULL. */
const char *roce_config_check_only(const struct roce_config *config);
/* Merges @options in, and drops whatever depended on the values that they replace. */
void roce_config_override(struct roce_config *config, const struct roce_config *options);
/* Returns the part of @config that does not affect the physical link. */
struct roce_config roce_config_without_link(const struct roce_config *config);

/* The next three return NULL, or an error message to be freed. */
char *roce_config_set(struct roce_config *config, const char *key, const char *value);
/* Merges in what @more states. Unless @overrides is set, two values for a key are an error. */
char *roce_config_merge(struct roce_config *config, const struct roce_config *more, bool overrides);
char *roce_config_contradiction(const struct roce_config *config);

/* Returns "KEY = VALUE" for each stated key, to be freed. */
struct strings roce_config_lines(const struct roce_config *config);

/* These return a status, and set @why unless it is 0. Free the profile in either case. */
int roce_profile_read(struct roce_profile *profile, const char *path, char **why);
int roce_profile_parse(struct roce_profile *profile, const char *path, char *text, char **why);
/* Finds the @config of the port that has these @names. */
int roce_profile_config(const struct roce_profile *profile, const struct strings *names,
			struct roce_config *config, char **why);
void roce_profile_free(struct roce_profile *profile);

#endif
