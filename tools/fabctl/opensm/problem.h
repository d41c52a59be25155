/* SPDX-License-Identifier: GPL-2.0 */
/* The errors and warnings of an opensm.conf. */
#ifndef FABCTL_OPENSM_PROBLEM_H
#define FABCTL_OPENSM_PROBLEM_H

#include "lib/util.h"

#define IB_MAX_PROBLEMS	100	/* that are kept of each sort; the rest are counted */

struct ib_problem {
	size_t line;		/* 0 for the file as a whole */
	bool error;		/* or a warning */
	bool of_access;		/* it matters even where only the keys are wanted */
	char *option, *value;	/* both NULL for the file as a whole */
	char *message;
};

struct ib_problems {
	struct ib_problem *items;
	size_t count;
	size_t found[2][2];	/* by of_access and error */
};

/* What a problem is about */
struct ib_line {
	struct ib_problems *problems;
	size_t number;
	bool has_key;		/* the word "key" stands somewhere on it */
	const char *option;
	bool of_access;
};

/* @value is the part to show, or NULL. It is not shown if the line has a key. */
__printf(3, 4) void ib_error(const struct ib_line *line, const char *value, const char *format, ...);
__printf(3, 4) void ib_warn(const struct ib_line *line, const char *value, const char *format, ...);

size_t ib_errors(const struct ib_problems *problems, bool only_of_access);
/* How many were counted but not kept */
size_t ib_problems_dropped(const struct ib_problems *problems);
void ib_problems_free(struct ib_problems *problems);

#endif
