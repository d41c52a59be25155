/* SPDX-License-Identifier: GPL-2.0 */
/* Listing the host's RDMA ports in a worker. */
#ifndef FABCTL_KERNEL_INVENTORY_GUARDED_H
#define FABCTL_KERNEL_INVENTORY_GUARDED_H

#include "kernel/inventory.h"

/* As inventory_list() */
char *inventory_list_guarded(struct inventory *inventory);

#endif
