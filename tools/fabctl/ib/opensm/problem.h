/* SPDX-License-Identifier: GPL-2.0 */
/* The errors and warnings of an opensm.conf. */
#ifndef FABCTL_IB_OPENSM_PROBLEM_H
#define FABCTL_IB_OPENSM_PROBLEM_H

#include "lib/finding.h"

#define OPENSM_MAX_PROBLEMS	100	/* that are kept of each sort; the rest are counted */

/* The subject of a line's finding is its option, and what was found is the value to show. */
struct opensm_problems {
	struct findings kept;
	size_t dropped;
	size_t found[2][2];	/* on lines, by of_access and error */
};

/* What a problem is about */
struct opensm_line {
	struct opensm_problems *problems;
	size_t number;
	bool has_key;		/* the word "key" stands somewhere on it */
	const char *option;
	bool of_access;		/* it matters even where only the keys are wanted */
};

/* @value is the part to show, or NULL. It is not shown if the line has a key. */
__printf(3, 4)
void line_error(const struct opensm_line *line, const char *value, const char *format, ...);
__printf(3, 4)
void line_warn(const struct opensm_line *line, const char *value, const char *format, ...);

size_t opensm_errors(const struct opensm_problems *problems, bool only_of_access);
bool opensm_is_of_access(const struct finding *problem);

#endif
