/* SPDX-License-Identifier: GPL-2.0 */
/* The rules on a configuration and on a sweep, and the history that --watch keeps of them. */
#ifndef FABCTL_IB_RULES_H
#define FABCTL_IB_RULES_H

#include "ib/sweep.h"
#include "lib/finding.h"
#include "survey/diff.h"

void ib_check_config(const struct ib_config *config, struct findings *findings);

/* Why it leaves congestion control off, or NULL */
const char *ib_config_off(const struct ib_config *config);

/* Of node @index, by its last reading or by the one @before it was written */
struct findings ib_check_node(const struct ib_sweep *sweep, size_t index, bool before);

struct ib_expected {
	u64 count;			/* of the nodes that are not passed over, or NONE */
	const struct survey *survey;	/* whose nodes must be there, or NULL */
	bool links;			/* and its links, at no lower rate */
	const struct ib_target *target;	/* what that leaves out is not missed */
};

struct ib_missing {
	bool miscounted;
	struct survey_members nodes;
	struct link_changes links;	/* lost or slower */
	struct survey present;		/* which those point into */
};

enum ib_result { IB_IN_ORDER, IB_WRITTEN, IB_DRIFT, IB_FAILED, IB_PASSED_OVER, IB_RESULTS };

struct ib_verdict {
	size_t counts[IB_RESULTS];
	bool matches;			/* no node has drift or has failed */
	const char *off;		/* why congestion control is not on even then, or NULL */
	struct findings not_covered;	/* what a match says nothing of */
	const struct ib_expected *expected;	/* or NULL */
	struct ib_missing missing;	/* what is expected but missing, which prevents a match */
};

enum ib_result ib_result_of(const struct ib_sweep *sweep, size_t index);

/* @expected may be NULL. */
struct ib_verdict ib_judge(const struct ib_sweep *sweep, const struct ib_expected *expected);
/* The part of ib_judge() that looks for missing nodes and links. */
void ib_judge_expected(struct ib_verdict *verdict, const struct ib_nodes *nodes);
void ib_verdict_free(struct ib_verdict *verdict);

struct ib_history_node {
	struct identity id;
	bool is_gap;
	u64 problem;		/* a digest, or 0 */
	u64 round;		/* the last that found it */
};

struct ib_history {
	struct ib_history_node *items;	/* all that were ever found */
	size_t count;
	u64 round;
	u64 notes;		/* a digest of what a report says besides the nodes */

	/* The news of the last round */
	bool *changed;		/* for each node of its sweep */
	bool notes_changed;
};

/* Take in a round. Returns whether it has any news. */
bool ib_history_add(struct ib_history *history, const struct ib_sweep *sweep,
		    const struct ib_verdict *verdict);
void ib_history_free(struct ib_history *history);

#endif
