/* SPDX-License-Identifier: GPL-2.0 */
/* What the roce commands share: their options, and the ports and configs that those select. */
#ifndef FABCTL_ROCE_JOB_H
#define FABCTL_ROCE_JOB_H

#include "cli/command.h"
#include "kernel/roce-read.h"
#include "roce/audit.h"
#include "sample/sample.h"

extern struct roce_options {
	const char *dscp, *priority, *pfc;
	bool lossy;
	const char *config;
	const char *from;
	struct roce_watch watch;
} roce_options;

#define ROCE_DESIGN_OPTIONS \
	{ "lossy", 0, OPT_FLAG, &roce_options.lossy, NULL, "RoCE should run without PFC" }, \
	{ "config", 'c', OPT_FILE, &roce_options.config, "FILE", \
	  "the RoCE profile (default: " DEFAULT_PROFILE ")" }

#define ROCE_CONFIG_OPTIONS \
	{ "dscp", 0, OPT_STRING, &roce_options.dscp, "N", \
	  "RoCE's DSCP, usually 26 (default: the profile's, or else a check infers it)" }, \
	{ "priority", 0, OPT_STRING, &roce_options.priority, "N", \
	  "RoCE's priority, usually 3 (default: the profile's, or else a check infers it)" }, \
	ROCE_DESIGN_OPTIONS

#define ROCE_WATCH_OPTIONS \
	{ "interval", 'i', OPT_SECONDS, &roce_options.watch.traffic, "SECONDS", \
	  "sample the traffic of each priority for this long (default: no sample)" }, \
	{ "lldp", 0, OPT_SECONDS, &roce_options.watch.lldp, "SECONDS", \
	  "time to wait for the switch's LLDP, such as 35 (default: do not listen)" }

#define ROCE_FROM_OPTION \
	{ "from", 0, OPT_FILE, &roce_options.from, "FILE", \
	  "read a file from 'fabctl snapshot' (default: read this host)" }

/* All that the operator has stated, in the profile and in options */
struct roce_policy {
	struct roce_profile profile;
	struct roce_config options;
};

/* An Ethernet port of an RDMA device that was selected, but is not among a job's ports */
struct roce_left_out {
	char *device;
	u64 number;
	const char *reason;
	bool lacks_roce;
	bool is_needed;			/* a check does not pass without the port */
	bool is_stated;			/* the profile or the options have settings for the port */
};

enum roce_command { ROCE_SHOW, ROCE_CHECK, ROCE_APPLY };

struct roce_job {
	enum roce_command command;
	struct strings operands;	/* borrowed */
	struct roce_profile profile;
	struct roce_config options;
	struct roce_host host;		/* has only the selected ports */
	struct roce_config *configs;	/* one for each port */
	bool whole;			/* every RoCE port was selected */
	struct {
		struct roce_left_out *items;
		size_t count;
	} left_out;
	struct strings spared;		/* netdevs that the profile forbids changing */
	bool incomplete;		/* a port that the profile names is missing */
};

/* The functions that return an int print any error, and return a status. */

/* options.c. Free a profile even after an error. */
int roce_policy_read(struct roce_policy *policy);
int roce_policy_config(const struct roce_policy *policy, const struct port *port,
		       struct roce_config *config);
/* Reads the default profile if that exists and applies. Otherwise the profile is empty. */
int roce_read_default_profile(struct roce_profile *profile);

/* job-ports.c */
int roce_job_list(struct roce_job *job);
/* Reads the settings of the selected ports, unless they are from a file. */
void roce_job_read(struct roce_job *job);
bool roce_job_has_port(const struct roce_job *job, const char *pattern);
/* Returns true if a port on which the result depends is missing, or left out. */
bool roce_job_lacks_ports(const struct roce_job *job);
void roce_job_ignore(struct roce_job *job, const char *device, u64 number);

/* job.c. Lists and selects the ports, and finds their configs. Free @job even after an error. */
int roce_job_start(struct roce_job *job, enum roce_command command, const struct args *args);
void roce_job_free(struct roce_job *job);
/* Returns the profile's path if the profile has settings for @port, or else NULL. */
const char *roce_job_profile(const struct roce_job *job, const struct roce_port *port);
/* Returns a report for each of the first @count ports. */
struct roce_report *roce_job_judge(const struct roce_job *job, size_t count);

#endif
