/* SPDX-License-Identifier: GPL-2.0 */
/* Comparing a saved result of ib top with a later one. */
#ifndef FABCTL_IB_TOP_REPORT_DIFF_H
#define FABCTL_IB_TOP_REPORT_DIFF_H

#include "ib/top/rules.h"
#include "ib/top/saved.h"

/* With one that was just judged, as "comparison" in an open object */
void ib_top_print_comparison(const struct ib_saved_top *before, const struct ib_top *now);

/* Two files, as a document of "fabctl diff". Returns its status, and sets @why or clears it. */
int ib_top_diff(char **paths, char **why);

#endif
