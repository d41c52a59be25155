/* SPDX-License-Identifier: GPL-2.0 */
/* Building a survey from the SA's records, joined by LID. */
#ifndef FABCTL_OPA_SURVEY_H
#define FABCTL_OPA_SURVEY_H

#include "opa/sa.h"
#include "survey/survey.h"

enum opa_role { OPA_HFI, OPA_SWITCH, OPA_ROLES };

/* The records that a node has of one type, in the order of their ids */
struct opa_run {
	struct survey *survey;
	const struct opa_source *source;
	const char *kind;
	const struct opa_type *type;
	struct identity node;
	const u8 **records;
	size_t count;
};

struct opa_source {
	const char *type;
	size_t id_size;			/* the LID, and any port or block number after it */
	/* Returns false, having added nothing, if the records are incomplete. */
	bool (*add)(const struct opa_run *run);
	const char *path;		/* of the settings, if they are one structure */
	const char *kinds[OPA_ROLES];
	bool required[OPA_ROLES];
};

#define OPA_CONGESTION_SOURCES	5

extern const struct opa_source opa_congestion_sources[OPA_CONGESTION_SOURCES];
extern const struct opa_source opa_link_source;

/*
 * Adds the congestion settings to @survey, and with @links the state of each port. Sets @empty
 * if the SA has no congestion records at all. Returns a status.
 */
int opa_survey(struct opa_sa *sa, struct survey *survey, bool links, bool *empty, char **why);

#endif
