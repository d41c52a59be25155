/* SPDX-License-Identifier: GPL-2.0 */
/* A line on stderr, if that is a terminal, for work that has lasted half a second. */
#ifndef FABCTL_LIB_PROGRESS_H
#define FABCTL_LIB_PROGRESS_H

#include <stddef.h>

/* Cheap enough to call for each step. A @total of 0 is an unknown one. */
void progress(const char *what, size_t done, size_t total);

/* Wipe the line. Call it before printing results. */
void progress_end(void);

#endif
