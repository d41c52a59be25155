/* SPDX-License-Identifier: GPL-2.0 */
/* The readers that fill the view of a host. Those that take a port may hang. */
#ifndef FABCTL_KERNEL_PORTS_H
#define FABCTL_KERNEL_PORTS_H

#include "host/port.h"

typedef bool counter_filter(enum counter_source source, const char *name);

struct host_facts host_facts_read(void);
/* Who the ports are. It costs no firmware command. */
struct ports ports_read(void);

/* All of RDMA's, and of the link those that are @wanted. Read the port's link first. */
struct counters counters_read(const struct port *port, enum counter_source source,
			      counter_filter *wanted);

/* With the paths of some. What the list from @before, or NULL, has already is not asked again. */
struct qp_list port_qps_read(const struct port *port, const struct qp_list *before);

#endif
