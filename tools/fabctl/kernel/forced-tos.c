// SPDX-License-Identifier: GPL-2.0
/*
 * OFED's traffic_class file. It is empty by default. traffic_class_show() in its mlx5_ib
 * prints "Global tclass=106" if that is set, and then a line for each rule by address,
 * such as "src_ip=192.0.2.1,dst_ip=198.51.100.0/24,tclass=106".
 */

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "kernel/roce.h"
#include "kernel/sysfs.h"
#include "lib/file.h"

#define MAX_FILE_SIZE	(1 << 20)
#define GLOBAL		"Global tclass="
#define RULE_END	",tclass="

static bool parse_tos(const char *text, u64 *tos)
{
	return parse_u64(text, 10, tos) && *tos <= UINT8_MAX;
}

static bool parse_line(struct roce_forced *forced, const char *line)
{
	const char *end = strstr(line, RULE_END);
	u64 tos;

	if (starts_with(line, GLOBAL))
		return parse_tos(line + strlen(GLOBAL), &forced->tos);
	if (!end || !parse_tos(end + strlen(RULE_END), &tos))
		return false;
	list_add(&forced->rules, xasprintf("%.*s", (int)(end - line), line), tos);
	return true;
}

struct roce_forced forced_tos_read(const struct roce_port *port)
{
	__autofree char *path = xasprintf("%s/" FORCED_TOS_FILE, sysfs_devices, port->device,
					  port->number);
	struct roce_forced forced = { .tos = NONE };
	__autofree char *text = NULL;
	size_t size;

	if (!access(path, F_OK) || errno != ENOENT)
		text = file_read(path, MAX_FILE_SIZE, &size, &forced.unknown);
	for (char *rest = text, *line; !forced.unknown && (line = strsep(&rest, "\n"));)
		if (*line && !parse_line(&forced, line))
			forced.unknown = xasprintf("traffic_class has the line '%.60s'", line);
	return forced;
}
