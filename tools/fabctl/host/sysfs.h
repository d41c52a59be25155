/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the folder of an RDMA device in sysfs. */
#ifndef FABCTL_HOST_SYSFS_H
#define FABCTL_HOST_SYSFS_H

#include "lib/util.h"

/* Tests point it at a tree of their own. */
extern const char *sysfs_devices;

/* @name is a path in the @device's folder. Each result is to be freed, or is NULL if unknown. */
char *sysfs_path(const char *device, const char *name);
/* The first line of a file */
char *sysfs_line(const char *device, const char *name);
/* Where a link points. The @name "" is the folder itself, which is a link too. */
char *sysfs_link(const char *device, const char *name);

#endif
