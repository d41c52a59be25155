/* SPDX-License-Identifier: GPL-2.0 */
/* The path from a ToS to a priority, and the target: the path that RoCE should take. */
#ifndef FABCTL_ROCE_PATH_H
#define FABCTL_ROCE_PATH_H

#include "roce/config.h"

#define DEFAULT_DSCP	26
#define DEFAULT_PRIORITY	3
#define ROCE_HEADERS	96	/* the bytes of a netdev's MTU that RoCE's headers use */
#define MAX_ROCE_MTU	4096
#define ROCE_IDLE_BYTES	100000	/* a port with less RDMA than this in an interval is idle */

/* What determines a packet's priority */
enum trust { TRUST_UNKNOWN, TRUST_DSCP, TRUST_PCP, TRUST_APP };

struct roce_path {
	u64 tos;
	u64 priority;		/* or NONE */
	bool assumed;		/* the driver does not list the DSCP, so @priority is a guess */
};

struct roce_target {
	u64 dscp, priority;
	u64 tos;		/* contains @dscp */
	enum flow_control flow_control;
};

static inline u64 dscp_of(u64 tos)
{
	return tos >> 2;
}

/* A NIC starts with this mapping, and switches expect it. */
static inline u64 default_priority(u64 dscp)
{
	return dscp >> 3;
}

size_t roce_dscp_entries(const struct roce_app *app);
enum trust roce_trust(const struct roce_link *link);
/* Returns true if PFC is known to be on. @priority may be NONE. */
bool roce_has_pfc(const struct roce_link *link, u64 priority);
bool roce_has_pause(const struct roce_link *link);

/* Returns the ToS that the driver forces on all QPs, or NONE. */
u64 roce_forced_tos(const struct roce_port *port);
/* Returns true if the driver may force a ToS on some QPs, and it is unknown on which. */
bool roce_tos_may_be_forced(const struct roce_port *port);
/* Returns the forced ToS, or else the default of the connection manager; or NONE. */
u64 roce_effective_tos(const struct roce_port *port);

/* The path of the RDMA CM's packets. On a VLAN, verbs programs can get another priority. */
struct roce_path roce_path_of(const struct roce_port *port, const struct roce_link *link, u64 tos);
struct roce_path roce_path_of_qp(const struct roce_port *port, const struct roce_link *link,
				 const struct roce_qp_group *group);
/* Returns the netdev of the QPs' GID, or NULL. */
const struct roce_interface *roce_interface_of_qp(const struct roce_port *port,
						  const struct roce_qp_group *group);

/*
 * Returns the priority outside the mask @right that must have carried the @rdma bytes, or NONE.
 * The @bytes of each priority include other traffic, and exclude RDMA within the host.
 */
u64 roce_stray_priority(u64 right, u64 rdma, const u64 *bytes);

/* Returns true if the port has an address to which RoCE v2 can be routed. */
bool roce_has_address(const struct roce_port *port);
/* RoCE uses the netdevs that have an address; or all of them, while the port has no address. */
bool roce_uses_interface(const struct roce_port *port, const struct roce_interface *interface);
bool roce_is_on_vlan(const struct roce_port *port);
/* Returns the index in a VLAN's egress map for @tos. */
u64 roce_socket_priority(u64 tos);
/* Returns 0 if no RoCE packet fits. */
u64 roce_mtu(u64 netdev_mtu);

#define TRUST_IN_DOUBT \
	"the kernel lists no DSCP, which also happens after a change of network namespace"

/*
 * dcbnl drops a netdev's APP entries when the netdev changes its network namespace, while mlx5
 * keeps its trust and its map. So an empty table proves nothing on a link that has otherwise been
 * set up for the @target. Returns a shallow copy of the @link, whose APP table is then unknown.
 */
struct roce_link roce_link_as_known(const struct roce_port *port, const struct roce_link *link,
				    const struct roce_config *config,
				    const struct roce_target *target);
/* The same with an empty config */
struct roce_link roce_link_as_found(const struct roce_port *port, const struct roce_link *link);
bool roce_trust_in_doubt(const struct roce_link *link);

/* Whatever @config does not state is inferred from the settings that look deliberate. */
struct roce_target roce_target_of(const struct roce_port *port, const struct roce_config *config);

#endif
