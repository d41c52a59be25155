// SPDX-License-Identifier: GPL-2.0

#include <stdlib.h>
#include <string.h>

#include "ib/fabric.h"

#define PORT_ACTIVE	4
#define OPA_PREFIX	"hfi"

void ib_node_fail(struct ib_node *node, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	node->cause = node->cause ?: xvasprintf(format, args);
	va_end(args);
}

struct ib_node *ib_node_add(struct ib_fabric *fabric, struct survey_node id, bool is_switch)
{
	id.name = xstrdup(id.name);
	fabric->nodes = grow(fabric->nodes, fabric->count, sizeof(*fabric->nodes));
	fabric->nodes[fabric->count] = (struct ib_node){ id, is_switch };
	return &fabric->nodes[fabric->count++];
}

static int by_lid(const void *left, const void *right)
{
	const struct ib_node *a = left, *b = right;

	return (int)a->id.lid - (int)b->id.lid;
}

static int by_lid_and_identity(const void *left, const void *right)
{
	const struct survey_node *a = left, *b = right;

	return by_lid(left, right) ?: (a->guid > b->guid) - (a->guid < b->guid) ?:
	       (int)a->port - (int)b->port;
}

const struct ib_node *ib_node_at(const struct ib_fabric *fabric, u32 lid)
{
	struct ib_node key = { .id.lid = lid };

	return lid ? bsearch(&key, fabric->nodes, fabric->count, sizeof(key), by_lid) : NULL;
}

/* Of two nodes with one LID, one would answer for both. */
static void check_lids(struct ib_fabric *fabric)
{
	struct ib_node *nodes = fabric->nodes;

	qsort(nodes, fabric->count, sizeof(*nodes), by_lid_and_identity);
	for (size_t i = 0; i < fabric->count; i++) {
		if (!nodes[i].id.lid)
			ib_node_fail(&nodes[i], "has no LID; the subnet manager has not set it up");
		else if ((i && !by_lid(&nodes[i - 1], &nodes[i])) ||
			 (i + 1 < fabric->count && !by_lid(&nodes[i], &nodes[i + 1])))
			ib_node_fail(&nodes[i], "shares its LID with another node");
	}
}

static int check_port(const umad_port_t *port)
{
	if (!strcmp(port->link_layer, "Ethernet") ||
	    !strncmp(port->ca_name, OPA_PREFIX, strlen(OPA_PREFIX)))
		return fail(STATUS_NO_FABRIC,
			    "%s port %d is not InfiniBand; name another with -C and -P",
			    port->ca_name, port->portnum);
	if (port->state != PORT_ACTIVE)
		return fail(STATUS_NO_FABRIC,
			    "%s port %d is not active; check its link and that a subnet manager runs",
			    port->ca_name, port->portnum);
	return STATUS_OK;
}

static int open_port(struct ib_fabric *fabric, const struct args *args)
{
	umad_port_t port;
	int status;

	umad_init();
	if (umad_get_port(args->ca, args->port, &port))
		return fail(STATUS_NO_FABRIC, "%s",
			    args->ca || args->port ? "there is no such adapter or port" :
			    "found no InfiniBand port; are its driver and ib_umad loaded?");
	status = check_port(&port);
	memcpy(fabric->ca, port.ca_name, sizeof(fabric->ca));
	fabric->port = port.portnum;
	fabric->origin = (struct survey_origin){ "", port.portnum, be64toh(port.port_guid) };
	memcpy(fabric->origin.ca, port.ca_name, sizeof(port.ca_name));
	umad_release_port(&port);
	if (status)
		return status;

	fabric->fd = umad_open_port(fabric->ca, fabric->port);
	if (fabric->fd < 0)
		return fail(STATUS_NO_FABRIC,
			    "cannot open %s port %d: %s; it takes the module ib_umad, and usually root",
			    fabric->ca, fabric->port, strerror(-fabric->fd));
	return STATUS_OK;
}

int ib_fabric_open(struct ib_fabric *fabric, const struct args *args,
		   const struct ib_config *config)
{
	int status;

	*fabric = (struct ib_fabric){ config };
	status = open_port(fabric, args);
	if (status)
		return status;

	status = ib_discover(fabric);
	if (!status && !fabric->count)
		status = fail(STATUS_NO_FABRIC, "no node answers on %s port %d; is m_key right?",
			      fabric->ca, fabric->port);
	if (status)
		ib_fabric_close(fabric);
	else
		check_lids(fabric);
	return status;
}

void ib_fabric_close(struct ib_fabric *fabric)
{
	for (size_t i = 0; i < fabric->count; i++) {
		free((char *)fabric->nodes[i].id.name);
		free(fabric->nodes[i].cause);
	}
	free(fabric->nodes);
	umad_close_port(fabric->fd);
}
