/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that save a snapshot share. */
#ifndef FABCTL_SURVEY_REPORT_SNAPSHOT_H
#define FABCTL_SURVEY_REPORT_SNAPSHOT_H

#include "survey/survey.h"

#define SNAPSHOT_OPTION(path) \
	{ "output", 'o', OPT_FILE, path, "FILE", "where to write it", .required = true }

/*
 * Write @survey of an "ib" or "opa" @fabric to @path, and print the outcome as a
 * document. A survey without settings replaces no file. Returns the command's status.
 */
int save_snapshot(const char *path, const char *fabric, const struct survey *survey);

#endif
