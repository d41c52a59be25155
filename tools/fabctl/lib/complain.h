/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on stderr. */
#ifndef FABCTL_LIB_COMPLAIN_H
#define FABCTL_LIB_COMPLAIN_H

#include "lib/util.h"

/* "fabctl: MESSAGE" as one line on stderr. The arguments may be untrusted text. */
__printf(1, 2) void complain(const char *format, ...);

/* The same, for "return fail(STATUS_USAGE, ...)" */
#define fail(status, ...)	(complain(__VA_ARGS__), (status))

/* The same for a reason that a reader has given, which this frees. NULL is none. */
int fail_with(int status, char *why);

#endif
