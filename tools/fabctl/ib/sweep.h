/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and writing the settings of every node, and converting them to and from a survey. */
#ifndef FABCTL_IB_SWEEP_H
#define FABCTL_IB_SWEEP_H

#include "ib/fabric.h"
#include "ib/state.h"
#include "survey/snapshot.h"

struct ib_saved_node {
	struct identity id;
	struct ib_state state;
	bool has_setting, has_table;
};

/* This points into the snapshot, which must outlive it. */
struct ib_saved {
	struct ib_saved_node *items;	/* sorted by identity */
	size_t count;
	struct {
		u16 **items;
		size_t count;
	} tables;			/* shared between the nodes */
};

/* Like document_load(), but also fails unless the snapshot is of an InfiniBand fabric. */
int ib_snapshot_read(struct snapshot *snapshot, const char *path, char **why);

/* Fails and sets @why if any value could not be sent unchanged. Free @saved in either case. */
int ib_saved_take(struct ib_saved *saved, const struct survey *survey, const char *path,
		  char **why);
void ib_saved_free(struct ib_saved *saved);

/* Returns NULL if the snapshot has no settings for @node. */
const struct ib_state *ib_saved_state(const struct ib_saved *saved, const struct ib_node *node);

struct ib_sweep_mode {
	const struct ib_config *config;	/* the desired state, or NULL */
	bool write;
	bool dry_run;		/* only report what would be written */
	bool force;
	bool running_limit;
	const struct ib_saved *saved;	/* replaces @config; with neither, only read */
};

enum ib_stage {
	IB_GET_INFO, IB_GET_SETTING, IB_GET_BLOCK, IB_SET_SETTING, IB_SET_MAP, IB_SET_BLOCK,
	IB_GET_PORTS, IB_DONE
};

struct ib_agent {
	struct ib_state found;	/* as last read */
	struct ib_state before;	/* as read before writing, if anything was written */
	u32 to_write;		/* a mask of attributes, as is @written */
	u32 written;
	struct ib_overrides overrides;
	/* A switch did not report its ports' settings, or an adapter the end of its table. */
	bool partly_read;

	enum ib_stage stage;
	u8 capacity;		/* in blocks */
	u8 block;		/* the table block being written, or port block being read */
	bool final_limit;	/* some block's limit went past that block's end */
};

struct ib_sweep {
	struct ib_fabric *fabric;
	struct ib_sweep_mode mode;
	struct ib_agent *agents;	/* one for each node */
};

/*
 * Returns the batch that performs the sweep. Free the sweep before its fabric. With saved
 * states, the nodes that have none are skipped.
 */
struct ib_batch ib_sweep_start(struct ib_sweep *sweep, struct ib_fabric *fabric,
			       struct ib_sweep_mode mode);
void ib_sweep_free(struct ib_sweep *sweep);

const struct ib_state *ib_wanted(const struct ib_sweep *sweep, size_t index);
const char *ib_setting_name(bool is_switch);

/* Returns a survey of only the failed and skipped nodes. */
struct survey ib_survey_unread(const struct ib_fabric *fabric);
/* Adds the links to @survey, and sorts it. */
void ib_survey_links(struct survey *survey, const struct ib_nodes *nodes);
/* Returns the full survey: settings, links, and failed and skipped nodes. */
struct survey ib_survey(const struct ib_sweep *sweep);

#define IB_TABLE_NAME	"CongestionControlTable"

#endif
