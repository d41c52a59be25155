// SPDX-License-Identifier: GPL-2.0
/*
 * The live queue pairs. The kernel's list names their owners. Their DSCP stands
 * only in mlx5's raw dump, which needs root: a chain of segments, of which one
 * has firmware's answer to QUERY_QP. The layouts are mlx5_ifc.h's.
 */

#include <errno.h>
#include <rdma/rdma_netlink.h>
#include <stdlib.h>
#include <string.h>

#include "host/nldev.h"
#include "host/process.h"
#include "host/qps.h"

#define SEGMENT_COMMAND		0xfffa
#define FIRST_CONTROL_SEGMENT	0xfff0
#define COMMAND_SIZE		12
#define COMMAND_QP		0x40, 32
#define CONTEXT_START		(16 + 24)
#define CONTEXT_SIZE		64

#define CONTEXT_STATE		0x00, 4
#define CONTEXT_REMOTE_QP	0xa8, 24
#define CONTEXT_GID		0x108, 8
#define CONTEXT_DSCP		0x1ca, 6
#define CONTEXT_SL		0x1e1, 3

/* The verbs' numbers. mlx5 has the same for these states. */
enum { QP_RTR = 2, QP_RTS };
enum { QP_RC = 2, QP_UC };

struct qp {
	u64 number, remote, pid, pd;
	char *kernel_name;
	bool is_live;		/* then the next three are set */
	u64 dscp, sl, gid;
};

struct listing {
	const struct roce_port *port;
	struct qp *items;
	size_t count;
	struct {
		u64 *items;
		size_t count;
	} users;		/* the thread that opened each context */
};

static bool sends(u64 state)
{
	return state == QP_RTR || state == QP_RTS;
}

static u64 number_in(const struct nlattr *entry, u16 type)
{
	return netlink_number(netlink_find_nested(entry, type, MNL_TYPE_UNSPEC));
}

/* A datagram queue pair has a DSCP for each packet, and none of its own. */
static int parse_list(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *table, *entry, *name;
	struct listing *listing = context;

	table = netlink_find(message, 0, RDMA_NLDEV_ATTR_RES_QP, MNL_TYPE_NESTED);
	if (!table)
		return 0;
	mnl_attr_for_each_nested(entry, table) {
		u64 type = number_in(entry, RDMA_NLDEV_ATTR_RES_TYPE);

		if ((type != QP_RC && type != QP_UC) ||
		    !sends(number_in(entry, RDMA_NLDEV_ATTR_RES_STATE)))
			continue;
		name = netlink_find_nested(entry, RDMA_NLDEV_ATTR_RES_KERN_NAME,
					   MNL_TYPE_NUL_STRING);
		list_add(listing, number_in(entry, RDMA_NLDEV_ATTR_RES_LQPN),
			 number_in(entry, RDMA_NLDEV_ATTR_RES_RQPN),
			 number_in(entry, RDMA_NLDEV_ATTR_RES_PID),
			 number_in(entry, RDMA_NLDEV_ATTR_RES_PDN),
			 name ? xstrdup(mnl_attr_get_str(name)) : NULL);
	}
	return 0;
}

static int parse_contexts(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *table, *entry;
	struct listing *listing = context;

	table = netlink_find(message, 0, RDMA_NLDEV_ATTR_RES_CTX, MNL_TYPE_NESTED);
	if (!table)
		return 0;
	mnl_attr_for_each_nested(entry, table)
		list_add(&listing->users, number_in(entry, RDMA_NLDEV_ATTR_RES_PID));
	return 0;
}

const u8 *qp_context(const u8 *dump, size_t size, u32 number)
{
	bool is_ours = false;
	size_t length;

	for (; size >= sizeof(u32); dump += length, size -= length) {
		u64 type = get_bits(dump, 16, 16);

		length = get_bits(dump, 0, 16) * sizeof(u32);
		if (!length || length > size)
			break;
		if (type == SEGMENT_COMMAND && length >= COMMAND_SIZE)
			is_ours = get_bits(dump, COMMAND_QP) == number;
		else if (type < FIRST_CONTROL_SEGMENT && length >= CONTEXT_START + CONTEXT_SIZE)
			return is_ours ? dump + CONTEXT_START : NULL;
	}
	return NULL;
}

