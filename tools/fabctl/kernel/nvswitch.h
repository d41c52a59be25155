/* SPDX-License-Identifier: GPL-2.0 */
/* The ports that only manage the NVSwitches of an HGX board. */
#ifndef FABCTL_KERNEL_NVSWITCH_H
#define FABCTL_KERNEL_NVSWITCH_H

#include "kernel/inventory.h"

/*
 * Sets manages_nvswitch in the ports of the @inventory. Only root can tell. It takes a few
 * seconds at most, and asks a NIC no more once it has the answer.
 */
void nvswitch_mark(struct inventory *inventory);

#endif
