// SPDX-License-Identifier: GPL-2.0
/* Reading the folder of an RDMA device in sysfs. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/sysfs.h"

#define LINE_SIZE	256

const char *sysfs_devices = "/sys/class/infiniband";

char *sysfs_path(const char *device, const char *name)
{
	return xasprintf("%s/%s%s%s", sysfs_devices, device, *name ? "/" : "", name);
}

char *sysfs_line(const char *device, const char *name)
{
	char *path = sysfs_path(device, name), line[LINE_SIZE];
	FILE *file = fopen(path, "r");
	bool found = file && fgets(line, sizeof(line), file);

	if (file)
		fclose(file);
	free(path);
	return found ? xasprintf("%.*s", (int)strcspn(line, "\n"), line) : NULL;
}

char *sysfs_link(const char *device, const char *name)
{
	char *path = sysfs_path(device, name), target[PATH_MAX] = "";
	ssize_t length = readlink(path, target, sizeof(target) - 1);

	free(path);
	return length > 0 ? xstrdup(target) : NULL;
}
