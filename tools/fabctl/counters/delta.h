/* SPDX-License-Identifier: GPL-2.0 */
/* How a sample differs from the one before. */
#ifndef FABCTL_COUNTERS_DELTA_H
#define FABCTL_COUNTERS_DELTA_H

#include "counters/sample.h"

/*
 * Give each series its previous value, and add the ports that are gone. A port that
 * failed keeps its last good values and their time, for the next sample.
 */
void delta_compare(struct sample *sample, const struct sample *previous);

#endif
