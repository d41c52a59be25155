/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the ports of a sample so that a hung NIC blocks no command. */
#ifndef FABCTL_COUNTERS_GUARDED_H
#define FABCTL_COUNTERS_GUARDED_H

#include "counters/sample.h"

/* Each port of the @sample is one of the @inventory's, has its identity, and has not been read. */
void guarded_read(const struct inventory *inventory, enum sample_depth depth, bool with_rate,
		  struct sample *sample);

#endif
