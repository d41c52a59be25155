// SPDX-License-Identifier: GPL-2.0
/* Simple questions about what was seen of a host. */

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "host/view.h"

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

bool port_view_is_named(const struct port_view *port, const char *pattern)
{
	char *numbered = xasprintf("%s/%llu", port->device, port->number);
	const char *const names[] = { numbered, port->device, port->pci, port->netdev };
	bool named = false;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		named |= names[i] && !fnmatch(pattern, names[i], 0);
	free(numbered);
	return named;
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
