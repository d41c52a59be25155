/* SPDX-License-Identifier: GPL-2.0 */
/* The RDMA devices and their counters, over netlink. */
#ifndef FABCTL_KERNEL_NLDEV_H
#define FABCTL_KERNEL_NLDEV_H

#include "kernel/netlink.h"

struct nldev_device {
	const char *name;
	u32 index;
	u32 last_port;
	bool is_auxiliary;	/* such as the one that manages the planes of an XDR NIC */
};

typedef void nldev_device_fn(const struct nldev_device *device, void *context);
typedef void nldev_counter_fn(const char *name, u64 value, void *context);

/* @nl is on NETLINK_RDMA. An int is 0 or a negative errno. */
int nldev_devices(struct netlink *nl, nldev_device_fn *fn, void *context);
int nldev_counters(struct netlink *nl, u32 index, u32 port, nldev_counter_fn *fn, void *context);
/* @ifindex is NONE if the port has no netdev in this network namespace */
int nldev_netdev(struct netlink *nl, u32 index, u32 port, u64 *ifindex);
bool nldev_has_device(struct netlink *nl, u32 index);
bool nldev_has_counters(struct netlink *nl, u32 index, u32 port);

#define NLDEV_NO_PORT	(~0U)

/* Starts a request about the device of that @index. */
struct nlmsghdr *nldev_request(struct netlink *nl, u16 command, u16 flags, u32 index, u32 port);
/* Calls @fn for each counter of a STAT_HWCOUNTERS @table. NULL is an error. */
int nldev_parse_counters(const struct nlattr *table, nldev_counter_fn *fn, void *context);

#endif
