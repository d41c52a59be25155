/* SPDX-License-Identifier: GPL-2.0 */
/* The settings of a fabric's nodes, grouped where they are identical. */
#ifndef FABCTL_SURVEY_SURVEY_H
#define FABCTL_SURVEY_SURVEY_H

#include "lib/util.h"

/* @guid and @port say which node it is, from one snapshot to the next. */
struct identity {
	u64 guid;
	u32 port;
	u32 lid;
	const char *name;	/* untrusted */
};

/* The local port through which a fabric is read */
struct port_id {
	char ca[64];
	int number;
	u64 guid;
};

/* A sort of settings. A node may have settings of several kinds, and one of each. */
struct survey_kind {
	const char *name;	/* as "switch" */
	/* Print the fields, into an object that is open. */
	void (*print)(const void *settings, size_t size);
};

struct survey;

struct survey *survey_new(const struct port_id *origin);
void survey_free(struct survey *survey);

/* These copy what they are given. Settings are compared as bytes, so clear what means nothing. */
void survey_add(struct survey *survey, const struct survey_kind *kind,
		const struct identity *node, const void *settings, size_t size);
void survey_fail(struct survey *survey, const struct identity *node, const char *cause);
void survey_pass_over(struct survey *survey, const struct identity *node, const char *cause);

const struct port_id *survey_origin(const struct survey *survey);

/* Has no node failed? */
bool survey_complete(const struct survey *survey);
/* Has no node any settings? */
bool survey_is_empty(const struct survey *survey);

/* The settings that most nodes have of @kind, or NULL. @others counts the nodes that differ. */
const void *survey_majority(struct survey *survey, const struct survey_kind *kind, size_t *others);

/*
 * Print "local_port", "complete", "groups", "passed_over" and "failed" into an object
 * that is open. The outliers, which are all groups but the largest of each kind, come first.
 */
void survey_print(struct survey *survey);

/* Print only one of those. */
void survey_print_passed_over(struct survey *survey);
void survey_print_failed(struct survey *survey);

/* The object "local_port"; in text, a line */
void survey_print_origin(const struct port_id *origin);

/* The fields of a node; in text `"name" (0xguid port 1, lid 2)`, with no newline */
void survey_print_node(const struct identity *node);

#endif
