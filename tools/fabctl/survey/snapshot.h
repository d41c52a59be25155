/* SPDX-License-Identifier: GPL-2.0 */
/* A survey in a file. Documentation/fabctl-ib.md states the format. */
#ifndef FABCTL_SURVEY_SNAPSHOT_H
#define FABCTL_SURVEY_SNAPSHOT_H

#include "survey/survey.h"

/*
 * Write @survey of an "ib" or "opa" @fabric to @path, and print the outcome as a
 * document. A survey without settings replaces no file. Returns the command's status.
 */
int snapshot_write(const char *path, const char *fabric, struct survey *survey);

/* Settings that some nodes have in common */
struct snapshot_group {
	char *kind;
	struct json_object *settings;
	struct snapshot_group *next;
};

struct snapshot_entry {
	struct identity node;
	const struct snapshot_group *group;	/* NULL for a node that was not read */
	char *cause;				/* of that */
	bool passed_over;			/* so it was no failure */
};

struct snapshot {
	char *fabric;
	struct snapshot_group *groups;
	struct snapshot_entry *entries;		/* in the order of snapshot_order() */
	size_t count;
};

/* These complain and return a status. Free the snapshot whatever it is. */
int snapshot_read(struct snapshot *snapshot, const char *path);
int snapshot_parse(struct snapshot *snapshot, const char *path, char *text);
void snapshot_free(struct snapshot *snapshot);

/* By node, then by kind, with what was not read first */
int snapshot_order(const void *left, const void *right);

#endif
