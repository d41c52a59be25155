/* SPDX-License-Identifier: GPL-2.0 */
/* A port's table of GIDs. */
#ifndef FABCTL_KERNEL_GIDS_H
#define FABCTL_KERNEL_GIDS_H

#include "host/roce.h"

struct roce_gids gids_read(const struct roce_port *port);

#endif
