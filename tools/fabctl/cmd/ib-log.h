/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FABCTL_CMD_IB_LOG_H
#define FABCTL_CMD_IB_LOG_H

#include <infiniband/mad.h>

#include "ib/node.h"

/* A CongestionLog attribute, of which @size bytes arrived; the rest is zero. */
struct ib_log {
	u8 data[IB_CC_LOG_DATA_SZ];
	size_t size;
};

/* Print it as an element of an array, if it tells of any congestion. Returns whether it does. */
bool ib_print_log(const struct ib_nodes *nodes, const struct ib_node *node, struct ib_log *log);

#endif
