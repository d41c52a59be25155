/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing and discovering the fabric that a command works on, and querying its nodes. */
#ifndef FABCTL_IB_FABRIC_H
#define FABCTL_IB_FABRIC_H

#include "ib/node.h"
#include "ib/transport.h"

struct ib_target {
	struct port_filter port;
	struct strings excluded;	/* names, patterns of names, and GUIDs */
	struct strings only;		/* the same; if there is any, all others are left out */
	bool was_open;			/* then a node of those may be down for a while */
	bool to_write;			/* then the fabric must be beyond doubt */
	u64 pinned;			/* the GUID of a port that was chosen before, or 0 */
};

struct ib_fabric {
	struct ib_port port;
	struct ib_nodes nodes;
	struct strings warnings;
};

/* Returns a status, and says @why if it is not 0. Close it only after a success. */
int ib_fabric_open(struct ib_fabric *fabric, const struct ib_target *target,
		   const struct ib_access *access, char **why);
void ib_fabric_close(struct ib_fabric *fabric);

/* Does -x name a node of that name and GUID? Would -x and --only leave it in? */
bool ib_target_excludes(const struct ib_target *target, const struct identity *id);
bool ib_target_includes(const struct ib_target *target, const struct identity *id);

/* From now on no other port than this fabric's will do, whatever comes up or goes down. */
void ib_target_pin(struct ib_target *target, const struct ib_fabric *fabric);

/* Fill in at least one node, sorted, and the links; or else return a status and say @why. */
int ib_discover(const struct ib_port *port, struct ib_nodes *nodes, char **why);

/*
 * Run @batch, whose tasks are the nodes, on those that are open. A node that comes
 * out without a cause is the one that answered. Fails only if the local port does.
 */
int ib_query_nodes(struct ib_fabric *fabric, const struct ib_batch *batch, char **why);

#endif
