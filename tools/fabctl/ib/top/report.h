/* SPDX-License-Identifier: GPL-2.0 */
/* The reports of ib top: text or JSON, a comparison, and Prometheus metrics. */
#ifndef FABCTL_IB_TOP_REPORT_H
#define FABCTL_IB_TOP_REPORT_H

#include "ib/top/rules.h"
#include "ib/top/saved.h"

/* Print it into an open object. Text has only the head of each list. */
void ib_top_print(const struct ib_top *top, const struct port_id *origin, double interval);

/* With one that was just judged, as "comparison" in an open object */
void ib_top_print_comparison(const struct ib_saved_top *before, const struct ib_top *now);

/* Two files, as a document of "fabctl diff". Returns its status, and sets @why or clears it. */
int ib_top_diff(char **paths, char **why);

/* Without a @top, they say only that the sweep failed. */
void ib_top_write_metrics(FILE *stream, const struct ib_top *top);

#endif
