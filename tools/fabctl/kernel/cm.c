// SPDX-License-Identifier: GPL-2.0
/*
 * The defaults of RDMA's connection manager. A device has files in configfs only
 * while it has a directory there, so we make one and take it away again. The values
 * outlive it.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/cm.h"
#include "kernel/netlink.h"
#include "kernel/sysfs.h"

#define MAX_VISITS	5

const char * const kernel_roce_versions[] = { [ROCE_V1] = "IB/RoCE v1", [ROCE_V2] = "RoCE v2" };

struct visit {
	const struct roce_port *port;
	struct roce_cm cm;
	const char *file, *text;
};

static char *why_no_dir(int error)
{
	if (error == EACCES || error == EPERM)
		return xstrdup(NEEDS_ROOT);
	if (error != ENOENT)
		return xasprintf(CM_DIR ": %s", strerror(error));
	if (access("/sys/module/rdma_cm", F_OK))
		return xstrdup("rdma_cm is not loaded (modprobe rdma_cm)");
	return xstrdup("configfs is not mounted on /sys/kernel/config");
}

/* Whoever else has made the directory, another fabctl perhaps, may take it away meanwhile. */
static char *in_dir(char *(*job)(struct visit *visit), struct visit *visit)
{
	char *dir = xasprintf(CM_DIR "/%s", visit->port->device), *why = NULL;
	bool made = false;

	for (int visits = 0; !made && visits < MAX_VISITS; visits++) {
		free(why);
		made = !mkdir(dir, 0755);
		why = made || errno == EEXIST ? job(visit) : why_no_dir(errno);
		if (!why)
			break;
	}
	if (made)
		rmdir(dir);
	free(dir);
	return why;
}

static char *read_files(struct visit *visit)
{
	const struct roce_port *port = visit->port;
	char *mode = NULL;

	if (number_at(&visit->cm.tos, CM_PORT_FILE, port->device, port->number, CM_TOS_FILE))
		mode = line_at(CM_PORT_FILE, port->device, port->number, CM_MODE_FILE);
	if (!mode)
		return xasprintf(CM_DIR ": %s", strerror(errno));
	visit->cm.version = strcmp(mode, kernel_roce_versions[ROCE_V2]) ? ROCE_V1 : ROCE_V2;
	free(mode);
	return NULL;
}

struct roce_cm cm_read(const struct roce_port *port)
{
	struct visit visit = { port };

	visit.cm.unknown = in_dir(read_files, &visit);
	return visit.cm;
}

static char *write_file(struct visit *visit)
{
	return write_at(visit->text, CM_PORT_FILE, visit->port->device, visit->port->number,
			visit->file);
}

char *cm_write_tos(const struct roce_port *port, u64 tos)
{
	char *text = xasprintf("%llu", tos);
	char *why = in_dir(write_file, &(struct visit){ port, {}, CM_TOS_FILE, text });

	free(text);
	return why;
}

char *cm_write_version(const struct roce_port *port, enum roce_version version)
{
	return in_dir(write_file,
		      &(struct visit){ port, {}, CM_MODE_FILE, kernel_roce_versions[version] });
}
