// SPDX-License-Identifier: GPL-2.0
/*
 * The counter sets to which a port's QPs are bound.
 *
 * If a set's list of QPs outgrows a message, the stock kernel sends empty
 * parts for ever, and queries firmware for each. Our ib_core sends two, and then
 * repeats the set, with a share of its QPs each time.
 */

#include <errno.h>
#include <rdma/rdma_netlink.h>
#include <stdlib.h>

#include "kernel/nldev.h"
#include "kernel/port.h"
#include "kernel/qp.h"
#include "lib/clock.h"

#define MAX_EMPTY_PARTS	2

struct listing {
	const struct port *port;
	struct counter_sets sets;
	unsigned int empty_parts;	/* in a row */
};

static u64 number_in(const struct nlattr *entry, u16 type)
{
	return netlink_number(netlink_find_nested(entry, type, MNL_TYPE_UNSPEC));
}

static u64 number_of(const struct nlmsghdr *message, u16 type)
{
	return netlink_number(netlink_find(message, 0, type, MNL_TYPE_U32));
}

static u64 process_of(u64 thread)
{
	return thread == NONE ? NONE : process_of_thread(thread);
}

static struct counter_set *find_set(const struct counter_sets *sets, u64 id)
{
	for_each(set, sets)
		if (set->id == id)
			return set;
	return NULL;
}

static int parse_set(const struct nlattr *entry, struct counter_sets *sets)
{
	u64 id = number_in(entry, RDMA_NLDEV_ATTR_STAT_COUNTER_ID);
	struct counter_set *set = find_set(sets, id);
	const struct nlattr *table, *qp;

	table = netlink_find_nested(entry, RDMA_NLDEV_ATTR_RES_QP, MNL_TYPE_NESTED);
	if (id == NONE || !table)
		return -EBADMSG;
	if (!set) {
		set = list_add(sets, id, process_of(number_in(entry, RDMA_NLDEV_ATTR_RES_PID)));
		set->by_hand = number_in(entry, RDMA_NLDEV_ATTR_STAT_MODE) ==
			       RDMA_COUNTER_MODE_MANUAL;
	}
	mnl_attr_for_each_nested(qp, table)
		list_add(&set->qps, number_in(qp, RDMA_NLDEV_ATTR_RES_LQPN));
	if (set->counters.count)
		return 0;
	table = netlink_find_nested(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS, MNL_TYPE_NESTED);
	return nldev_parse_counters(table, counters_add, &set->counters);
}

static int parse_part(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *table, *entry;
	struct listing *listing = context;
	int error;

	table = netlink_find(message, 0, RDMA_NLDEV_ATTR_STAT_COUNTER, MNL_TYPE_NESTED);
	if (!table || !mnl_attr_get_payload_len(table))
		return ++listing->empty_parts > MAX_EMPTY_PARTS ? -EMSGSIZE : 0;

	listing->empty_parts = 0;
	mnl_attr_for_each_nested(entry, table) {
		error = parse_set(entry, &listing->sets);
		if (error)
			return error;
	}
	return 0;
}

static int parse_mode(const struct nlmsghdr *message, void *context)
{
	u64 mask = number_of(message, RDMA_NLDEV_ATTR_STAT_AUTO_MODE_MASK);
	struct counter_sets *sets = context;

	sets->is_auto = mask != NONE && mask;
	sets->auto_pid = sets->is_auto && (mask & RDMA_COUNTER_MASK_PID);
	return 0;
}

static int parse_owner(const struct nlmsghdr *message, void *pid)
{
	*(u64 *)pid = process_of(number_of(message, RDMA_NLDEV_ATTR_RES_PID));
	return 0;
}

/* A set that was bound by hand has no pid of its own. */
static u64 common_owner(struct netlink *nl, const struct port *port,
			const struct counter_set *set)
{
	u64 owner = NONE, pid;

	for_each(qp, &set->qps) {
		mnl_attr_put_u32(nldev_request(nl, RDMA_NLDEV_CMD_RES_QP_GET, 0, port->index,
					       port->number), RDMA_NLDEV_ATTR_RES_LQPN, *qp);
		if (netlink_exchange(nl, parse_owner, &pid) || pid == NONE ||
		    (owner != NONE && pid != owner))
			return NONE;
		owner = pid;
	}
	return owner;
}

