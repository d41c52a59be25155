/* SPDX-License-Identifier: GPL-2.0 */
/* Reading one port of a sample from all its sources. */
#ifndef FABCTL_COUNTERS_SOURCES_H
#define FABCTL_COUNTERS_SOURCES_H

#include "counters/sample.h"

/* This comes first, and costs no firmware command. */
void sources_identify(const struct host_port *from, struct counter_port *port);

/* The others follow in this order, as far as they are wanted. */

/* The driver is not asked for its counters if @port has no_hw set. */
void sources_read_rdma(const struct host_port *from, struct counter_port *port);
/* The port's state, and the counters that sysfs has */
void sources_read_link(const struct host_port *from, struct counter_port *port);
/* ethtool's counters. On Ethernet, this and the next take the RTNL lock. */
void sources_read_lowers(const struct host_port *from, struct counter_port *port);
/* The rate, and how often the carrier was lost */
void sources_read_rate(const struct host_port *from, struct counter_port *port);

/* In place of those four */
void sources_read_sets(const struct host_port *from, struct counter_port *port);

#endif
