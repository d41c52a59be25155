/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the RoCE ports, and the links that hold their settings. */
#ifndef FABCTL_KERNEL_ROCE_PORTS_H
#define FABCTL_KERNEL_ROCE_PORTS_H

#include "host/roce.h"

/*
 * It reads no setting, and asks nothing of the devices in @spared, which may be NULL.
 * Those that are on Ethernet, but cannot do RoCE, are added to @without_gids.
 * Returns a status, and says @why. Free the @host whatever it is.
 */
int roce_host_list(struct roce_host *host, const struct strings *spared,
		   struct strings *without_gids, char **why);
/* The same in workers, with a @timeout from kernel/roce-workers.h */
int roce_host_list_guarded(struct roce_host *host, double timeout, struct strings *without_gids,
			   char **why);

/*
 * Give a @port that has been listed the names that its RDMA devices and netdevs have now.
 * Returns NULL, or why it is no longer that hardware. It costs no firmware command.
 */
char *roce_port_locate(struct roce_port *port);

#endif
