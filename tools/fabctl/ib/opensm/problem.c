// SPDX-License-Identifier: GPL-2.0
/* The errors and warnings of an opensm.conf. No key gets past this file. */

#include <string.h>

#include "ib/opensm/problem.h"

#define MAX_SHOWN	80

static char *shortened(const char *text)
{
	return xasprintf("%.*s%s", MAX_SHOWN, text,
			 strnlen(text, MAX_SHOWN + 1) > MAX_SHOWN ? "..." : "");
}

/* By of_access and error. The parser does their judging. */
static const struct rule rules[2][2] = {
	{ { "conf-setting", SEVERITY_WARNING }, { "conf-setting", SEVERITY_ERROR } },
	{ { "conf-access", SEVERITY_WARNING }, { "conf-access", SEVERITY_ERROR } },
};

__printf(4, 0)
static void add(const struct opensm_line *line, bool error, const char *value, const char *format,
		va_list args)
{
	struct finding problem = { &rules[line->of_access][error], .line = line->number };
	struct opensm_problems *problems = line->problems;

	if (problems->found[line->of_access][error]++ >= OPENSM_MAX_PROBLEMS) {
		problems->dropped++;
		return;
	}
	problem.subject = shortened(line->option);
	problem.found = value_new(VALUE_STRING);
	problem.found.text = shortened(value && !line->has_key ? value : "(not shown)");
	problem.message = xvasprintf(format, args);
	findings_add(&problems->kept, problem);
}

void line_error(const struct opensm_line *line, const char *value, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(line, true, value, format, args);
	va_end(args);
}

void line_warn(const struct opensm_line *line, const char *value, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(line, false, value, format, args);
	va_end(args);
}

size_t opensm_errors(const struct opensm_problems *problems, bool only_of_access)
{
	return problems->found[true][true] + (only_of_access ? 0 : problems->found[false][true]);
}

bool opensm_is_of_access(const struct finding *problem)
{
	return problem->rule == &rules[true][false] || problem->rule == &rules[true][true];
}
