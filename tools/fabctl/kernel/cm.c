// SPDX-License-Identifier: GPL-2.0
/*
 * The defaults of the RDMA connection manager. A device has files in configfs only while it
 * has a directory there, so the directory is created and removed again. The values persist.
 */

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/netlink.h"
#include "kernel/roce.h"
#include "kernel/sysfs.h"

#define MAX_TRIES	5

const char * const kernel_roce_versions[] = { [ROCE_V1] = "IB/RoCE v1", [ROCE_V2] = "RoCE v2" };

struct request {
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

/* If another process created the directory, it may remove it meanwhile. The job is then retried. */
static char *in_dir(char *(*job)(struct request *request), struct request *request)
{
	__autofree char *dir = xasprintf(CM_DIR "/%s", request->port->device);
	char *why = NULL;
	bool made = false;

	for (int tries = 0; !made && tries < MAX_TRIES; tries++) {
		free(why);
		made = !mkdir(dir, 0755);
		why = made || errno == EEXIST ? job(request) : why_no_dir(errno);
		if (!why)
			break;
	}
	if (made)
		rmdir(dir);
	return why;
}

static char *read_files(struct request *request)
{
	const struct roce_port *port = request->port;
	__autofree char *mode = NULL;

	if (number_at(&request->cm.tos, CM_PORT_FILE, port->device, port->number, CM_TOS_FILE))
		mode = line_at(CM_PORT_FILE, port->device, port->number, CM_MODE_FILE);
	if (!mode)
		return xasprintf(CM_DIR ": %s", strerror(errno));
	request->cm.version = strcmp(mode, kernel_roce_versions[ROCE_V2]) ? ROCE_V1 : ROCE_V2;
	return NULL;
}

struct roce_cm cm_read(const struct roce_port *port)
{
	struct request request = { port };

	request.cm.unknown = in_dir(read_files, &request);
	return request.cm;
}

static char *write_file(struct request *request)
{
	return write_at(request->text, CM_PORT_FILE, request->port->device, request->port->number,
			request->file);
}

char *cm_write_tos(const struct roce_port *port, u64 tos)
{
	__autofree char *text = xasprintf("%llu", tos);

	return in_dir(write_file, &(struct request){ port, {}, CM_TOS_FILE, text });
}

char *cm_write_version(const struct roce_port *port, enum roce_version version)
{
	return in_dir(write_file,
		      &(struct request){ port, {}, CM_MODE_FILE, kernel_roce_versions[version] });
}
