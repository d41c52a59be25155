/* SPDX-License-Identifier: GPL-2.0 */
/* A tree of values as text or as JSON. */
#ifndef FABCTL_LIB_PRINT_VALUE_H
#define FABCTL_LIB_PRINT_VALUE_H

#include "lib/print.h"
#include "lib/value.h"

/* For an object, the @format is its heading. An array takes none. */
void print_value(const char *key, const char *format, const struct value *value);

/* These two print into an object or array that is open. */
void print_items(const struct value *value);
struct value_sink print_sink(void);

#endif
