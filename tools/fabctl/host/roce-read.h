/* SPDX-License-Identifier: GPL-2.0 */
/* Reading all that is set on the RoCE ports, and what happens on them. */
#ifndef FABCTL_HOST_ROCE_READ_H
#define FABCTL_HOST_ROCE_READ_H

#include "host/roce.h"

/* What to look at beside the settings */
struct roce_watch {
	bool qps;
	double traffic, lldp;	/* seconds, or 0 */
};

/* Of the ports that roce_host_list() has found. A link that several share is read once. */
void roce_host_read(struct roce_host *host, const struct roce_watch *watch);

/*
 * Fills @fresh with the names and settings that the hardware of @port has now. Returns NULL,
 * or why that is gone; all is then unknown. Free @fresh by its record either way.
 */
char *roce_port_reread(const struct roce_port *port, struct roce_port *fresh);
/* Returns a copy of the @port in which every reading is unknown for that reason. */
struct roce_port roce_port_unread(const struct roce_port *port, const char *why);

#endif
