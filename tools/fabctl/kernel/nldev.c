// SPDX-License-Identifier: GPL-2.0
/*
 * RDMA netlink requests about devices and ports. None needs a privilege, and only
 * nldev_counters() and nldev_netdev() reach the firmware. A list of ports would
 * too, so the ports are taken from the device's highest number.
 */

#include <errno.h>
#include <rdma/rdma_netlink.h>

#include "kernel/nldev.h"

/* RDMA_NLDEV_ATTR_DEV_TYPE, which only recent headers have */
#define ATTR_DEV_TYPE	99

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
	device.is_auxiliary = netlink_find(message, 0, ATTR_DEV_TYPE, MNL_TYPE_U8);
	taker->device_fn(&device, taker->context);
	return 0;
}

int nldev_parse_counters(const struct nlattr *table, nldev_counter_fn *fn, void *context)
{
	const struct nlattr *entry, *name, *value;

	if (!table)
		return -EBADMSG;

	mnl_attr_for_each_nested(entry, table) {
		name = netlink_find_nested(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME,
					   MNL_TYPE_NUL_STRING);
		value = netlink_find_nested(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE,
					    MNL_TYPE_U64);
		if (!name || !value)
			return -EBADMSG;
		fn(mnl_attr_get_str(name), mnl_attr_get_u64(value), context);
	}
	return 0;
}

static int parse_counters(const struct nlmsghdr *message, void *context)
{
	const struct taker *taker = context;
	const struct nlattr *table;

	table = netlink_find(message, 0, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS, MNL_TYPE_NESTED);
	return nldev_parse_counters(table, taker->counter_fn, taker->context);
}

static int parse_netdev(const struct nlmsghdr *message, void *ifindex)
{
	*(u64 *)ifindex = netlink_number(netlink_find(message, 0, RDMA_NLDEV_ATTR_NDEV_INDEX,
						      MNL_TYPE_U32));
	return 0;
}

struct nlmsghdr *nldev_request(struct netlink *nl, u16 command, u16 flags, u32 index, u32 port)
{
	struct nlmsghdr *request;

	request = netlink_request(nl, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command), flags);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, index);
	if (port != NLDEV_NO_PORT)
		mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_PORT_INDEX, port);
	return request;
}

int nldev_devices(struct netlink *nl, nldev_device_fn *fn, void *context)
{
	netlink_request(nl, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET), NLM_F_DUMP);
	return netlink_exchange(nl, parse_device, &(struct taker){ fn, NULL, context });
}

int nldev_counters(struct netlink *nl, u32 index, u32 port, nldev_counter_fn *fn, void *context)
{
	nldev_request(nl, RDMA_NLDEV_CMD_STAT_GET, 0, index, port);
	return netlink_exchange(nl, parse_counters, &(struct taker){ NULL, fn, context });
}

int nldev_netdev(struct netlink *nl, u32 index, u32 port, u64 *ifindex)
{
	*ifindex = NONE;
	nldev_request(nl, RDMA_NLDEV_CMD_PORT_GET, 0, index, port);
	return netlink_exchange(nl, parse_netdev, ifindex);
}

bool nldev_has_device(struct netlink *nl, u32 index)
{
	nldev_request(nl, RDMA_NLDEV_CMD_GET, 0, index, NLDEV_NO_PORT);
	return netlink_exchange(nl, NULL, NULL) != -EINVAL;
}

bool nldev_has_counters(struct netlink *nl, u32 index, u32 port)
{
	nldev_request(nl, RDMA_NLDEV_CMD_STAT_GET_STATUS, 0, index, port);
	return netlink_exchange(nl, NULL, NULL) != -EINVAL;
}
