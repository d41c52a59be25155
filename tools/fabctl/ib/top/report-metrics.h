/* SPDX-License-Identifier: GPL-2.0 */
/* A result of ib top in Prometheus's text format. */
#ifndef FABCTL_IB_TOP_REPORT_METRICS_H
#define FABCTL_IB_TOP_REPORT_METRICS_H

#include <stdio.h>

#include "ib/top/rules.h"

/* Without a @top, they say only that the sweep failed. */
void ib_top_write_metrics(FILE *stream, const struct ib_top *top);

#endif
