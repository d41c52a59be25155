// SPDX-License-Identifier: GPL-2.0
/* The errors and warnings of an opensm.conf. No key gets past this file. */

#include <stdlib.h>
#include <string.h>

#include "opensm/problem.h"

#define MAX_SHOWN	80

static char *shortened(const char *text)
{
	return xasprintf("%.*s%s", MAX_SHOWN, text,
			 strnlen(text, MAX_SHOWN + 1) > MAX_SHOWN ? "..." : "");
}

__printf(4, 0)
static void add(const struct ib_line *line, bool error, const char *value, const char *format,
		va_list args)
{
	struct ib_problem problem = { line->number, error, line->of_access };
	struct ib_problems *problems = line->problems;

	if (problems->found[line->of_access][error]++ >= IB_MAX_PROBLEMS)
		return;
	if (line->number) {
		problem.option = shortened(line->option);
		problem.value = shortened(value && !line->has_key ? value : "(not shown)");
	}
	problem.message = xvasprintf(format, args);
	problems->items = grow(problems->items, problems->count, sizeof(problem));
	problems->items[problems->count++] = problem;
}

void ib_error(const struct ib_line *line, const char *value, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(line, true, value, format, args);
	va_end(args);
}

void ib_warn(const struct ib_line *line, const char *value, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(line, false, value, format, args);
	va_end(args);
}

size_t ib_errors(const struct ib_problems *problems, bool only_of_access)
{
	return problems->found[true][true] + (only_of_access ? 0 : problems->found[false][true]);
}

size_t ib_problems_dropped(const struct ib_problems *problems)
{
	return ib_errors(problems, false) + problems->found[false][false] +
	       problems->found[true][false] - problems->count;
}

void ib_problems_free(struct ib_problems *problems)
{
	for (size_t i = 0; i < problems->count; i++) {
		free(problems->items[i].option);
		free(problems->items[i].value);
		free(problems->items[i].message);
	}
	free(problems->items);
}
