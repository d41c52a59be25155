// SPDX-License-Identifier: GPL-2.0
/* The network interfaces, over rtnetlink. */

#include <errno.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/netdev.h"
#include "kernel/netlink.h"

#define MAX_DUMPS	10

static const struct nlattr *find(const struct nlmsghdr *message, u16 type,
				 enum mnl_attr_data_type data_type)
{
	return netlink_find(message, sizeof(struct ifinfomsg), type, data_type);
}

static bool says(const struct nlattr *attr, const char *word)
{
	return attr && !strcmp(mnl_attr_get_str(attr), word);
}

static void parse_vlan(const struct nlattr *data, struct netdev *netdev)
{
	const struct nlattr *map, *entry;

	netdev->vlan = netlink_number(netlink_find_nested(data, IFLA_VLAN_ID, MNL_TYPE_U16));
	map = netlink_find_nested(data, IFLA_VLAN_EGRESS_QOS, MNL_TYPE_NESTED);
	if (!map)
		return;
	mnl_attr_for_each_nested(entry, map) {
		const struct ifla_vlan_qos_mapping *pair = mnl_attr_get_payload(entry);

		if (mnl_attr_get_payload_len(entry) >= sizeof(*pair) && pair->from < PRIORITIES)
			netdev->egress[pair->from] = pair->to % PRIORITIES;
	}
}

static int parse_netdev(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *name = find(message, IFLA_IFNAME, MNL_TYPE_NUL_STRING);
	const struct nlattr *info = find(message, IFLA_LINKINFO, MNL_TYPE_NESTED);
	const struct nlattr *kind = netlink_find_nested(info, IFLA_INFO_KIND, MNL_TYPE_NUL_STRING);
	const struct ifinfomsg *header = mnl_nlmsg_get_payload(message);
	struct netdevs *netdevs = context;
	struct netdev *netdev;

	if (!name)
		return -EBADMSG;
	netdev = list_add(netdevs, .index = header->ifi_index, .lower = NONE, .vlan = NONE);
	snprintf(netdev->name, sizeof(netdev->name), "%s", mnl_attr_get_str(name));
	netdev->up = header->ifi_flags & IFF_UP &&
		     netlink_number(find(message, IFLA_CARRIER, MNL_TYPE_U8));
	netdev->mtu = netlink_number(find(message, IFLA_MTU, MNL_TYPE_U32));
	netdev->max_mtu = netlink_number(find(message, IFLA_MAX_MTU, MNL_TYPE_U32));
	netdev->master = netlink_number(find(message, IFLA_MASTER, MNL_TYPE_U32));
	netdev->has_mqprio = says(find(message, IFLA_QDISC, MNL_TYPE_NUL_STRING), "mqprio");
	netdev->is_bond = says(kind, "bond");

	/* For other kinds, such as veth, this attribute means something else. */
	if ((says(kind, "vlan") || says(kind, "macvlan") || says(kind, "ipvlan")) &&
	    !find(message, IFLA_LINK_NETNSID, MNL_TYPE_U32))
		netdev->lower = netlink_number(find(message, IFLA_LINK, MNL_TYPE_U32));
	if (says(kind, "vlan"))
		parse_vlan(netlink_find_nested(info, IFLA_INFO_DATA, MNL_TYPE_NESTED), netdev);
	return 0;
}

static struct nlmsghdr *link_request(struct netlink *nl, u16 type, u16 flags)
{
	struct nlmsghdr *request = netlink_request(nl, type, flags);

	mnl_nlmsg_put_extra_header(request, sizeof(struct ifinfomsg));
	return request;
}

struct listing {
	struct netdevs *netdevs;
	int error;
};

static int list(struct netlink *nl, void *context)
{
	struct listing *listing = context;

	listing->netdevs->count = 0;
	mnl_attr_put_u32(link_request(nl, RTM_GETLINK, NLM_F_DUMP), IFLA_EXT_MASK,
			 RTEXT_FILTER_SKIP_STATS);
	listing->error = netlink_exchange(nl, parse_netdev, listing->netdevs);
	return listing->error;
}

/* The kernel marks a dump as interrupted if an interface comes or goes meanwhile. */
char *netdevs_read(struct netdevs *netdevs)
{
	struct listing listing = { netdevs, -EINTR };
	char *why = NULL;

	*netdevs = (struct netdevs){};
	for (int dumps = 0; dumps < MAX_DUMPS && listing.error == -EINTR; dumps++) {
		free(why);
		why = netlink_with(NETLINK_ROUTE, list, &listing);
	}
	return why;
}

struct mtu_request {
	u32 ifindex, mtu;
};

static int set_mtu(struct netlink *nl, void *context)
{
	struct nlmsghdr *request = link_request(nl, RTM_SETLINK, NLM_F_ACK);
	struct ifinfomsg *header = mnl_nlmsg_get_payload(request);
	const struct mtu_request *wanted = context;

	header->ifi_index = wanted->ifindex;
	mnl_attr_put_u32(request, IFLA_MTU, wanted->mtu);
	return netlink_exchange(nl, NULL, NULL);
}

char *netdev_write_mtu(u32 ifindex, u64 mtu)
{
	return netlink_with(NETLINK_ROUTE, set_mtu, &(struct mtu_request){ ifindex, mtu });
}

char *netdev_name(u32 ifindex, char name[IFNAMSIZ])
{
	if (!if_indextoname(ifindex, name))
		*name = '\0';
	return name;
}

const struct netdev *netdev_at(const struct netdevs *netdevs, u64 index)
{
	if (index == NONE)
		return NULL;
	for_each(netdev, netdevs)
		if (netdev->index == index)
			return netdev;
	return NULL;
}

const struct netdev *netdev_named(const struct netdevs *netdevs, const char *name)
{
	for_each(netdev, netdevs)
		if (same_string(netdev->name, name))
			return netdev;
	return NULL;
}

/* The kernel allows no loop in a stack, so both walks end. */
bool netdev_rests_on(const struct netdevs *netdevs, const struct netdev *upper,
		     const struct netdev *lower)
{
	for (; upper; upper = netdev_at(netdevs, upper->lower))
		for (const struct netdev *at = lower; at; at = netdev_at(netdevs, at->master))
			if (at == upper)
				return true;
	return false;
}
