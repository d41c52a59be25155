/* SPDX-License-Identifier: GPL-2.0 */
/* Taking a sample of the chosen ports' counters. */
#ifndef FABCTL_COUNTERS_TAKE_H
#define FABCTL_COUNTERS_TAKE_H

#include "counters/sample.h"

struct selection {
	struct strings patterns;	/* as in kernel/port-names.h */
	u32 port;			/* the only number, or 0 for any */
	enum sample_depth depth;
	bool for_metrics;		/* with the rate and the losses of the carrier */
	struct sample followed;		/* each port that was ever selected; to be freed */
};

/*
 * Fill an empty @sample, or return a status and say @why. A port that had no counters
 * in the @previous one is not asked again. Without one, each pattern must select a port.
 */
int sample_take(struct sample *sample, struct selection *selection, const struct sample *previous,
		char **why);

#endif
