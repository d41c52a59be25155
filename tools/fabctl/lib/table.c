// SPDX-License-Identifier: GPL-2.0
/* Tables in text. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/print.h"
#include "lib/text.h"

void column_fit(struct column *column, const char *cell)
{
	column->width = MAX(column->width, (int)strlen(cell));
}

/* Without @cells, the titles */
static void print_cells(const struct table *table, const char *const *cells)
{
	char *line = NULL;

	for (size_t i = 0; i < table->count; i++) {
		const struct column *column = &table->columns[i];
		const char *cell = cells ? cells[i] : column->title ?: "";
		char *safe = text_escaped(cell, strlen(cell));

		append(&line, "%*s%*s", column->right ? column->width : -column->width, safe,
		       column->gap, "");
		free(safe);
	}
	print_line("%s", line);
	free(line);
}

void table_row(struct table *table, const char *const *cells)
{
	if (!table->rows++ && table->columns->title)
		print_cells(table, NULL);
	print_cells(table, cells);
}
