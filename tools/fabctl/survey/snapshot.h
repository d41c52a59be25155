/* SPDX-License-Identifier: GPL-2.0 */
/* A survey in a file. Documentation/fabctl-ib.md states the format. */
#ifndef FABCTL_SURVEY_SNAPSHOT_H
#define FABCTL_SURVEY_SNAPSHOT_H

#include "survey/survey.h"

struct snapshot {
	char *fabric;		/* "ib" or "opa" */
	struct survey survey;	/* without its origin */
};

/* The target must be JSON. */
void snapshot_print(const char *fabric, const struct survey *survey);
/* Returns NULL if a file with that @text could be read, or else why not, to be freed. */
char *snapshot_check(const char *text);

/* Returns a status, and says @why if it is not 0. Free the snapshot whatever it is. */
int snapshot_read(struct snapshot *snapshot, const char *path, char **why);
void snapshot_free(struct snapshot *snapshot);

#endif
