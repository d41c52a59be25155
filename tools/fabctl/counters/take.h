/* SPDX-License-Identifier: GPL-2.0 */
/* Taking a sample of the chosen ports' counters. */
#ifndef FABCTL_COUNTERS_TAKE_H
#define FABCTL_COUNTERS_TAKE_H

#include "counters/sample.h"

#define ANY_PORT (-1LL)

struct selection {
	const char *device;	/* or NULL */
	long long port;
	enum sample_depth depth;
	bool for_metrics;	/* with the rate and the losses of the carrier */
};

/*
 * Fill an empty @sample, or return a status and say @why. A port that had no counters
 * in the @previous one is not asked again. Without one, some port must be selected.
 */
int sample_take(struct sample *sample, const struct selection *selection,
		const struct sample *previous, char **why);

#endif
