/* SPDX-License-Identifier: GPL-2.0 */
/* Noticing that an administrator has changed a port, which can take its link down. */
#ifndef FABCTL_SAMPLE_RECONFIG_H
#define FABCTL_SAMPLE_RECONFIG_H

#include "host/port.h"

/*
 * Fill the @port's reconfig, after it has been compared with @before. That is NULL if the port
 * has not been seen yet. The caller has set reconfig.notes and reconfig.unit_runs.
 */
void reconfig_compare(const struct host_sample *sample, struct port *port,
		      const struct port *before);

#endif
