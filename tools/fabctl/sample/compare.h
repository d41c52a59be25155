/* SPDX-License-Identifier: GPL-2.0 */
/* How a port differs from its earlier view. */
#ifndef FABCTL_SAMPLE_COMPARE_H
#define FABCTL_SAMPLE_COMPARE_H

#include "host/port.h"

/*
 * Give each counter its change and age. A reading that failed takes the last totals,
 * so that the next good one has something to be compared with.
 */
void counters_compare(struct counters *counters, const struct counters *before,
		      enum counter_source source);

/* Add what the list from @before knew of each QP, and those that have gone. */
void qps_compare(struct qp_list *list, const struct qp_list *before);

/* Returns the port that is the same hardware, whatever was renamed or reloaded since; or NULL. */
struct port *port_before(const struct ports *before, const struct port *port);

/* Compare each port's counters and rate. It may be called again after more was read. */
void ports_compare(struct ports *ports, const struct ports *before);

/* The same for a whole sample, with its settings. It adds the physical ports that have gone. */
void sample_compare(struct host_sample *sample, const struct ports *before);

#endif
