/* SPDX-License-Identifier: GPL-2.0 */
/* Writing the file that an option such as -o names. */
#ifndef FABCTL_LIB_OUTPUT_H
#define FABCTL_LIB_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

enum output_mode {
	OUTPUT_UMASK,		/* a new file follows the umask */
	OUTPUT_PUBLIC,		/* a new file is 0644, for a service to read */
	OUTPUT_SECRET,		/* any file becomes 0600 */
};

/* It need not check its writes. */
typedef void output_fn(FILE *stream, void *context);

/*
 * Replace a regular file whole, or leave it as it was. "-", pipes, devices and
 * files that are open already are written in place. Complains, and returns a status.
 */
int output_write(const char *path, enum output_mode mode, output_fn *fill, void *context);

/* Then nothing else may be printed, or the two would be mixed. */
bool output_is_stdout(const char *path);

/* Would output_write() take the place of something? */
bool output_replaces(const char *path);

#endif
