// SPDX-License-Identifier: GPL-2.0
/* The small files of sysfs and its like, and the directory of an RDMA device. */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/sysfs.h"

#define LINE_SIZE	256

const char *sysfs_devices = "/sys/class/infiniband";

static char *first_line(char *path)
{
	FILE *file = fopen(path, "r");
	char line[LINE_SIZE];
	bool found = file && fgets(line, sizeof(line), file);
	int error = errno;

	if (file)
		fclose(file);
	free(path);
	errno = error;
	return found ? xasprintf("%.*s", (int)strcspn(line, "\n"), line) : NULL;
}

char *line_at(const char *format, ...)
{
	return first_line(format_args(format));
}

bool number_at(u64 *number, const char *format, ...)
{
	__autofree char *line = first_line(format_args(format));
	bool valid = line && parse_u64(line, 10, number);

	if (line && !valid)
		errno = EBADMSG;
	return valid;
}

char *field_at(const char *start, const char *format, ...)
{
	__autofree char *path = format_args(format);
	char *line = NULL, *rest = NULL;
	size_t length = strlen(start), room;
	FILE *file = fopen(path, "r");

	while (file && !rest && getline(&line, &room, file) > 0)
		if (!strncmp(line, start, length))
			rest = xasprintf("%.*s", (int)strcspn(line + length, "\n"), line + length);
	if (file)
		fclose(file);
	free(line);
	return rest;
}

struct strings names_at(const char *format, ...)
{
	__autofree char *path = format_args(format);
	struct strings names = {};
	struct dirent **entries;
	int count;

	count = scandir(path, &entries, NULL, versionsort);
	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			strings_addf(&names, "%s", entries[i]->d_name);
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	return names;
}

char *link_at(const char *format, ...)
{
	__autofree char *path = format_args(format);
	char target[PATH_MAX] = "";

	return readlink(path, target, sizeof(target) - 1) > 0 ? xstrdup(target) : NULL;
}

char *write_at(const char *text, const char *format, ...)
{
	__autofree char *path = format_args(format);
	int fd = open(path, O_WRONLY);
	char *why = NULL;

	if (fd < 0 || write(fd, text, strlen(text)) < 0)
		why = xasprintf("%s: %s", path, strerror(errno));
	if (fd >= 0)
		close(fd);
	return why;
}

char *sysfs_path(const char *device, const char *name)
{
	return xasprintf("%s/%s%s%s", sysfs_devices, device, *name ? "/" : "", name);
}

char *sysfs_line(const char *device, const char *name)
{
	return line_at("%s/%s/%s", sysfs_devices, device, name);
}

char *sysfs_link(const char *device, const char *name)
{
	return link_at("%s/%s%s%s", sysfs_devices, device, *name ? "/" : "", name);
}
