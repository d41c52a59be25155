/* SPDX-License-Identifier: GPL-2.0 */
/* Tables in text. In JSON these print nothing. */
#ifndef FABCTL_LIB_TABLE_H
#define FABCTL_LIB_TABLE_H

#include "lib/util.h"

struct column {
	const char *title;	/* NULL in all columns of a table without a heading */
	int width;		/* which a longer cell overflows */
	int gap;		/* the blanks that follow it */
	bool right;
};

struct table {
	struct column *columns;
	size_t count;
	size_t rows;		/* so far */
};

/* Widen the @column so that this @cell will fit. */
void column_fit(struct column *column, const char *cell);

/* An untrusted cell for each column. The heading comes before the first row. */
void table_row(struct table *table, const char *const *cells);

#endif
