/* SPDX-License-Identifier: GPL-2.0 */
/* Queries to mlx5's firmware through DEVX, which any user of the device may send. */
#ifndef FABCTL_KERNEL_DEVX_H
#define FABCTL_KERNEL_DEVX_H

#include "lib/util.h"

#define MLX5_HEADER_SIZE	16	/* bytes, of a command and of its answer */

/* These two give NULL, or why they failed. Close the @fd if there is one. */
char *devx_open(const char *device, int *fd);
/* A command whose arguments fit its third word */
char *devx_query(int fd, u16 opcode, u32 arguments, u8 *answer, size_t size);

#endif
