/* SPDX-License-Identifier: GPL-2.0 */
/* The diagnosis of a devlink health reporter. */
#ifndef FABCTL_HOST_DEVLINK_H
#define FABCTL_HOST_DEVLINK_H

#include "lib/util.h"

/* One value under its innermost name. @text is NULL for a number or a truth. */
typedef void devlink_value_fn(const char *name, u64 number, const char *text, void *context);

/* It needs root. Gives NULL, or why it failed. */
char *devlink_diagnose(const char *pci, const char *reporter, devlink_value_fn *fn, void *context);

#endif
