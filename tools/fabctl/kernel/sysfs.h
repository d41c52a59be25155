/* SPDX-License-Identifier: GPL-2.0 */
/* The small files of sysfs and its like, and the directory of an RDMA device. */
#ifndef FABCTL_KERNEL_SYSFS_H
#define FABCTL_KERNEL_SYSFS_H

#include "lib/util.h"

/* In these six, @format makes a path. The first two set errno if they fail. */
__printf(1, 2) char *line_at(const char *format, ...);
__printf(2, 3) bool number_at(u64 *number, const char *format, ...);
/* Returns the rest of the first line that begins with @start, or NULL. */
__printf(2, 3) char *field_at(const char *start, const char *format, ...);
/* Returns the sorted entries of a directory, or none if it cannot be read. */
__printf(1, 2) struct strings names_at(const char *format, ...);
/* Returns the target of a symbolic link, or NULL. */
__printf(1, 2) char *link_at(const char *format, ...);
/* Returns NULL, or why it failed. */
__printf(2, 3) char *write_at(const char *text, const char *format, ...);

/* Tests point this at a tree of their own. */
extern const char *sysfs_devices;

/* @name is a path in the @device's directory. Each result is to be freed, or is NULL if unknown. */
char *sysfs_path(const char *device, const char *name);
/* Returns the first line of a file. */
char *sysfs_line(const char *device, const char *name);
/* Returns a link's target. The @name "" is the directory itself, which is a link too. */
char *sysfs_link(const char *device, const char *name);

#endif
