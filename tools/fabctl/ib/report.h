/* SPDX-License-Identifier: GPL-2.0 */
/* The report of ib apply, ib verify and ib restore. */
#ifndef FABCTL_IB_REPORT_H
#define FABCTL_IB_REPORT_H

#include "ib/history.h"

/* A document. With a @history, which has taken the sweep in, text gives only the news. */
void ib_report(const struct ib_sweep *sweep, const struct ib_verdict *verdict,
	       const struct ib_history *history);

#endif
