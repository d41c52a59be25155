/* SPDX-License-Identifier: GPL-2.0 */
/* Where two trees of values differ. */
#ifndef FABCTL_SURVEY_COMPARE_H
#define FABCTL_SURVEY_COMPARE_H

#include "lib/value.h"

/* @field is a path, as "sl[3].ccti_timer". The values are JSON, and "null" where there is none. */
struct difference {
	const char *field, *a, *b;
};

typedef void difference_fn(const struct difference *difference, void *context);

void compare_values(const struct value *a, const struct value *b, difference_fn *report,
		    void *context);

#endif