/* The remote queue pair's number is in the list too, which proves that the layout is right. */
static int parse_dump(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *raw = netlink_find(message, 0, RDMA_NLDEV_ATTR_RES_RAW,
						MNL_TYPE_BINARY);
	struct qp *qp = context;
	const u8 *fields = raw ? qp_context(mnl_attr_get_payload(raw),
					    mnl_attr_get_payload_len(raw), qp->number) :
				 NULL;

	if (!fields)
		return -EBADMSG;
	qp->is_live = sends(get_bits(fields, CONTEXT_STATE));
	qp->dscp = get_bits(fields, CONTEXT_DSCP);
	qp->sl = get_bits(fields, CONTEXT_SL);
	qp->gid = get_bits(fields, CONTEXT_GID);
	return qp->is_live && get_bits(fields, CONTEXT_REMOTE_QP) != qp->remote ? -EBADMSG : 0;
}

static int parse_pid(const struct nlmsghdr *message, void *pid)
{
	*(u64 *)pid =
		netlink_number(netlink_find(message, 0, RDMA_NLDEV_ATTR_RES_PID, MNL_TYPE_U32));
	return 0;
}

/* The kernel names the thread that made it. If that has ended, try its protection domain's. */
static void find_thread(struct netlink *nl, const struct roce_port *port, struct qp *qp)
{
	if (qp->pid != NONE || qp->pd == NONE)
		return;
	mnl_attr_put_u32(nldev_request(nl, RDMA_NLDEV_CMD_RES_PD_GET, 0, port->index,
				       NLDEV_NO_PORT),
			 RDMA_NLDEV_ATTR_RES_PDN, qp->pd);
	netlink_exchange(nl, parse_pid, &qp->pid);
}

/* One at a time, since a dump of all would end at the first that fails. */
static int list(struct netlink *nl, void *context)
{
	struct listing *listing = context;
	const struct roce_port *port = listing->port;
	int error;

	nldev_request(nl, RDMA_NLDEV_CMD_RES_QP_GET, NLM_F_DUMP, port->index, port->number);
	error = netlink_exchange(nl, parse_list, listing);
	if (error)
		return error;

	for_each(qp, listing) {
		mnl_attr_put_u32(nldev_request(nl, RDMA_NLDEV_CMD_RES_QP_GET_RAW, 0, port->index,
					       port->number), RDMA_NLDEV_ATTR_RES_LQPN, qp->number);
		error = netlink_exchange(nl, parse_dump, qp);
		if (error && error != -ENOENT)
			return error == -EINVAL ? -EOPNOTSUPP : error;
		find_thread(nl, port, qp);
	}
	nldev_request(nl, RDMA_NLDEV_CMD_RES_CTX_GET, NLM_F_DUMP, port->index, NLDEV_NO_PORT);
	return netlink_exchange(nl, parse_contexts, listing);
}

static void add_to_group(struct roce_qps *qps, const struct qp *qp)
{
	u64 pid = qp->pid == NONE ? NONE : process_of_thread(qp->pid);
	bool kernel = qp->kernel_name;

	for_each(group, qps) {
		if (group->pid == pid && group->dscp == qp->dscp && group->sl == qp->sl &&
		    group->gid == qp->gid && group->kernel == kernel &&
		    (!kernel || same_string(group->name, qp->kernel_name))) {
			group->count++;
			return;
		}
	}
	list_add(qps, pid, kernel ? xstrdup(qp->kernel_name) : process_name(pid), kernel, qp->dscp,
		 qp->sl, qp->gid, 1);
}

/* Those of DEVX are in no list, and the other kinds have no DSCP of their own. */
static bool shows_none(const struct roce_qps *qps, u64 thread)
{
	u64 pid = thread == NONE ? NONE : process_of_thread(thread);

	for_each(group, qps)
		if (group->pid == pid && !group->kernel)
			return false;
	return true;
}

struct roce_qps qps_read(const struct roce_port *port)
{
	struct listing listing = { port };
	struct roce_qps qps = { netlink_with(NETLINK_RDMA, list, &listing) };

	if (same_string(qps.unknown, strerror(EOPNOTSUPP))) {
		free(qps.unknown);
		qps.unknown = xstrdup(NOT_SHOWN);
	}
	for_each(qp, &listing) {
		if (qp->is_live && !qps.unknown)
			add_to_group(&qps, qp);
		free(qp->kernel_name);
	}
	for_each(thread, &listing.users)
		qps.unseen += shows_none(&qps, *thread);
	free(listing.items);
	free(listing.users.items);
	return qps;
}
