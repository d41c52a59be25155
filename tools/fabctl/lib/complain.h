/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on stderr. */
#ifndef FABCTL_LIB_COMPLAIN_H
#define FABCTL_LIB_COMPLAIN_H

#include "lib/util.h"

/* Print "fabctl: MESSAGE" as one line on stderr. The arguments may be untrusted text. */
__printf(1, 2) void complain(const char *format, ...);

/* Complain and yield @status, for "return fail(STATUS_USAGE, ...)" */
#define fail(status, ...)	(complain(__VA_ARGS__), (status))

/* Print and free the error @why, unless it is NULL. Returns @status. */
int fail_with(int status, char *why);

#endif
