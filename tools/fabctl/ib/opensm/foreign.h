/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of an opensm.conf that do not start with an option of ours. */
#ifndef FABCTL_IB_OPENSM_FOREIGN_H
#define FABCTL_IB_OPENSM_FOREIGN_H

#include "ib/opensm/problem.h"

/*
 * Note what is wrong with the @line. @before is the last line of ours, or has the
 * number 0 if another option has come since. Returns whether @line goes on from it.
 */
bool opensm_check_foreign(struct opensm_line line, const char *value,
			  const struct opensm_line *before);

#endif
