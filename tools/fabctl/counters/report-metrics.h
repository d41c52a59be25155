/* SPDX-License-Identifier: GPL-2.0 */
/* A sample in Prometheus's text format. */
#ifndef FABCTL_COUNTERS_REPORT_METRICS_H
#define FABCTL_COUNTERS_REPORT_METRICS_H

#include <stdio.h>

#include "counters/sample.h"

void metrics_write(FILE *stream, const struct sample *sample);

#endif