static struct nlmsghdr *set_request(struct netlink *nl, const struct port *port, u16 flags)
{
	struct nlmsghdr *request;

	request = nldev_request(nl, RDMA_NLDEV_CMD_STAT_GET, flags, port->index, port->number);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP);
	return request;
}

static int read_mode(struct netlink *nl, void *context)
{
	struct listing *listing = context;

	mnl_attr_put_u32(set_request(nl, listing->port, 0), RDMA_NLDEV_ATTR_STAT_MODE, 0);
	return netlink_exchange(nl, parse_mode, &listing->sets);
}

static int list(struct netlink *nl, void *context)
{
	struct listing *listing = context;
	const struct port *port = listing->port;
	int error;

	error = read_mode(nl, listing);
	if (error)
		return error;

	set_request(nl, port, NLM_F_DUMP);
	error = netlink_exchange(nl, parse_part, listing);
	if (error)
		return error;

	listing->sets.time = monotonic_time();
	for_each(set, &listing->sets) {
		counters_set_time(&set->counters, listing->sets.time);
		if (set->by_hand)
			set->pid = common_owner(nl, port, set);
		if (set->pid != NONE)
			set->command = process_name(set->pid);
	}
	return 0;
}

/* The socket is its own, since only closing it ends a dump. */
struct counter_sets counter_sets_read(const struct port *port)
{
	struct listing listing = { port };
	char *why = netlink_with(NETLINK_RDMA, list, &listing);

	if (!why)
		return listing.sets;
	record_free(&counter_sets_record, &listing.sets);
	if (listing.empty_parts > MAX_EMPTY_PARTS) {
		free(why);
		why = xstrdup("a set has more QPs than this kernel can list");
	}
	return (struct counter_sets){ why };
}

struct counter_sets counter_sets_mode(const struct port *port)
{
	struct listing listing = { port };

	listing.sets.unknown = netlink_with(NETLINK_RDMA, read_mode, &listing);
	return listing.sets;
}

struct one_set {
	const struct port *port;
	u64 id;
	u32 qp;
	int error;
	struct counters counters;
};

static int parse_id(const struct nlmsghdr *message, void *id)
{
	*(u64 *)id = number_of(message, RDMA_NLDEV_ATTR_STAT_COUNTER_ID);
	return *(u64 *)id == NONE ? -EBADMSG : 0;
}

static int bind_qp(struct netlink *nl, void *context)
{
	struct one_set *set = context;
	struct nlmsghdr *request;

	request = nldev_request(nl, RDMA_NLDEV_CMD_STAT_SET, 0, set->port->index,
				set->port->number);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_MANUAL);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_RES_LQPN, set->qp);
	if (set->id != NONE)
		mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_STAT_COUNTER_ID, set->id);
	set->error = netlink_exchange(nl, parse_id, &set->id);
	return 0;
}

int counter_set_bind(const struct port *port, u32 qp, u64 *id)
{
	struct one_set set = { port, *id, qp, -EIO };

	free(netlink_with(NETLINK_RDMA, bind_qp, &set));
	*id = set.id;
	return set.error;
}

static int parse_counters(const struct nlmsghdr *message, void *counters)
{
	return nldev_parse_counters(netlink_find(message, 0, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS,
						 MNL_TYPE_NESTED), counters_add, counters);
}

static int read_set(struct netlink *nl, void *context)
{
	struct one_set *set = context;

	mnl_attr_put_u32(set_request(nl, set->port, 0), RDMA_NLDEV_ATTR_STAT_COUNTER_ID, set->id);
	return netlink_exchange(nl, parse_counters, &set->counters);
}

struct counters counter_set_read(const struct port *port, u32 id)
{
	struct one_set set = { port, id };

	set.counters.unknown = netlink_with(NETLINK_RDMA, read_set, &set);
	counters_set_time(&set.counters, monotonic_time());
	return set.counters;
}
