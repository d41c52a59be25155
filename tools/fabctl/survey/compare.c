// SPDX-License-Identifier: GPL-2.0
/* Finding the differences between two trees of values. */

#include "survey/diff.h"

struct comparison {
	difference_fn *report;
	void *context;
};

static const struct value none;

static void compare(const struct comparison *how, char *path, const struct value *a,
		    const struct value *b);

static const struct value *element(const struct value *array, u32 index)
{
	return index < array->count ? &array->items[index] : &none;
}

static char *member_path(const char *path, const struct value *value)
{
	return xasprintf("%s%s%s", path, *path ? "." : "", value->key);
}

static void compare_objects(const struct comparison *how, const char *path, const struct value *a,
			    const struct value *b)
{
	for (u32 i = 0; i < a->count; i++)
		compare(how, member_path(path, &a->items[i]), &a->items[i],
			value_member(b, a->items[i].key) ?: &none);
	for (u32 i = 0; i < b->count; i++)
		if (!value_member(a, b->items[i].key))
			compare(how, member_path(path, &b->items[i]), &none, &b->items[i]);
}

/* Lists of numbers with different lengths, such as ports, are shown whole and not by index. */
static bool line_up(const struct value *a, const struct value *b)
{
	return a->count == b->count || element(a->count ? a : b, 0)->type != VALUE_NUMBER;
}

static void compare_arrays(const struct comparison *how, const char *path, const struct value *a,
			   const struct value *b)
{
	for (u32 i = 0; i < a->count || i < b->count; i++)
		compare(how, xasprintf("%s[%u]", path, i), element(a, i), element(b, i));
}

static void report_whole(const struct comparison *how, const char *path, const struct value *a,
			 const struct value *b)
{
	__autofree char *left = value_json(a), *right = value_json(b);

	how->report(&(struct difference){ path, left, right }, how->context);
}

/* Frees @path. */
static void compare(const struct comparison *how, char *path, const struct value *a,
		    const struct value *b)
{
	if (value_is_object(a) && value_is_object(b))
		compare_objects(how, path, a, b);
	else if (value_is_array(a) && value_is_array(b) && line_up(a, b))
		compare_arrays(how, path, a, b);
	else if (value_order(a, b))
		report_whole(how, path, a, b);
	free(path);
}

void survey_compare_values(const struct value *a, const struct value *b, difference_fn *report,
			   void *context)
{
	compare(&(struct comparison){ report, context }, xstrdup(""), a, b);
}
