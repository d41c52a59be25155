// SPDX-License-Identifier: GPL-2.0
/* A stream that wraps long lines, and indents their continuations. */

#include "lib/print.h"
#include "lib/text.h"

#define HANG	4

struct fold {
	FILE *target;
	char *line;
	size_t length;
};

static FILE *printing;

static void put_line(FILE *target, const char *line)
{
	size_t first = strspn(line, " "), indent = first;

	for (line += first; ; indent = first + HANG) {
		int length = text_wrap(line, FOLD_WIDTH - (int)indent, WRAP_PHRASES);

		fprintf(target, "%*s%.*s\n", (int)indent, "", length, line);
		line += length + strspn(line + length, " ");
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
