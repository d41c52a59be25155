// SPDX-License-Identifier: GPL-2.0
/* Near misses: a part of a name, or a name with a few slips. */

#include <string.h>
#include <sys/param.h>

#include "counters/catalogue.h"
#include "counters/suggest.h"

#define MIN_LENGTH	3
#define MAX_LENGTH	64

/* Levenshtein's, with one row of the matrix. @a has at most MAX_LENGTH bytes. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[MAX_LENGTH + 1], length = strlen(a);

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *b; b++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			size_t replace = diagonal + (a[i - 1] != *b);

			diagonal = row[i];
			row[i] = MIN(replace, 1 + MIN(row[i - 1], row[i]));
		}
	}
	return row[length];
}

static size_t distance(const char *name, const struct counter_info *info)
{
	return strstr(info->name, name) ? 0 : edit_distance(name, info->name);
}

char *suggest_counters(const char *name)
{
	const char *prefix = is_vport(name) ? VPORT_PREFIX : "";
	const struct counter_info *info;
	char *list = NULL;
	size_t best;

	name += strlen(prefix);
	if (strlen(name) < MIN_LENGTH || strlen(name) > MAX_LENGTH)
		return NULL;

	best = 1 + strlen(name) / 4;
	for (size_t i = 0; (info = catalogue_at(i)); i++)
		best = MIN(best, distance(name, info));

	for (size_t i = 0; (info = catalogue_at(i)); i++)
		if (distance(name, info) == best)
			append(&list, "%s%s%s", list ? " or " : "",
			       info->group->has_vport ? prefix : "", info->name);
	return list;
}
