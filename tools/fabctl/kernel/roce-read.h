/* SPDX-License-Identifier: GPL-2.0 */
/* Reading all that is set on the RoCE ports, and what happens on them. */
#ifndef FABCTL_KERNEL_ROCE_READ_H
#define FABCTL_KERNEL_ROCE_READ_H

#include "host/roce.h"

/* What to look at beside the settings */
struct roce_watch {
	bool qps;
	double traffic, lldp;	/* seconds, or 0 */
	double timeout;	/* see kernel/roce-workers.h */
};

/* Of the ports that roce_host_list() has found. A link that several share is read once. */
void roce_host_read(struct roce_host *host, const struct roce_watch *watch);

/*
 * Fills @fresh with the names and settings that the hardware of @port has now. Returns NULL,
 * or why that is gone; all is then unknown. Free @fresh by its record either way.
 */
char *roce_port_reread(const struct roce_port *port, struct roce_port *fresh);
/* The same in a worker, for apply. It also fails if the NIC or a lock holds that up. */
char *roce_port_reread_guarded(const struct roce_port *port, struct roce_port *fresh);

/* What apply's workers wait for. While one is stuck, no other starts on that NIC. */
#define WAITS_FOR_APPLY	"apply"

#endif
