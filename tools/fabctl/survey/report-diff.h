/* SPDX-License-Identifier: GPL-2.0 */
/* What changed from one survey to another, as text or as JSON. */
#ifndef FABCTL_SURVEY_REPORT_DIFF_H
#define FABCTL_SURVEY_REPORT_DIFF_H

#include "survey/survey.h"

/* A document, in which the two are called by their @paths. Returns whether they differ. */
bool survey_print_diff(const struct survey *before, const struct survey *after, char **paths);

#endif
