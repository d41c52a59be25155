/* SPDX-License-Identifier: GPL-2.0 */
/* What a sweep that compared the fabric with a configuration or a snapshot comes to. */
#ifndef FABCTL_IB_RULES_VERDICT_H
#define FABCTL_IB_RULES_VERDICT_H

#include "ib/rules-expected.h"
#include "ib/sweep.h"
#include "lib/finding.h"

enum ib_result { IB_IN_ORDER, IB_WRITTEN, IB_DRIFT, IB_FAILED, IB_PASSED_OVER, IB_RESULTS };

struct ib_verdict {
	size_t counts[IB_RESULTS];
	bool matches;			/* no node has drift or has failed */
	const char *off;		/* why congestion control is not on even then, or NULL */
	struct findings not_covered;	/* what a match says nothing of */
	const struct ib_absence *absence;	/* if something was expected; it spoils a match */
};

enum ib_result ib_result_of(const struct ib_sweep *sweep, size_t index);

/* Free its findings. */
struct ib_verdict ib_judge(const struct ib_sweep *sweep);

#endif
