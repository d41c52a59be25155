// SPDX-License-Identifier: GPL-2.0
/*
 * Taking a sample of the chosen ports' counters.
 *
 * Each sample opens its own socket and lists the devices again. So a long run
 * sees devices come and go, and does not keep ib_core from being unloaded.
 */

#include <stdlib.h>
#include <string.h>

#include "counters/guarded.h"
#include "counters/sources.h"
#include "counters/take.h"

static void add_port(const struct host_port *from, struct sample *sample,
		     const struct sample *previous)
{
	struct port *port = sample_add_port(sample, from->device, from->index, from->number);
	const struct port *old = previous ? sample_find_port(previous, port) : NULL;

	port->no_hw = old && old->index == port->index && old->no_hw;
	sources_identify(from, port);
}

static bool is_selected(const struct host_port *port, const struct selection *wanted)
{
	return (!wanted->device || !strcmp(wanted->device, port->device)) &&
	       (wanted->port == ANY_PORT || wanted->port == port->number);
}

static char *why_none(const struct inventory *inventory, const struct selection *wanted)
{
	char *why;

	if (!inventory->count)
		return xstrdup("there is no RDMA device");
	if (wanted->port == ANY_PORT)
		why = xasprintf("there is no RDMA device '%s', only", wanted->device);
	else
		why = xasprintf("there is no RDMA port '%s/%lld', only", wanted->device ?: "*",
				wanted->port);
	for (size_t i = 0; i < inventory->count; i++) {
		const struct host_port *port = &inventory->ports[i];
		bool last = i + 1 == inventory->count;

		if (last || port[1].index != port->index)
			append(&why, " %s/%s%u%s", port->device, port->number > 1 ? "1-" : "",
			       port->number, last ? "" : ",");
	}
	return why;
}

int sample_take(struct sample *sample, const struct selection *selection,
		const struct sample *previous, char **why)
{
	struct inventory inventory;
	char *cause = guarded_inventory(&inventory);
	int status = STATUS_OK;

	for (size_t i = 0; i < inventory.count; i++)
		if (is_selected(&inventory.ports[i], selection))
			add_port(&inventory.ports[i], sample, previous);
	guarded_read(&inventory, selection->depth, selection->for_metrics, sample);

	if (cause) {
		status = fail_why(why, STATUS_FAILED, "cannot list the RDMA devices: %s", cause);
		free(cause);
	} else if (!previous && !sample->nr_ports) {
		*why = why_none(&inventory, selection);
		status = STATUS_NO_FABRIC;
	}
	inventory_free(&inventory);
	return status;
}
