// SPDX-License-Identifier: GPL-2.0
/* Simple questions about a sample and its ports. */

#include <string.h>

#include "host/port.h"

void ports_filter(struct ports *ports, bool (*keeps)(const struct port *port, void *context),
		  void *context)
{
	size_t count = 0;

	for_each(port, ports) {
		if (keeps(port, context))
			ports->items[count++] = *port;
		else
			record_free(&port_record, port);
	}
	ports->count = count;
}

const struct roce_port *sample_settings(const struct host_sample *sample, const struct port *port)
{
	for_each(settings, &sample->roce.ports)
		if (settings->number == port->number && !strcmp(settings->device, port->device))
			return settings;
	return NULL;
}

struct strings port_all_names(const struct port *port)
{
	return port_names(port->device, port->number, port->pci, &port->netdevs);
}

bool port_is_selected(const struct port *port, const struct strings *patterns)
{
	__autofree_strings struct strings names = {};

	if (patterns->count)
		names = port_all_names(port);
	return names_are_selected(&names, patterns);
}

bool port_is_named(const struct port *port, const char *pattern)
{
	return port_is_selected(port, &(struct strings){ &pattern, 1 });
}

bool sample_has_port(const struct host_sample *sample, const char *pattern)
{
	for_each(port, &sample->ports)
		if (port_is_named(port, pattern))
			return true;
	return false;
}

void sample_fill_netdevs(struct host_sample *sample)
{
	for_each(port, &sample->ports) {
		const struct roce_port *settings;

		if (port->netdevs.count)
			continue;
		settings = sample_settings(sample, port);
		if (port->netdev)
			strings_addf(&port->netdevs, "%s", port->netdev);
		if (settings)
			roce_port_add_netdevs(settings, &port->netdevs);
	}
}

bool host_has_bare_gpu(const struct host_facts *host)
{
	return host->has_gpu && !host->is_guest;
}

bool port_is_mlx5(const struct port *port)
{
	return port->driver && starts_with(port->driver, DRIVER_MLX5);
}

bool port_is_elsewhere(const struct port *port)
{
	return port->layer == LAYER_ETHERNET && port->pci && !port->link.unknown &&
	       !port->link.lowers.count;
}

bool port_is_starting(const struct host_sample *sample, const struct port *port)
{
	return sample->host.uptime < port->reconfig.ready_by;
}

bool ports_share_nic(const struct port *port, const struct port *nic)
{
	return port->pci && nic->pci && !strncmp(port->pci, nic->pci, strcspn(nic->pci, "."));
}
