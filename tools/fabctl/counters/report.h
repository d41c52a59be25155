/* SPDX-License-Identifier: GPL-2.0 */
/* A sample as a table or as JSON. */
#ifndef FABCTL_COUNTERS_REPORT_H
#define FABCTL_COUNTERS_REPORT_H

#include "counters/sample.h"

struct report_style {
	bool changes;		/* instead of totals */
	bool all;		/* also what is zero or did not move */
	bool by_process;
	bool first;		/* say what need not be said again */
};

void report_print(const struct sample *sample, const struct report_style *style);

#endif
