/* SPDX-License-Identifier: GPL-2.0 */
/* A progress line on stderr. It appears only on a terminal, and after half a second. */
#ifndef FABCTL_LIB_PROGRESS_H
#define FABCTL_LIB_PROGRESS_H

#include <stddef.h>

/* Cheap enough to call for each step. @total is 0 if it is unknown. */
void progress(const char *what, size_t done, size_t total);

/* Erase the line. Call this before printing results. */
void progress_end(void);

#endif
