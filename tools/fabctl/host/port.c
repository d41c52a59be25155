// SPDX-License-Identifier: GPL-2.0
/* Simple questions about what was seen of a host. */

#include <string.h>

#include "host/port.h"
#include "kernel/port-names.h"

struct port_view *view_find(const struct port_views *ports, const char *device, u64 number)
{
	for_each(port, ports)
		if (port->number == number && !strcmp(port->device, device))
			return port;
	return NULL;
}

const struct roce_port *view_settings(const struct host_view *view, const struct port_view *port)
{
	for_each(settings, &view->roce.ports)
		if (settings->number == port->number && !strcmp(settings->device, port->device))
			return settings;
	return NULL;
}

struct strings port_view_names(const struct port_view *port)
{
	return port_names(port->device, port->number, port->pci, &port->netdevs);
}

bool port_view_is_selected(const struct port_view *port, const struct strings *patterns)
{
	struct strings names = port_view_names(port);
	bool selected = names_are_selected(&names, patterns);

	strings_free(&names);
	return selected;
}

bool port_view_is_named(const struct port_view *port, const char *pattern)
{
	return port_view_is_selected(port, &(struct strings){ &pattern, 1 });
}

bool view_has_port(const struct host_view *view, const char *pattern)
{
	for_each(port, &view->ports)
		if (port_view_is_named(port, pattern))
			return true;
	return false;
}

void view_fill_netdevs(struct host_view *view)
{
	for_each(port, &view->ports) {
		const struct roce_port *settings;

		if (port->netdevs.count)
			continue;
		settings = view_settings(view, port);
		if (port->netdev)
			strings_addf(&port->netdevs, "%s", port->netdev);
		if (settings)
			roce_port_add_netdevs(settings, &port->netdevs);
	}
}

bool port_is_elsewhere(const struct port_view *port)
{
	return port->layer == LAYER_ETHERNET && port->pci && !port->link.unknown &&
	       !port->link.wires.count;
}

bool port_is_starting(const struct host_view *view, const struct port_view *port)
{
	return view->host.uptime < port->reconfig.ready_by;
}

bool is_of_card(const struct port_view *port, const struct port_view *card)
{
	return port->pci && card->pci && !strncmp(port->pci, card->pci, strcspn(card->pci, "."));
}

struct host_port port_view_identity(const struct port_view *port)
{
	return (struct host_port){
		.device = port->device, .index = port->index, .number = port->number,
		.driver = port->driver, .pci = port->pci, .netdev = port->netdev,
	};
}

const char *count_name(const struct count *count)
{
	const char *slash = strchr(count->name, '/');

	return slash ? slash + 1 : count->name;
}
