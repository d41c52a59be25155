/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the nodes that a local port reaches. */
#ifndef FABCTL_IB_DISCOVER_H
#define FABCTL_IB_DISCOVER_H

#include "ib/node.h"
#include "ib/transport.h"

/* Fill in at least one node, sorted, and the links; or else return a status and say @why. */
int ib_discover(const struct ib_port *port, struct ib_nodes *nodes, char **why);

#endif
