// SPDX-License-Identifier: GPL-2.0
/*
 * A long line is broken at a blank, best at the end of a clause, and goes on further
 * indented. A word, a quoted name and what stands in parentheses stay whole if they can.
 */

#include <stdlib.h>
#include <string.h>

#include "lib/fold.h"
#include "lib/print.h"

#define HANG	4

struct fold {
	FILE *target;
	char *line;
	size_t length;
};

static FILE *printing;

/* The blank at which to break @text, or its end if it fits or has none */
static const char *break_of(const char *text, size_t room)
{
	const char *clause = NULL, *plain = NULL, *any = NULL;
	bool quoted = false, bracketed = false;
	size_t length = strlen(text);

	if (length <= room)
		return text + length;
	for (const char *c = text + 1; c <= text + room; c++) {
		quoted ^= c[-1] == '"';
		if (!quoted && (c[-1] == '(' || c[-1] == ')'))
			bracketed = c[-1] == '(';
		if (*c != ' ')
			continue;
		any = c;
		if (!quoted && !bracketed)
			plain = c;
		if (plain == c && c[-1] == ';' && c > text + room / 2)
			clause = c;
	}
	return clause ?: plain ?: any ?: strchrnul(text, ' ');
}

static void put_line(FILE *target, const char *line)
{
	size_t first = strspn(line, " "), indent = first;

	for (line += first; ; indent = first + HANG) {
		const char *end = break_of(line, indent < FOLD_WIDTH ? FOLD_WIDTH - indent : 0);

		fprintf(target, "%*s%.*s\n", (int)indent, "", (int)(end - line), line);
		line = end + strspn(end, " ");
		if (!*line)
			return;
	}
}

static ssize_t write_folded(void *cookie, const char *bytes, size_t size)
{
	struct fold *fold = cookie;

	for (size_t i = 0; i < size; i++) {
		fold->line = grow(fold->line, fold->length, 1);
		fold->line[fold->length++] = bytes[i] == '\n' ? '\0' : bytes[i];
		if (bytes[i] != '\n')
			continue;
		put_line(fold->target, fold->line);
		free(fold->line);
		*fold = (struct fold){ fold->target };
	}
	return fflush(fold->target) || ferror(fold->target) ? 0 : size;
}

static int close_folded(void *cookie)
{
	struct fold *fold = cookie;

	if (fold->length)
		write_folded(fold, "\n", 1);
	free(fold);
	return 0;
}

FILE *fold_open(FILE *target)
{
	struct fold *fold = xcalloc(1, sizeof(*fold));
	cookie_io_functions_t functions = { .write = write_folded, .close = close_folded };
	FILE *stream = fopencookie(fold, "w", functions);

	if (!stream)
		out_of_memory();
	fold->target = target;
	return stream;
}

static void end_printing(void)
{
	fclose(printing);
}

void fold_printing(void)
{
	struct print_target target = print_to((struct print_target){});

	if (!target.json && !printing) {
		printing = fold_open(target.stream ?: stdout);
		target.stream = printing;
		atexit(end_printing);
	}
	print_to(target);
}
