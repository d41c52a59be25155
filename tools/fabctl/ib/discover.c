// SPDX-License-Identifier: GPL-2.0
/* libibnetdisc goes on in silence past a node that does not answer, so look for the gaps. */

#include <infiniband/ibnetdisc.h>

#include "ib/fabric.h"

#define LINK_UP		5

static void check_link(struct ib_fabric *fabric, const ibnd_node_t *node, int number)
{
	struct survey_node id = { node->guid, number, 0, node->nodedesc };
	ibnd_port_t *port = node->ports[number];

	if (!port)
		ib_node_fail(ib_node_add(fabric, id, false), "does not tell of this port");
	else if (!port->remoteport && mad_get_field(port->info, 0, IB_PORT_PHYS_STATE_F) == LINK_UP)
		ib_node_fail(ib_node_add(fabric, id, false),
			     "the node behind this port does not answer; it is hung, or wants another m_key");
}

static void add_node(ibnd_node_t *node, void *context)
{
	struct survey_node id = { node->guid, 0, node->smalid, node->nodedesc };
	struct ib_fabric *fabric = context;

	if (node->type == IB_NODE_SWITCH)
		ib_node_add(fabric, id, true);
	for (int number = 1; number <= node->numports; number++) {
		if (node->type == IB_NODE_SWITCH) {
			check_link(fabric, node, number);
		} else if (node->type == IB_NODE_CA && node->ports[number]) {
			id.port = number;
			id.lid = node->ports[number]->base_lid;
			ib_node_add(fabric, id, false);
		}
	}
}

int ib_discover(struct ib_fabric *fabric)
{
	const struct ib_config *config = fabric->config;
	ibnd_config_t how = { .timeout_ms = config->access.timeout_ms, .retries = config->access.retries,
			      .mkey = config->access.m_key, .max_smps = 16 };
	ibnd_fabric_t *found = ibnd_discover_fabric(fabric->ca, fabric->port, NULL, &how);

	if (!found)
		return fail(STATUS_NO_FABRIC, "cannot explore the fabric from %s port %d",
			    fabric->ca, fabric->port);
	ibnd_iter_nodes(found, add_node, fabric);
	if (found->from_node && found->from_node->type != IB_NODE_SWITCH)
		check_link(fabric, found->from_node, found->from_portnum);
	ibnd_destroy_fabric(found);
	return STATUS_OK;
}
