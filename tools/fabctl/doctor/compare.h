/* SPDX-License-Identifier: GPL-2.0 */
/* How a port differs from its earlier view. */
#ifndef FABCTL_DOCTOR_COMPARE_H
#define FABCTL_DOCTOR_COMPARE_H

#include "host/view.h"

/*
 * Give each counter its change and age. A reading that failed takes the last totals,
 * so that the next good one has something to be compared with.
 */
void counts_compare(struct counts *counts, const struct counts *before, enum count_source source);

/* Add what the list from @before knew of each queue pair, and those that have gone. */
void qps_compare(struct qp_list *list, const struct qp_list *before);

/* The port by its index, which outlasts a renaming; or else by its name; or NULL */
struct port_view *port_before(const struct port_views *before, const struct port_view *port);

/* Compare all that both have read. It may be called again after more was read. */
void port_compare(struct port_view *port, const struct port_view *before);

/* Add the physical ports from @before that are not there now. */
void ports_add_gone(struct port_views *ports, const struct port_views *before);

#endif
