// SPDX-License-Identifier: GPL-2.0

#include <json-c/json.h>
#include <stdlib.h>

#include "lib/util.h"
#include "survey/compare.h"

struct comparison {
	difference_fn *report;
	void *context;
};

static void compare(const struct comparison *how, char *path, struct json_object *a,
		    struct json_object *b);

static char *member_path(const char *path, const char *key)
{
	return xasprintf("%s%s%s", path, *path ? "." : "", key);
}

static void compare_objects(const struct comparison *how, const char *path, struct json_object *a,
			    struct json_object *b)
{
	struct json_object_iter member;

	json_object_object_foreachC(a, member)
		compare(how, member_path(path, member.key), member.val,
			json_object_object_get(b, member.key));
	json_object_object_foreachC(b, member)
		if (!json_object_object_get_ex(a, member.key, NULL))
			compare(how, member_path(path, member.key), NULL, member.val);
}

static bool both_are(enum json_type type, struct json_object *a, struct json_object *b)
{
	return json_object_is_type(a, type) && json_object_is_type(b, type);
}

/* Numbers in lists of two lengths, such as ports, do not line up; those are shown whole. */
static bool line_up(struct json_object *a, struct json_object *b)
{
	return json_object_array_length(a) == json_object_array_length(b) ||
	       !json_object_is_type(json_object_array_get_idx(a, 0) ?:
				    json_object_array_get_idx(b, 0), json_type_int);
}

static void compare_arrays(const struct comparison *how, const char *path, struct json_object *a,
			   struct json_object *b)
{
	for (size_t i = 0; i < json_object_array_length(a) || i < json_object_array_length(b); i++)
		compare(how, xasprintf("%s[%zu]", path, i), json_object_array_get_idx(a, i),
			json_object_array_get_idx(b, i));
}

static const char *as_text(struct json_object *value)
{
	return json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN |
						     JSON_C_TO_STRING_NOSLASHESCAPE);
}

/* Frees @path. The parser's limit on nesting bounds the recursion. */
static void compare(const struct comparison *how, char *path, struct json_object *a,
		    struct json_object *b)
{
	if (both_are(json_type_object, a, b))
		compare_objects(how, path, a, b);
	else if (both_are(json_type_array, a, b) && line_up(a, b))
		compare_arrays(how, path, a, b);
	else if (!json_object_equal(a, b))
		how->report(path, as_text(a), as_text(b), how->context);
	free(path);
}

void compare_json(struct json_object *a, struct json_object *b, difference_fn *report,
		  void *context)
{
	if (!json_object_equal(a, b))
		compare(&(struct comparison){ report, context }, xstrdup(""), a, b);
}
