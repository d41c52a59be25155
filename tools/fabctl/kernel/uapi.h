/* SPDX-License-Identifier: GPL-2.0 */
/* What fabctl uses of the kernel's interface, and the headers of Linux 5.10 lack. */
#ifndef FABCTL_KERNEL_UAPI_H
#define FABCTL_KERNEL_UAPI_H

#include <rdma/rdma_netlink.h>

/*
 * These are enumerators, for which the preprocessor cannot test. So the macros always
 * stand in for them, and a test holds them to the values in newer headers.
 */
#define RDMA_NLDEV_CMD_RES_CTX_GET	22
#define RDMA_NLDEV_CMD_STAT_GET_STATUS	24
#define RDMA_NLDEV_ATTR_RES_CTX		86

#endif
