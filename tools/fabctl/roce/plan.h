/* SPDX-License-Identifier: GPL-2.0 */
/* From a config to a port's desired state, to a plan of changes, and to writing that plan. */
#ifndef FABCTL_ROCE_PLAN_H
#define FABCTL_ROCE_PLAN_H

#include "roce/path.h"
#include "roce/settings.h"

struct roce_change {
	const struct roce_setting *setting;
	size_t link;
	char *owner, *from, *to;
	bool takes_link_down;
};

struct roce_changes {
	struct roce_change *items;
	size_t count;
};

struct roce_plan {
	const struct roce_config *config;
	struct roce_port desired;
	struct roce_changes changes;
	char *refusal;		/* why none of the changes may be made, or NULL */
	const char *skipped;	/* why the port is only checked, or NULL */
};

struct roce_outcome {
	size_t written;		/* the number of settings */
	char *refusal;		/* why no write was tried, or NULL */
	char *failure;		/* NULL if everything was read back as planned */
	struct strings lost;	/* after a failure, what could not be restored */
};

/*
 * These turn a @port that has been read into its desired state. They return NULL, or a message
 * that names the first setting that is needed and unknown. The first sets only what @config
 * states. The second also sets up the path, and fixes whatever obstructs it.
 */
char *desired_set_stated(struct roce_port *port, const struct roce_config *config);
char *desired_set_all(struct roce_port *port, const struct roce_config *config);

/* Returns the config that @link satisfies as it is. Unknown settings are omitted or kept. */
struct roce_config roce_config_of(const struct roce_host *host, const struct roce_port *port,
				  const struct roce_link *link);

/* The buffers are compared only if @buffers is set, since firmware changes them along with PFC. */
struct roce_changes plan_diff(const struct roce_port *now, const struct roce_port *desired,
			      bool buffers);
void plan_changes_free(struct roce_changes *changes);
#define __autofree_changes	__attribute__((__cleanup__(plan_changes_free)))

/*
 * Returns a plan for each port and its config, without accessing any hardware. The first port
 * that has a shared link changes it. A plan that would change a @spared netdev is refused.
 */
struct roce_plan *plan_make_all(const struct roce_host *host, const struct roce_config *configs,
				const struct strings *spared);
void plan_free_all(struct roce_plan *plans, size_t count);

/* Writes all of the plan. After a failure, restores as much as it can. */
struct roce_outcome plan_apply(const struct roce_plan *plan);
void plan_outcome_free(struct roce_outcome *outcome);

#endif
