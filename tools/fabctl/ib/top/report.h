/* SPDX-License-Identifier: GPL-2.0 */
/* The report of ib top. */
#ifndef FABCTL_IB_TOP_REPORT_H
#define FABCTL_IB_TOP_REPORT_H

#include "ib/top/rules.h"

/* Print it into an open object. Text has only the head of each list. */
void ib_top_print(const struct ib_top *top, const struct port_id *origin, double interval);

#endif
