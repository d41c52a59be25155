/* SPDX-License-Identifier: GPL-2.0 */
/* The reports of ib top: text or JSON, a comparison, and Prometheus metrics. */
#ifndef FABCTL_IB_TOP_REPORT_H
#define FABCTL_IB_TOP_REPORT_H

#include "ib/top/rules.h"
#include "ib/top/saved.h"

/* Prints the result into an open object. Text shows only the start of each list. */
void ib_top_print(const struct ib_top *top, const struct port_id *origin, double interval);

/* Prints the comparison with a new result, as "comparison" in an open object. */
void ib_top_print_comparison(const struct ib_saved_top *before, const struct ib_top *now);

/* Compares two files for "fabctl diff". Returns the exit status, and sets or clears @why. */
int ib_top_diff(char **paths, char **why);

/* With a NULL @top, the metrics say only that the sweep failed. */
void ib_top_write_metrics(FILE *stream, const struct ib_top *top);

#endif
