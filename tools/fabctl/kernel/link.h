/* SPDX-License-Identifier: GPL-2.0 */
/* The state and the rate of an RDMA port. */
#ifndef FABCTL_KERNEL_LINK_H
#define FABCTL_KERNEL_LINK_H

#include "kernel/inventory.h"

/* The verbs' numbers */
enum link_state { LINK_DOWN = 1, LINK_INIT, LINK_ARMED, LINK_ACTIVE, LINK_DEFERRED };
enum { PHYSICAL_DISABLED = 3 };

/* These end with NULL. */
extern const char *const link_state_names[], *const link_layer_names[];

/* A netdev that has a cable: the port's own, or a member of its bond */
struct lower_netdev {
	char *name;
	bool up;
	bool disabled;		/* by "ip link set down" */
};

struct lower_netdevs {
	struct lower_netdev *items;
	size_t count;
};

/* As in host/roce.h, @unknown says why a reading failed. */
struct port_link {
	char *unknown;
	u64 state;
	u64 physical;
	struct lower_netdevs lowers;	/* of an Ethernet port, if they are in this namespace */
	bool default_route;	/* it leaves by one of them */
	enum cause cause;
};

struct port_rate {
	char *unknown;
	u64 mbits;
	u64 lanes;		/* NONE on Ethernet */
};

struct port_fec {
	char *unknown;
	u64 modes;		/* those of ETHTOOL_FEC_* that any wire is set to */
};

/* Each costs a few firmware commands, and can wait for the lock of all netdevs. */
struct port_link link_read(const struct host_port *port);
struct port_rate rate_read(const struct host_port *port, const struct port_link *link);
struct port_fec fec_read(const struct port_link *link);
void link_free(struct port_link *link);

/* Returns the port's netdev, which without a GID is the one that the kernel named; or NULL. */
char *link_netdev(const struct host_port *port, const struct port_link *link);

bool link_is_up(const struct port_link *link);
/* And so is each member of its bond */
bool link_is_whole(const struct port_link *link);
/* It has a cable, and waits for a subnet manager. */
bool link_is_waiting(const struct port_link *link);
/* An administrator has closed each of its netdevs. */
bool link_is_disabled(const struct port_link *link);

#endif
