/* SPDX-License-Identifier: GPL-2.0 */
/* Reading one port of a sample from all its sources. */
#ifndef FABCTL_COUNTERS_SOURCES_H
#define FABCTL_COUNTERS_SOURCES_H

#include "counters/sample.h"

/* @nl is on NETLINK_RDMA. The driver is not asked for its own if @port has no_hw set. */
void sources_read(struct netlink *nl, const struct host_port *from, enum sample_depth depth,
		  struct port *port);

#endif
