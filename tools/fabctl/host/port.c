// SPDX-License-Identifier: GPL-2.0
/* The names of a port, and simple questions about a sample. */

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "host/port.h"

/* nvidia-smi and most BMCs print a PCI address in upper case. */
static void add_pci(struct strings *names, const char *pci)
{
	char *upper = xstrdup(pci);

	for (char *c = upper; *c; c++)
		*c = toupper((unsigned char)*c);
	strings_addf(names, "%s", pci);
	strings_add(names, upper);
}

struct strings port_names(const char *device, u64 number, const char *pci,
			  const struct strings *netdevs)
{
	struct strings names = {};

	strings_addf(&names, "%s", device);
	strings_addf(&names, "%s/%llu", device, number);
	if (pci)
		add_pci(&names, pci);
	for (size_t i = 0; netdevs && i < netdevs->count; i++)
		strings_addf(&names, "%s", netdevs->items[i]);
	return names;
}

bool names_match(const struct strings *names, const char *pattern)
{
	for_each(name, names)
		if (!strcmp(pattern, *name) || !fnmatch(pattern, *name, 0))
			return true;
	return false;
}

bool names_are_selected(const struct strings *names, const struct strings *patterns)
{
	for_each(pattern, patterns)
		if (names_match(names, *pattern))
			return true;
	return !patterns->count;
}

bool names_are_spelled_out(const struct strings *names, const struct strings *patterns)
{
	for_each(pattern, patterns)
		if (strings_have(names, *pattern))
			return true;
	return false;
}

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
	struct strings names __autofree_strings = {};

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

bool port_is_mlx5(const struct port *port)
{
	return port->driver && !strncmp(port->driver, DRIVER_MLX5, strlen(DRIVER_MLX5));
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
