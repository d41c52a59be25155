// SPDX-License-Identifier: GPL-2.0
/* The counters of the chosen ports at one moment. */

#include <stdlib.h>
#include <string.h>

#include "counters/sample.h"

struct port *sample_add_port(struct sample *sample, const char *device, u32 index, u32 number)
{
	struct port *port;

	sample->ports = grow(sample->ports, sample->nr_ports, sizeof(*port));
	port = &sample->ports[sample->nr_ports++];
	*port = (struct port){ .device = xstrdup(device), .index = index, .number = number };
	return port;
}

void port_add_series(struct port *port, struct series series)
{
	series.name = xstrdup(series.name);
	port->series = grow(port->series, port->nr_series, sizeof(series));
	port->series[port->nr_series++] = series;
}

void sample_free(struct sample *sample)
{
	for (size_t i = 0; i < sample->nr_ports; i++) {
		struct port *port = &sample->ports[i];

		while (port->nr_series)
			free(port->series[--port->nr_series].name);
		free(port->series);
		free(port->device);
		free(port->error);
		free(port->unread);
		link_free(&port->link);
		counter_sets_free(&port->sets);
	}
	free(sample->ports);
	*sample = (struct sample){};
}

struct series *port_find_series(const struct port *port, const char *name, struct scope scope)
{
	for (size_t i = 0; i < port->nr_series; i++)
		if (!scope_order(port->series[i].scope, scope) &&
		    !strcmp(port->series[i].name, name))
			return &port->series[i];
	return NULL;
}

const struct port *sample_find_port(const struct sample *sample, const struct port *like)
{
	for (size_t i = 0; i < sample->nr_ports; i++)
		if (sample->ports[i].number == like->number &&
		    strcmp(sample->ports[i].device, like->device) == 0)
			return &sample->ports[i];
	return NULL;
}
