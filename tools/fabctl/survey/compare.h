/* SPDX-License-Identifier: GPL-2.0 */
/* Where two JSON values differ. */
#ifndef FABCTL_SURVEY_COMPARE_H
#define FABCTL_SURVEY_COMPARE_H

struct json_object;

/* @field is a path, as "sl[3].ccti_timer". The values are JSON, and "null" where there is none. */
typedef void difference_fn(const char *field, const char *a, const char *b, void *context);

void compare_json(struct json_object *a, struct json_object *b, difference_fn *report,
		  void *context);

#endif
