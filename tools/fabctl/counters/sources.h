/* SPDX-License-Identifier: GPL-2.0 */
/* Reading one port of a sample from all its sources. */
#ifndef FABCTL_COUNTERS_SOURCES_H
#define FABCTL_COUNTERS_SOURCES_H

#include "counters/sample.h"

/* @nl is on NETLINK_RDMA. The driver is not asked for its own if @port has no_hw set. */
void sources_read(struct netlink *nl, const struct host_port *from, enum sample_depth depth,
		  struct port *port);
/* What DEPTH_LINK adds to DEPTH_RDMA */
void sources_read_link(const struct host_port *from, struct port *port);
/* After that: the rate, and how often the carrier was lost */
void sources_read_rate(const struct host_port *from, struct port *port);
/* It costs no firmware command. */
void sources_identify(const struct host_port *from, struct port *port);

#endif
