/* SPDX-License-Identifier: GPL-2.0 */
/* What the roce commands share: their options, and from those the ports and the wishes. */
#ifndef FABCTL_ROCE_JOB_H
#define FABCTL_ROCE_JOB_H

#include "cli/command.h"
#include "kernel/roce-read.h"
#include "roce/config.h"
#include "sample/sampler.h"

extern struct roce_options {
	const char *dscp, *priority, *pfc;
	bool lossy;
	const char *config;
	const char *from;
	struct roce_watch watch;
} roce_options;

#define ROCE_DESIGN_OPTIONS \
	{ "lossy", 0, OPT_FLAG, &roce_options.lossy, NULL, "it is meant to run without PFC" }, \
	{ "config", 'c', OPT_FILE, &roce_options.config, "FILE", \
	  "a profile other than " DEFAULT_PROFILE }

#define ROCE_CONFIG_OPTIONS \
	{ "dscp", 0, OPT_STRING, &roce_options.dscp, "N", "RoCE's DSCP, usually 26" }, \
	{ "priority", 0, OPT_STRING, &roce_options.priority, "N", "its priority, usually 3" }, \
	ROCE_DESIGN_OPTIONS

#define ROCE_WATCH_OPTIONS \
	{ "interval", 'i', OPT_SECONDS, &roce_options.watch.traffic, "SECONDS", \
	  "see which priority the bytes take meanwhile" }, \
	{ "lldp", 0, OPT_SECONDS, &roce_options.watch.lldp, "SECONDS", \
	  "wait so long for the switch's LLDP, such as 35" }

#define ROCE_FROM_OPTION \
	{ "from", 0, OPT_FILE, &roce_options.from, "FILE", "take the host from 'fabctl snapshot'" }

/* An Ethernet port of an RDMA device that was asked for, and is not among a job's ports */
struct roce_left_out {
	char *device;
	u64 number;
	const char *reason;
	bool is_needed;			/* an audit without it does not pass */
	bool is_stated;			/* the profile or the options have settings for it */
};

struct roce_job {
	struct roce_host host;		/* with the chosen ports alone */
	bool writes, checks;
	bool whole;			/* no port was left out */
	struct roce_profile profile;
	struct roce_config *configs;	/* one for each port */
	struct roce_config options;
	struct {
		struct roce_left_out *items;
		size_t count;
	} left_out;
	struct strings spared;		/* netdevs that the profile forbids to change */
	bool incomplete;		/* a port that the profile names is missing */
};

/* These complain, and return a status. Free the @job whatever it is. */
int roce_job_to_show(struct roce_job *job, const struct args *args);
int roce_job_with_configs(struct roce_job *job, const struct args *args, bool writes);
void roce_job_free(struct roce_job *job);

/* Is a port that the result depends on missing, or left out? */
bool roce_job_lacks_ports(const struct roce_job *job);
/* Returns the path of the profile if that has settings for the port, or else NULL. */
const char *roce_job_profile(const struct roce_job *job, const struct roce_port *port);

/* What the options and the profile want, for a command that finds its ports itself */
struct roce_policy {
	struct roce_profile profile;
	struct roce_config options;
};

/* These complain, and return a status. Free the profile whatever it is. */
int roce_policy_read(struct roce_policy *policy);
int roce_policy_config(const struct roce_policy *policy, const struct port *port,
		       struct roce_config *config);

/* Read the ports, unless they are from a file. */
void roce_job_read(struct roce_job *job);

#endif
