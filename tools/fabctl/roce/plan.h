/* SPDX-License-Identifier: GPL-2.0 */
/* What would have to change on each port. Making a plan reads and writes nothing. */
#ifndef FABCTL_ROCE_PLAN_H
#define FABCTL_ROCE_PLAN_H

#include "roce/config.h"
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
	char *refusal;		/* why none of them may be made */
	const char *skipped;	/* why the port is only to be checked, or NULL */
};

/* Without @buffers those are left out, since firmware changes them along with PFC. */
struct roce_changes plan_diff(const struct roce_port *now, const struct roce_port *desired,
			      bool buffers);
void plan_changes_free(struct roce_changes *changes);

/*
 * Returns a plan for each port and its wish. A link that ports share is changed by the
 * first. A plan that would change one of the @spared netdevs is refused.
 */
struct roce_plan *plan_make_all(const struct roce_host *host, const struct roce_config *configs,
				const struct strings *spared);
void plan_free_all(struct roce_plan *plans, size_t count);

#endif
