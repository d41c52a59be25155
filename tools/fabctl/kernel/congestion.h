/* SPDX-License-Identifier: GPL-2.0 */
/* DCQCN, the congestion control of RoCE, and its notification packets (CNPs). */
#ifndef FABCTL_KERNEL_CONGESTION_H
#define FABCTL_KERNEL_CONGESTION_H

#include "host/roce.h"

#define CC_DIR		"/sys/kernel/debug/mlx5/%s/cc_params"	/* by PCI address */
#define CC_CNP_DSCP		"np_cnp_dscp"
#define CC_CNP_PRIORITY		"np_cnp_prio"
#define CC_CNP_COPIES		"np_cnp_prio_mode"

/* Fills the link's dcqcn, cnp and tuning. */
void congestion_read(struct roce_link *link);

/* Whether one of its ways works, with no other to fall back on. Each gives NULL, or why not. */
char *congestion_try_priorities(const char *device);
char *congestion_try_parameters(const char *device);
char *congestion_try_vendor(char *netdev);

/* Write what differs from the @link's. Gives NULL, or why it failed. */
char *congestion_write_cnp(const struct roce_link *link, const struct roce_cnp *cnp);

#endif
