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

struct ib_sweep_mode {
	const struct ib_config *config;	/* to compare with; with no saved ones either, only read */
	bool write;
	bool dry_run;		/* tell what a write would be */
	bool force;
	bool running_limit;
	const struct ib_saved *saved;	/* in the place of @config: a state for each node */
};

enum ib_stage {
	IB_GET_INFO, IB_GET_SETTING, IB_GET_BLOCK, IB_SET_SETTING, IB_SET_MAP, IB_SET_BLOCK,
	IB_GET_PORTS, IB_DONE
};

struct ib_agent {
	struct ib_state found;	/* by the last reading */
	struct ib_state before;	/* by the first, if there were two */
	u32 to_write;		/* the attributes that are to be written */
	u32 written;
	struct ib_overrides overrides;
	/* A switch did not report its ports' settings, or an adapter the end of its table. */
	bool partly_read;

	enum ib_stage stage;
	u8 capacity;		/* in blocks */
	u8 block;		/* that is being written, or that of ports being read */
	bool final_limit;	/* a block's limit has reached past that block */
};

struct ib_sweep {
	struct ib_fabric *fabric;
	struct ib_sweep_mode mode;
	struct ib_agent *agents;	/* one for each node */
};

/*
 * The batch that carries out the sweep. Free the sweep before its fabric.
 * With saved states, it passes over the nodes that have none.
 */
struct ib_batch ib_sweep_start(struct ib_sweep *sweep, struct ib_fabric *fabric,
			       struct ib_sweep_mode mode);
void ib_sweep_free(struct ib_sweep *sweep);

const struct ib_state *ib_wanted(const struct ib_sweep *sweep, size_t index);
const char *ib_setting_name(bool is_switch);

/* One that holds only the nodes that have failed or are passed over */
struct survey ib_survey_unread(const struct ib_fabric *fabric);
/* Add the links, and sort it. */
void ib_survey_links(struct survey *survey, const struct ib_nodes *nodes);
/* With those, and the settings of the rest */
struct survey ib_survey(const struct ib_sweep *sweep);

#define IB_TABLE_NAME	"CongestionControlTable"

#endif
