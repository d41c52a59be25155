/* SPDX-License-Identifier: GPL-2.0 */
/* A sample in Prometheus's text format. */
#ifndef FABCTL_COUNTERS_METRICS_H
#define FABCTL_COUNTERS_METRICS_H

#include <stdio.h>

#include "counters/sample.h"

#define METRIC_PREFIX "rdma_hw_"
#define METRIC_SUFFIX "_total"

void metrics_write(FILE *stream, const struct sample *sample);

#endif
