/* SPDX-License-Identifier: GPL-2.0 */
/* Where one node differs from the configuration. */
#ifndef FABCTL_CHECK_IB_NODE_H
#define FABCTL_CHECK_IB_NODE_H

#include "check/finding.h"
#include "ib/sweep.h"

/* Of node @index, by its last reading or by the one @before it was written */
struct findings ib_check_node(const struct ib_sweep *sweep, size_t index, bool before);

#endif
