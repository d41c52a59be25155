/* SPDX-License-Identifier: GPL-2.0 */
/* Printing a sorted survey, its parts and its changes. A snapshot holds the JSON form. */
#ifndef FABCTL_SURVEY_REPORT_H
#define FABCTL_SURVEY_REPORT_H

#include "survey/diff.h"

/* Print "local_port", "complete", "groups", "passed_over" and "failed" into an open object. */
void survey_print(const struct survey *survey);

/* Print only one of those. */
void survey_print_origin(const struct port_id *origin);
void survey_print_passed_over(const struct survey *survey);
void survey_print_failed(const struct survey *survey);

/* Any such list. In text each follows a @lead, and those past a @limit are only counted. */
void survey_print_members(const char *key, const char *lead, const struct survey_members *members,
			  size_t limit);
/* As "links" */
void survey_print_link_changes(const struct link_changes *changes);

/* The failed ones as text on stderr, for when stdout is taken */
void survey_complain_of_failed(const struct survey *survey);

/* Its fields; in text `"name" (0xguid port 1, lid 2)`, with no newline */
void survey_print_identity(const struct identity *id);
/* The same, but in text only `"name" port 1` */
void survey_print_port(const struct identity *id);
/* That, and the far end as "peer", after a @joint in text. @far may be NULL if it is unknown. */
void survey_print_link(const struct identity *near, const struct identity *far, const char *joint);

/* A document, in which the two are called by their @paths. Returns whether they differ. */
bool survey_print_diff(const struct survey *before, const struct survey *after, char **paths);

#define SNAPSHOT_OPTION(path) \
	{ "output", 'o', OPT_FILE, path, "FILE", "where to write it", .required = true }

/*
 * Write @survey of an "ib" or "opa" @fabric to @path, and print the outcome as a
 * document. A survey without settings replaces no file. Returns the command's status.
 */
int snapshot_save(const char *path, const char *fabric, const struct survey *survey);

#endif
