/* SPDX-License-Identifier: GPL-2.0 */
/* The network interfaces, and how they are stacked. */
#ifndef FABCTL_KERNEL_NETDEV_H
#define FABCTL_KERNEL_NETDEV_H

#include <net/if.h>

#include "host/roce.h"

struct netdev {
	char name[IFNAMSIZ];
	u64 index, mtu;
	u64 max_mtu, lower, master, vlan;	/* or NONE */
	bool up, is_bond, has_mqprio;
	u64 egress[PRIORITIES];			/* a VLAN's priority for each socket priority */
};

struct netdevs {
	struct netdev *items;
	size_t count;
};

/* These two return NULL, or why they failed. Free the items either way. */
char *netdevs_read(struct netdevs *netdevs);
char *netdev_write_mtu(u32 ifindex, u64 mtu);

/* Returns @name, filled with what that netdev is called now. It is empty if the netdev is gone. */
char *netdev_name(u32 ifindex, char name[IFNAMSIZ]);

/* These two return NULL if there is no such netdev. */
const struct netdev *netdev_at(const struct netdevs *netdevs, u64 index);
const struct netdev *netdev_named(const struct netdevs *netdevs, const char *name);

/* Do the packets of @upper leave through @lower? */
bool netdev_rests_on(const struct netdevs *netdevs, const struct netdev *upper,
		     const struct netdev *lower);

#endif
