// SPDX-License-Identifier: GPL-2.0
/* DEVX with the kernel's headers alone: one ioctl for a context, and one for each query. */

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/mlx5-abi.h>
#include <rdma/mlx5_user_ioctl_cmds.h>
#include <rdma/rdma_user_ioctl_cmds.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "kernel/devx.h"
#include "kernel/sysfs.h"

static struct ib_uverbs_attr attribute(u16 id, void *data, size_t size)
{
	return (struct ib_uverbs_attr){ .attr_id = id, .len = size, .data = (uintptr_t)data };
}

static char *invoke(int fd, u16 object, u16 method, struct ib_uverbs_attr in,
		    struct ib_uverbs_attr out)
{
	size_t size = sizeof(struct ib_uverbs_ioctl_hdr) + sizeof(in) + sizeof(out);
	struct ib_uverbs_ioctl_hdr *call = xcalloc(1, size);
	char *why = NULL;

	*call = (struct ib_uverbs_ioctl_hdr){
		.length = size, .object_id = object, .method_id = method, .num_attrs = 2,
		.driver_id = RDMA_DRIVER_MLX5,
	};
	call->attrs[0] = in;
	call->attrs[1] = out;
	if (ioctl(fd, RDMA_VERBS_IOCTL, call))
		why = xasprintf("the NIC refuses DEVX (%s)", strerror(errno));
	free(call);
	return why;
}

static char *node_of(const char *device)
{
	struct strings names = names_at("%s/%s/device/infiniband_verbs", sysfs_devices, device);
	char *node = NULL;

	for_each(name, &names) {
		char *owner = line_at("/sys/class/infiniband_verbs/%s/ibdev", *name);

		if (!node && same_string(owner, device))
			node = xasprintf("/dev/infiniband/%s", *name);
		free(owner);
	}
	strings_free(&names);
	return node;
}

/* With dynamic UARs, the context takes no doorbell page from the NIC. */
static char *get_context(int fd)
{
	struct mlx5_ib_alloc_ucontext_req_v2 request = {
		.total_num_bfregs = 2,
		.flags = MLX5_IB_ALLOC_UCTX_DEVX,
		.lib_caps = MLX5_LIB_CAP_4K_UAR | MLX5_LIB_CAP_DYN_UAR,
	};
	struct mlx5_ib_alloc_ucontext_resp reply;

	return invoke(fd, UVERBS_OBJECT_DEVICE, UVERBS_METHOD_GET_CONTEXT,
		      attribute(UVERBS_ATTR_UHW_IN, &request, sizeof(request)),
		      attribute(UVERBS_ATTR_UHW_OUT, &reply, sizeof(reply)));
}

char *devx_open(const char *device, int *fd)
{
	char *node = node_of(device), *why;

	*fd = node ? open(node, O_RDWR) : -1;
	if (!node)
		why = xstrdup("ib_uverbs is not loaded (modprobe ib_uverbs)");
	else if (*fd < 0)
		why = xasprintf("%s: %s", node, strerror(errno));
	else
		why = get_context(*fd);
	free(node);
	return why;
}

char *devx_query(int fd, u16 opcode, u32 arguments, u8 *answer, size_t size)
{
	u32 command[MLX5_HEADER_SIZE / sizeof(u32)] = {
		htobe32((u32)opcode << 16), 0, htobe32(arguments)
	};

	memset(answer, 0, size);
	return invoke(fd, MLX5_IB_OBJECT_DEVX, MLX5_IB_METHOD_DEVX_OTHER,
		      attribute(MLX5_IB_ATTR_DEVX_OTHER_CMD_IN, command, sizeof(command)),
		      attribute(MLX5_IB_ATTR_DEVX_OTHER_CMD_OUT, answer, size));
}
