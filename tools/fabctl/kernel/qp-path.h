/* SPDX-License-Identifier: GPL-2.0 */
/* Where a QP's packets go, from mlx5's firmware. */
#ifndef FABCTL_KERNEL_QP_PATH_H
#define FABCTL_KERNEL_QP_PATH_H

#include "kernel/qp-list.h"

/*
 * Give the @qp its path and peer, unless it is not connected. It needs root, and
 * costs a firmware command. Gives 0, also if the QP has gone; or a negative errno.
 */
int qp_path_read(struct netlink *nl, u32 index, u32 port, struct qp *qp);

#define QP_CONTEXT_SIZE	0x98

/* The context of that QP in mlx5's raw @dump, or NULL */
const u8 *qp_context(const u8 *dump, size_t size, u32 number);

#endif
