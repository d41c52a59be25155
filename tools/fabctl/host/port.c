// SPDX-License-Identifier: GPL-2.0
/* Simple questions about what was seen of a host. */

#include <string.h>

#include "host/port.h"
#include "kernel/port-names.h"

struct port *ports_find(const struct ports *ports, const char *device, u64 number)
{
	for_each(port, ports)
		if (port->number == number && !strcmp(port->device, device))
			return port;
	return NULL;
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
	struct strings names = port_all_names(port);
	bool selected = names_are_selected(&names, patterns);

	strings_free(&names);
	return selected;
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

struct host_port port_identity_of(const struct port *port)
{
	return (struct host_port){
		.device = port->device, .index = port->index, .number = port->number,
		.driver = port->driver, .pci = port->pci, .netdev = port->netdev,
	};
}

const char *counter_name(const struct counter *counter)
{
	const char *slash = strchr(counter->name, '/');

	return slash ? slash + 1 : counter->name;
}
