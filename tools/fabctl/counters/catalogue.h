/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FABCTL_COUNTERS_CATALOGUE_H
#define FABCTL_COUNTERS_CATALOGUE_H

#include "lib/util.h"

#define VPORT_PREFIX "vport_"
#define VPORT_MEANING "A sum over the represented function, which may fall."

/* Worst first, which is the order of a report */
enum counter_kind {
	KIND_ERROR,
	KIND_WARNING,
	KIND_CONGESTION,
	KIND_ACTIVITY,
	KIND_UNKNOWN,
};

enum counter_side {
	REQUESTER,
	RESPONDER,
	EITHER,
	SENDER,
	RECEIVER,
	HOST,
};

/* Whether a healthy fabric moves it */
enum counter_healthy {
	NEVER,
	RARELY,
	OFTEN,
};

/* How a driver shows it */
enum counter_source {
	SOURCE_Q,		/* always, and as a twin on a representor */
	SOURCE_PORT,		/* always */
	SOURCE_OPTIONAL,	/* once somebody turns it on */
	SOURCE_ETHTOOL,
};

/**
 * struct counter_group - what several counters have in common
 * @driver: the module that shows them
 * @source: how it does
 * @capability: what the firmware must have, or NULL
 * @inferred: what no source confirms, or NULL
 */
struct counter_group {
	const char *driver;
	enum counter_source source;
	const char *capability;
	const char *inferred;
};

struct counter_info {
	const char *name;
	enum counter_kind kind;
	enum counter_side side;
	enum counter_healthy healthy;
	const struct counter_group *group;
	const char *meaning;
	const char *cause;
	const char *check;
};

/* It ends with an entry that has no name. */
extern const struct counter_info catalogue[];

const struct counter_info *catalogue_find(const char *name);
const struct counter_info *catalogue_find_for(const char *driver, const char *name);
bool is_vport(const char *name);
const char *kind_name(enum counter_kind kind);

#endif
