/* SPDX-License-Identifier: GPL-2.0 */
/* Making a view small enough for a file. */
#ifndef FABCTL_FLEET_TRIM_H
#define FABCTL_FLEET_TRIM_H

#include "host/port.h"

/* Keep a few hundred QPs of each port: those that failed, and one of each process. */
void sample_trim(struct host_sample *sample);

#endif
