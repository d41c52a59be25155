/* SPDX-License-Identifier: GPL-2.0 */
/* Text whose lines fit a terminal. */
#ifndef FABCTL_LIB_FOLD_H
#define FABCTL_LIB_FOLD_H

#include <stdio.h>

#define FOLD_WIDTH	80

/* A stream that passes its lines on to @target, the long ones folded. @target stays open. */
FILE *fold_open(FILE *target);

/* Fold all text that is printed from now on. JSON stays as it is. */
void fold_printing(void);

#endif
