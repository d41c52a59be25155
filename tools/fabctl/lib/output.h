/* SPDX-License-Identifier: GPL-2.0 */
/* Writing the file that an option such as -o names. */
#ifndef FABCTL_LIB_OUTPUT_H
#define FABCTL_LIB_OUTPUT_H

#include "lib/util.h"

enum output_mode {
	OUTPUT_UMASK,		/* a new file follows the umask */
	OUTPUT_PUBLIC,		/* a new file is 0644, for a service to read */
	OUTPUT_SECRET,		/* any file becomes 0600 */
};

/* The callback need not check its writes. */
typedef void output_fn(FILE *stream, void *context);

/*
 * Replace a regular file atomically, or leave it unchanged. "-", pipes, devices and
 * files that are already open are written in place. Prints any error, and returns a status.
 */
int output_write(const char *path, enum output_mode mode, output_fn *fill, void *context);

/* If this returns true, print nothing else, or the two outputs would be mixed. */
bool output_is_stdout(const char *path);

/* Returns whether output_write() would replace a file that is not empty. */
bool output_replaces(const char *path);

#endif
