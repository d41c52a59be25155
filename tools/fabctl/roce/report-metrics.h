/* SPDX-License-Identifier: GPL-2.0 */
/* The findings of fabctl roce check as Prometheus metrics. */
#ifndef FABCTL_ROCE_REPORT_METRICS_H
#define FABCTL_ROCE_REPORT_METRICS_H

#include "cli/command.h"

/* Check, and write to the file @output whatever fails. Complains, and returns a status. */
int roce_export(const struct args *args, const char *output);

#endif
