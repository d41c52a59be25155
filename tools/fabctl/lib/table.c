// SPDX-License-Identifier: GPL-2.0
/* Text tables with aligned columns. */

#include <sys/param.h>

#include "lib/print.h"
#include "lib/text.h"

void column_fit(struct column *column, const char *cell)
{
	column->width = MAX(column->width, (int)strlen(cell));
}

/* If @cells is NULL, print the titles. */
static void print_cells(const struct table *table, const char *const *cells)
{
	__autofree char *line = NULL;

	for (size_t i = 0; i < table->count; i++) {
		const struct column *column = &table->columns[i];
		const char *cell = cells ? cells[i] : column->title ?: "";
		__autofree char *safe = text_escaped(cell, strlen(cell));

		append(&line, "%*s%*s", column->right ? column->width : -column->width, safe,
		       column->gap, "");
	}
	print_line("%s", line);
}

void table_row(struct table *table, const char *const *cells)
{
	if (!table->rows++ && table->columns->title)
		print_cells(table, NULL);
	print_cells(table, cells);
}
