// SPDX-License-Identifier: GPL-2.0
/*
 * The four RDMA netlink requests that we send. None needs a privilege, and only
 * nldev_counters() reaches the firmware. A list of ports would too, so the
 * ports are taken from the device's highest number.
 */

#include <errno.h>
#include <rdma/rdma_netlink.h>

#include "host/nldev.h"

struct taker {
	nldev_device_fn *device_fn;
	nldev_counter_fn *counter_fn;
	void *context;
};

static int parse_device(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *name, *index, *port;
	const struct taker *taker = context;
	struct nldev_device device;

	name = netlink_find(message, 0, RDMA_NLDEV_ATTR_DEV_NAME, MNL_TYPE_NUL_STRING);
	index = netlink_find(message, 0, RDMA_NLDEV_ATTR_DEV_INDEX, MNL_TYPE_U32);
	port = netlink_find(message, 0, RDMA_NLDEV_ATTR_PORT_INDEX, MNL_TYPE_U32);
	if (!name || !index || !port)
		return -EBADMSG;

	device.name = mnl_attr_get_str(name);
	device.index = mnl_attr_get_u32(index);
	device.last_port = mnl_attr_get_u32(port);
	taker->device_fn(&device, taker->context);
	return 0;
}

static int parse_counters(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *table, *entry, *name, *value;
	const struct taker *taker = context;

	table = netlink_find(message, 0, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS, MNL_TYPE_NESTED);
	if (!table)
		return -EBADMSG;

	mnl_attr_for_each_nested(entry, table) {
		name = netlink_find_nested(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME,
					   MNL_TYPE_NUL_STRING);
		value = netlink_find_nested(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE,
					    MNL_TYPE_U64);
		if (!name || !value)
			return -EBADMSG;
		taker->counter_fn(mnl_attr_get_str(name), mnl_attr_get_u64(value), taker->context);
	}
	return 0;
}

static struct nlmsghdr *device_request(struct netlink *nl, enum rdma_nldev_command command,
				       u32 index)
{
	struct nlmsghdr *request = netlink_request(nl, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command), 0);

	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, index);
	return request;
}

static void port_request(struct netlink *nl, enum rdma_nldev_command command, u32 index, u32 port)
{
	mnl_attr_put_u32(device_request(nl, command, index), RDMA_NLDEV_ATTR_PORT_INDEX, port);
}

int nldev_devices(struct netlink *nl, nldev_device_fn *fn, void *context)
{
	netlink_request(nl, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET), NLM_F_DUMP);
	return netlink_exchange(nl, parse_device, &(struct taker){ fn, NULL, context });
}

int nldev_counters(struct netlink *nl, u32 index, u32 port, nldev_counter_fn *fn, void *context)
{
	port_request(nl, RDMA_NLDEV_CMD_STAT_GET, index, port);
	return netlink_exchange(nl, parse_counters, &(struct taker){ NULL, fn, context });
}

bool nldev_has_device(struct netlink *nl, u32 index)
{
	device_request(nl, RDMA_NLDEV_CMD_GET, index);
	return netlink_exchange(nl, NULL, NULL) != -EINVAL;
}

bool nldev_has_counters(struct netlink *nl, u32 index, u32 port)
{
	port_request(nl, RDMA_NLDEV_CMD_STAT_GET_STATUS, index, port);
	return netlink_exchange(nl, NULL, NULL) != -EINVAL;
}
