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
#include "kernel/inventory-guarded.h"
#include "kernel/nvswitch.h"
#include "kernel/port-names.h"

static void add_port(const struct host_port *from, struct sample *sample,
		     const struct sample *previous)
{
	struct counter_port *port = sample_add_port(sample, from->device, from->index,
						    from->number);
	const struct counter_port *old;

	sources_identify(from, port);
	old = previous ? sample_find_port(previous, port) : NULL;
	port->no_hw = old && old->index == port->index && old->no_hw;
}

static bool is_named(const struct host_port *port, const struct strings *patterns, u32 number)
{
	struct strings names = host_port_names(port);
	bool is = names_are_selected(&names, patterns) && (!number || number == port->number);

	strings_free(&names);
	return is;
}

/* A port stays selected through a rename, and when it returns under another name. */
static bool is_selected(const struct host_port *from, struct selection *selection)
{
	struct counter_port port = { from->device, from->index, from->number };
	bool is;

	if (!selection->patterns.count)
		return !selection->port || selection->port == from->number;
	port.identity.hardware = host_port_hardware(from);
	is = sample_find_port(&selection->followed, &port);
	if (!is && is_named(from, &selection->patterns, selection->port)) {
		sample_add_like(&selection->followed, &port);
		is = true;
	}
	free(port.identity.hardware);
	return is;
}

/* Returns the first pattern that selects no port, or NULL. */
static const char *find_unmatched(const struct inventory *inventory, const struct selection *wanted)
{
	for_each(pattern, &wanted->patterns) {
		struct strings one = { pattern, 1 };
		bool found = false;

		for (size_t i = 0; !found && i < inventory->count; i++)
			found = is_named(&inventory->ports[i], &one, wanted->port);
		if (!found)
			return *pattern;
	}
	return NULL;
}

static char *why_none(const struct inventory *inventory, const char *pattern, u32 number)
{
	char *why;

	if (!inventory->count)
		return xstrdup("there is no RDMA device");
	if (number)
		why = xasprintf("there is no RDMA port '%s/%u', only", pattern, number);
	else
		why = xasprintf("there is no RDMA %s '%s', only",
				strchr(pattern, '/') ? "port" : "device", pattern);
	for (size_t i = 0; i < inventory->count; i++) {
		const struct host_port *port = &inventory->ports[i];
		bool last = i + 1 == inventory->count;

		if (last || port[1].index != port->index)
			append(&why, " %s/%s%u%s", port->device, port->number > 1 ? "1-" : "",
			       port->number, last ? "" : ",");
	}
	return why;
}

int sample_take(struct sample *sample, struct selection *selection, const struct sample *previous,
		char **why)
{
	struct inventory inventory;
	char *cause = inventory_list_guarded(&inventory);
	const char *unmatched = previous ? NULL : find_unmatched(&inventory, selection);
	int status = STATUS_OK;

	if (selection->depth == DEPTH_LINK || selection->for_metrics)
		nvswitch_mark(&inventory);
	for (size_t i = 0; !unmatched && i < inventory.count; i++)
		if (is_selected(&inventory.ports[i], selection))
			add_port(&inventory.ports[i], sample, previous);
	guarded_read(&inventory, selection->depth, selection->for_metrics, sample);

	if (cause) {
		status = fail_why(why, STATUS_FAILED, "cannot list the RDMA devices: %s", cause);
		free(cause);
	} else if (!previous && !sample->nr_ports) {
		*why = why_none(&inventory, unmatched ?: "*", selection->port);
		status = STATUS_NO_FABRIC;
	}
	inventory_free(&inventory);
	return status;
}
