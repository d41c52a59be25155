/* SPDX-License-Identifier: GPL-2.0 */
/* Talking with each node's congestion control agent. */
#ifndef FABCTL_IB_ASK_H
#define FABCTL_IB_ASK_H

#include "ib/fabric.h"

/*
 * Run @batch, whose tasks are the nodes, on those that are open. A node that comes
 * out without a cause is the one that answered. Fails only if the local port does.
 */
int ib_ask_nodes(struct ib_fabric *fabric, const struct ib_batch *batch, char **why);

#endif
