// SPDX-License-Identifier: GPL-2.0
/* The connected QPs, in groups that have one owner and send alike. */

#include "kernel/qp.h"
#include "kernel/qps.h"

struct listing {
	const struct roce_port *port;
	struct qp_list list;
};

/* A datagram QP has a DSCP for each packet, and none of its own. */
static int list(struct netlink *nl, void *context)
{
	struct listing *listing = context;
	const struct roce_port *port = listing->port;
	int error = qp_list_read(nl, port->index, port->number, &listing->list);

	for_each(qp, &listing->list)
		if (!error && qp_is_connected(qp))
			error = qp_path_read(nl, port->index, port->number, qp);
	return error;
}

static void add_to_group(struct roce_qps *qps, const struct qp *qp,
			 const struct process *process)
{
	const char *name = qp->module ?: process ? process->command : NULL;
	const struct qp_path *path = qp->path;
	bool kernel = qp->module;

	for_each(group, qps) {
		if (group->pid == qp->pid && group->dscp == path->dscp && group->sl == path->sl &&
		    group->gid == path->gid && group->kernel == kernel &&
		    (!kernel || same_string(group->name, name))) {
			group->count++;
			return;
		}
	}
	list_add(qps, qp->pid, copy_string(name), kernel, path->dscp, path->sl, path->gid, 1);
}

/* DEVX QPs are in no list, and unconnected QPs have no DSCP of their own. */
static bool shows_none(const struct roce_qps *qps, u64 pid)
{
	for_each(group, qps)
		if (group->pid == pid && !group->kernel)
			return false;
	return true;
}

struct roce_qps qps_read(const struct roce_port *port)
{
	struct listing listing = { port };
	struct roce_qps qps = { netlink_reading(NETLINK_RDMA, list, &listing) };

	for_each(qp, &listing.list)
		if (qp->path && !qps.unknown)
			add_to_group(&qps, qp, process_find(&listing.list.processes, qp->pid));
	for_each(process, &listing.list.processes)
		qps.unseen += shows_none(&qps, process->pid);
	qps.unseen += shows_none(&qps, NONE) ? listing.list.hidden : 0;
	record_free(&qp_list_record, &listing.list);
	return qps;
}
