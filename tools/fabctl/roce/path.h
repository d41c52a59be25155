/* SPDX-License-Identifier: GPL-2.0 */
/* The way from a ToS to a priority, and the way that RoCE is meant to take. */
#ifndef FABCTL_ROCE_PATH_H
#define FABCTL_ROCE_PATH_H

#include "roce/config.h"

#define DEFAULT_DSCP	26
#define DEFAULT_PRIORITY	3
#define ROCE_HEADERS	96	/* the bytes of a netdev's MTU that RoCE's does not have */
#define MAX_ROCE_MTU	4096
#define ROCE_IDLE_BYTES	100000	/* of RDMA in an interval; with fewer, the port is idle */

/* What gives a packet its priority */
enum trust { TRUST_UNKNOWN, TRUST_DSCP, TRUST_PCP, TRUST_APP };

struct roce_path {
	u64 tos;
	u64 priority;		/* or NONE */
	bool assumed;		/* since the driver does not list the DSCP */
};

struct roce_target {
	u64 dscp, priority;
	u64 tos;		/* that has the DSCP */
	enum flow_control flow_control;
};

static inline u64 dscp_of(u64 tos)
{
	return tos >> 2;
}

/* It is what a NIC starts with, and what switches expect. */
static inline u64 default_priority(u64 dscp)
{
	return dscp >> 3;
}

size_t roce_dscp_entries(const struct roce_app *app);
enum trust roce_trust(const struct roce_link *link);
/* Is PFC known to be on? The @priority may be NONE. */
bool roce_has_pfc(const struct roce_link *link, u64 priority);
bool roce_has_pause(const struct roce_link *link);

/* Returns the ToS that the driver forces on all QPs, or NONE. */
u64 roce_forced_tos(const struct roce_port *port);
/* May the driver force a ToS on some QPs, without our knowing on which? */
bool roce_tos_may_be_forced(const struct roce_port *port);
/* Returns the forced ToS, or else the default of the connection manager; or NONE. */
u64 roce_effective_tos(const struct roce_port *port);

/* Of the connection manager's packets. The priority of verbs programs can differ on a VLAN. */
struct roce_path roce_path_of(const struct roce_port *port, const struct roce_link *link, u64 tos);
struct roce_path roce_path_of_qp(const struct roce_port *port, const struct roce_link *link,
				 const struct roce_qp_group *group);
/* The interface of its GID, or NULL */
const struct roce_interface *roce_interface_of_qp(const struct roce_port *port,
						  const struct roce_qp_group *group);

/*
 * The priority that must have taken the @rdma bytes in place of the @right ones, or NONE.
 * Other traffic counts in the @bytes of a priority too, and RDMA within the host in none.
 */
u64 roce_stray_priority(u64 right, u64 rdma, const u64 *bytes);

/* One that RoCE v2 can be routed to */
bool roce_has_address(const struct roce_port *port);
/* Those with an address do; or all, while the port has no address. */
bool roce_uses_interface(const struct roce_port *port, const struct roce_interface *interface);
bool roce_is_on_vlan(const struct roce_port *port);
/* The index of a VLAN's egress map that a ToS leads to */
u64 roce_socket_priority(u64 tos);
/* 0 if RoCE does not fit */
u64 roce_mtu(u64 netdev_mtu);

#define TRUST_IN_DOUBT \
	"the kernel lists no DSCP, which is also so after a change of network namespace"

/*
 * dcbnl drops a netdev's APP entries when the netdev changes its network namespace, while mlx5
 * keeps its trust and its map. So an empty table proves nothing on a link that has otherwise been
 * set up for the @target. Returns a shallow copy of the @link, whose APP table is then unknown.
 */
struct roce_link roce_link_as_known(const struct roce_port *port, const struct roce_link *link,
				    const struct roce_config *config,
				    const struct roce_target *target);
/* The same for a port for which nothing is stated */
struct roce_link roce_link_as_found(const struct roce_port *port, const struct roce_link *link);
bool roce_trust_in_doubt(const struct roce_link *link);

/* What the @config leaves open is taken from the settings that look deliberate. */
struct roce_target roce_target_of(const struct roce_port *port, const struct roce_config *config);

#endif
