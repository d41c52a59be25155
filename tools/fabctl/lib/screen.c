// SPDX-License-Identifier: GPL-2.0
/*
 * Redrawing a terminal. The text is cut at the bottom, so that its top never scrolls away.
 * No terminal mode is changed, so a signal needs no clean-up and leaves the last screen.
 */

#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/print.h"

#define HOME_AND_CLEAR	"\033[H\033[J"
#define DEFAULT_ROWS	24

/* Returns how many bytes of @text fit into @rows. */
static size_t fitting(const char *text, int rows, size_t columns)
{
	const char *line = text;

	while (*line) {
		size_t length = strcspn(line, "\n");

		rows -= length ? (length + columns - 1) / columns : 1;
		if (rows < 0 && line != text)
			break;
		line += length + !!line[length];
	}
	return line - text;
}

static char *text_of(void (*print)(void *context), void *context)
{
	char *text;
	size_t size;
	FILE *memory = memory_open(&text, &size);
	struct print_target old = print_to((struct print_target){ fold_open(memory) });

	print(context);
	fclose(print_to(old).stream);
	memory_close(memory, &text);
	return text;
}

void screen_redraw(void (*print)(void *context), void *context)
{
	__autofree char *text = text_of(print, context);
	struct winsize size = {};
	size_t columns;
	int rows;

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	rows = (size.ws_row ?: DEFAULT_ROWS) - 1;	/* the cursor takes the last */
	columns = size.ws_col ?: FOLD_WIDTH;
	if (!text[fitting(text, rows, columns)])
		printf(HOME_AND_CLEAR "%s", text);
	else
		printf(HOME_AND_CLEAR "%.*s(more with -n 1)\n",
		       (int)fitting(text, rows - 1, columns), text);
	fflush(stdout);
}
