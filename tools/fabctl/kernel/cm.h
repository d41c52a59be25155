/* SPDX-License-Identifier: GPL-2.0 */
/* The defaults of RDMA's connection manager, in configfs. */
#ifndef FABCTL_KERNEL_CM_H
#define FABCTL_KERNEL_CM_H

#include "host/roce.h"

#define CM_DIR		"/sys/kernel/config/rdma_cm"
#define CM_PORT_FILE	CM_DIR "/%s/ports/%llu/%s"	/* takes the device, port and file */
#define CM_TOS_FILE	"default_roce_tos"
#define CM_MODE_FILE	"default_roce_mode"

/* As configfs and sysfs write them */
extern const char * const kernel_roce_versions[];

struct roce_cm cm_read(const struct roce_port *port);
/* These give NULL, or why they failed. */
char *cm_write_tos(const struct roce_port *port, u64 tos);
char *cm_write_version(const struct roce_port *port, enum roce_version version);

#endif
