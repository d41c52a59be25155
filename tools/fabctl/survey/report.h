/* SPDX-License-Identifier: GPL-2.0 */
/* Printing a sorted survey, its parts and its changes. A snapshot holds the JSON form. */
#ifndef FABCTL_SURVEY_REPORT_H
#define FABCTL_SURVEY_REPORT_H

#include "survey/diff.h"

/* Prints "local_port", "complete", "groups", "passed_over" and "failed" into an open object. */
void survey_print(const struct survey *survey);

/* Each of these prints only one of those members. */
void survey_print_origin(const struct port_id *origin);
void survey_print_passed_over(const struct survey *survey);
void survey_print_failed(const struct survey *survey);

/* Prints a list of nodes. Text starts each with @lead, and only counts those past @limit. */
void survey_print_members(const char *key, const char *lead, const struct survey_members *members,
			  size_t limit);
/* Prints the array "links". */
void survey_print_link_changes(const struct link_changes *changes);

/* Prints the failed nodes as text on stderr, for when stdout carries a file. */
void survey_complain_of_failed(const struct survey *survey);

/* Prints the fields of @id. The text is `"name" (0xguid port 1, lid 2)`, with no newline. */
void survey_print_identity(const struct identity *id);
/* Likewise, but the text is only `"name" port 1`. */
void survey_print_port(const struct identity *id);
/* Prints @near and, as "peer", @far, which is NULL if unknown. Text puts @joint between them. */
void survey_print_link(const struct identity *near, const struct identity *far, const char *joint);

/* Prints a document that calls the surveys by their @paths. Returns whether they differ. */
bool survey_print_diff(const struct survey *before, const struct survey *after, char **paths);

#define SNAPSHOT_OPTION(path) \
	{ "output", 'o', OPT_FILE, path, "FILE", "the file to write", .required = true }

/*
 * Writes the @survey of an "ib" or "opa" @fabric to @path, and prints the outcome as a
 * document. A survey without settings never replaces a file. Returns the exit status.
 */
int snapshot_save(const char *path, const char *fabric, const struct survey *survey);

#endif
