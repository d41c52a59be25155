// SPDX-License-Identifier: GPL-2.0
/* Near misses: a part of a name, or a name with a few slips. */

#include <string.h>
#include <sys/param.h>

#include "catalogue/catalogue.h"
#include "explain/suggest.h"
#include "lib/text.h"

#define MIN_LENGTH	3
#define MAX_LENGTH	64
#define MAX_SUGGESTED	8

static size_t distance(const char *name, const char *known)
{
	return strcasestr(known, name) ? 0 : text_distance(name, known);
}

/* Those at the least distance, and each once, although several drivers may have it */
static void consider(struct strings *near, size_t *best, const char *name, const char *prefix,
		     const char *known)
{
	size_t far = distance(name, known);

	if (far > *best)
		return;
	if (far < *best) {
		strings_free(near);
		*near = (struct strings){};
		*best = far;
	}
	for_each(other, near)
		if (!strcmp(*other + (is_vport(*other) ? strlen(VPORT_PREFIX) : 0), known))
			return;
	strings_addf(near, "%s%s", prefix, known);
}

char *suggest_counters(const char *name)
{
	const char *prefix = is_vport(name) ? VPORT_PREFIX : "";
	struct strings near = {};
	char *list = NULL;
	size_t best;

	name += strlen(prefix);
	if (strlen(name) < MIN_LENGTH || strlen(name) > MAX_LENGTH)
		return NULL;

	best = 1 + strlen(name) / 4;
	for_each(entry, catalogue_names())
		consider(&near, &best, name, entry->info->group->has_vport ? prefix : "",
			 entry->name);

	for (size_t i = 0; i < MIN(near.count, MAX_SUGGESTED); i++)
		append(&list, "%s%s", i ? " or " : "", near.items[i]);
	if (near.count > MAX_SUGGESTED)
		append(&list, " or one of %zu more", near.count - MAX_SUGGESTED);
	strings_free(&near);
	return list;
}
