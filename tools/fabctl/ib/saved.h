/* SPDX-License-Identifier: GPL-2.0 */
/* Converting between the states of the nodes and the survey that a snapshot holds. */
#ifndef FABCTL_IB_SAVED_H
#define FABCTL_IB_SAVED_H

#include "ib/node.h"
#include "ib/state.h"
#include "survey/snapshot.h"

struct ib_saved_node {
	struct identity id;
	struct ib_state state;
	bool has_setting, has_table;
};

/* It points into the snapshot. */
struct ib_saved {
	struct ib_saved_node *items;	/* by identity */
	size_t count;
	struct {
		u16 **items;
		size_t count;
	} tables;			/* which the nodes share */
};

/* Read a snapshot that must be of InfiniBand. As document_load() otherwise. */
int ib_snapshot_read(struct snapshot *snapshot, const char *path, char **why);

/* Fails, and says @why, if any value could not be sent as it is. Free it anyway. */
int ib_saved_take(struct ib_saved *saved, const struct survey *survey, const char *path,
		  char **why);
void ib_saved_free(struct ib_saved *saved);

/* Or NULL */
const struct ib_state *ib_saved_state(const struct ib_saved *saved, const struct ib_node *node);

#endif
