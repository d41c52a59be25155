/* SPDX-License-Identifier: GPL-2.0 */
/* The fabric's settings, joined by LID with the nodes that have them */
#ifndef FABCTL_OPA_SURVEY_H
#define FABCTL_OPA_SURVEY_H

#include "opa/sa.h"
#include "survey/survey.h"

/*
 * Add the congestion settings to @survey, and with @links the state of each port.
 * @empty tells that the SA has no congestion record at all. Returns a status.
 */
int opa_survey(struct opa_sa *sa, struct survey *survey, bool links, bool *empty, char **why);

#endif
