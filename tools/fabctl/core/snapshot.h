/* SPDX-License-Identifier: GPL-2.0 */
/* A survey in a file. Documentation/fabctl-ib.md states the format. */
#ifndef FABCTL_SNAPSHOT_H
#define FABCTL_SNAPSHOT_H

#include "core/survey.h"

/*
 * Write @survey of an "ib" or "opa" @fabric to @path, and print the outcome as a
 * document. A survey without settings replaces no file. Returns the command's status.
 */
int snapshot_write(const char *path, const char *fabric, struct survey *survey);

struct snapshot_entry {
	struct survey_node node;
	const char *kind;		/* NULL for a node that failed */
	struct json_object *settings;
	const char *cause;
};

struct snapshot {
	struct json_object *json;	/* owns all that the rest points to */
	const char *fabric;
	struct snapshot_entry *entries;	/* in the order of snapshot_order() */
	size_t count;
};

/* These complain and return a status. Free the snapshot whatever it is. */
int snapshot_read(struct snapshot *snapshot, const char *path);
int snapshot_parse(struct snapshot *snapshot, const char *path, char *text);
void snapshot_free(struct snapshot *snapshot);

/* By node, then by kind, with a failure first */
int snapshot_order(const void *left, const void *right);

#endif
