/* SPDX-License-Identifier: GPL-2.0 */
/* How the live QPs of a port send, and whose they are. */
#ifndef FABCTL_KERNEL_QPS_H
#define FABCTL_KERNEL_QPS_H

#include "host/roce.h"

/* It costs a firmware command for each QP, and another for each connected one. */
struct roce_qps qps_read(const struct roce_port *port);

#endif
