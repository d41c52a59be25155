/* SPDX-License-Identifier: GPL-2.0 */
/* Where one node differs from the configuration. */
#ifndef FABCTL_IB_RULES_NODE_H
#define FABCTL_IB_RULES_NODE_H

#include "ib/sweep.h"
#include "lib/finding.h"

/* Of node @index, by its last reading or by the one @before it was written */
struct findings ib_check_node(const struct ib_sweep *sweep, size_t index, bool before);

#endif
