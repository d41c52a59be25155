/* SPDX-License-Identifier: GPL-2.0 */
/* Sending MADs through a local port, many at a time, with bounded retries. */
#ifndef FABCTL_IB_TRANSPORT_H
#define FABCTL_IB_TRANSPORT_H

#include <infiniband/mad.h>

#include "kernel/mad-port.h"

struct ib_access {
	u64 guid;		/* of the subnet manager's port, or 0 */
	u64 cc_key, m_key;
	u64 max_outstanding, max_smps;
	u64 timeout_ms, retries;
};

#define IB_NO_ANSWER	(-1)
#define IB_STATUS_BUSY	0x01

enum ib_class { IB_CONGESTION, IB_PERFORMANCE, IB_SMP_BY_LID, IB_SMP_BY_ROUTE };

/* A local port that is open */
struct ib_port {
	struct local_port local;
	const struct ib_access *access;
	int fd, smi_fd;
};

/* The port by which each hop leaves, from index 1 */
struct ib_route {
	u8 hops;
	u8 ports[IB_SUBNET_PATH_HOPS_MAX];
};

struct ib_request {
	u16 lid;
	struct ib_route route;
	bool set;
	u16 attribute;
	u32 modifier;
	u8 data[IB_CC_DATA_SZ];	/* it lies alike in the two classes that are no SMPs */
};

struct ib_reply {
	int error;		/* 0, IB_NO_ANSWER or the MAD's status */
	const u8 *mad;		/* IB_MAD_SIZE bytes, zero past @size */
	size_t size;
};

/* Some tasks, each of which has one request in flight at most */
struct ib_batch {
	const char *title;
	/* Fill in the request of task @index, or return false if that task is done. */
	bool (*next)(void *context, size_t index, struct ib_request *request);
	void (*take)(void *context, size_t index, const struct ib_reply *reply);
	void *context;
};

/* Both return a status, and say @why if it is not 0. */
int ib_port_open(struct ib_port *port, const struct local_port *local,
		 const struct ib_access *access, char **why);
/* The batch may add to the @count of its tasks. This fails only if the local port does. */
int ib_run(const struct ib_port *port, enum ib_class class, const struct ib_batch *batch,
	   const size_t *count, char **why);

void ib_port_close(struct ib_port *port);

#endif
