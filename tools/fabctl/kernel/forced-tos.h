/* SPDX-License-Identifier: GPL-2.0 */
/* The traffic class that NVIDIA's OFED can force on the QPs of a port. */
#ifndef FABCTL_KERNEL_FORCED_TOS_H
#define FABCTL_KERNEL_FORCED_TOS_H

#include "host/roce.h"

/* Takes the device and the port's number */
#define FORCED_TOS_FILE	"%s/tc/%llu/traffic_class"

/* The kernel's own drivers have no such file, and force nothing. */
struct roce_forced forced_tos_read(const struct roce_port *port);

#endif
