/* SPDX-License-Identifier: GPL-2.0 */
/* A survey in a file. Documentation/fabctl-ib.md states the format. */
#ifndef FABCTL_SURVEY_SNAPSHOT_H
#define FABCTL_SURVEY_SNAPSHOT_H

#include "survey/entry.h"
#include "survey/survey.h"

struct snapshot {
	char *fabric;		/* "ib" or "opa" */
	struct survey survey;	/* without its origin */
};

extern const struct document_format snapshot_format;

/* Prints the members that follow the envelope. The target must be JSON. */
void snapshot_print(const char *fabric, const struct survey *survey);
void snapshot_free(void *snapshot);

#endif
