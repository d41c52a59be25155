/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics of what each port is, and of how it is. */
#ifndef FABCTL_COUNTERS_REPORT_PORT_METRICS_H
#define FABCTL_COUNTERS_REPORT_PORT_METRICS_H

#include <stdio.h>

#include "counters/sample.h"

void port_metrics_write(FILE *stream, const struct sample *sample);

#endif
