// SPDX-License-Identifier: GPL-2.0
/* The counters of the chosen ports at one moment. */

#include <stdlib.h>
#include <string.h>

#include "counters/sample.h"
#include "host/file.h"

static const struct record series_record = PLAIN(series,
						 { "name", OF(series, name), MEMBER_STRING });
static const struct record carrier_record = PLAIN(carrier,
						  { "member", OF(carrier, member), MEMBER_STRING });

static const struct record set_qp_record = { sizeof(u32), false, (const struct member[]){ {} } };

static const struct record hw_counter_record = PLAIN(hw_counter,
	{ "name", OF(hw_counter, name), MEMBER_STRING });

static const struct record set_record = PLAIN(counter_set,
	{ "command", OF(counter_set, command), MEMBER_STRING },
	{ "qps", OF(counter_set, qps), MEMBER_LIST, .record = &set_qp_record },
	{ "counters.error", OF(counter_set, counters.error), MEMBER_STRING },
	{ "counters.items", OF(counter_set, counters.items), MEMBER_LIST,
	  .record = &hw_counter_record });

const struct record sample_port_record = PLAIN(counter_port,
	{ "device", OF(counter_port, device), MEMBER_STRING },
	{ "error", OF(counter_port, error), MEMBER_STRING },
	{ "unread", OF(counter_port, unread), MEMBER_STRING },
	{ "link", OF(counter_port, link), MEMBER_RECORD, .record = &port_link_record },
	{ "sets.unknown", OF(counter_port, sets.unknown), MEMBER_STRING },
	{ "sets.items", OF(counter_port, sets.items), MEMBER_LIST, .record = &set_record },
	{ "identity.netdev", OF(counter_port, identity.netdev), MEMBER_STRING },
	{ "identity.pci", OF(counter_port, identity.pci), MEMBER_STRING },
	{ "identity.driver", OF(counter_port, identity.driver), MEMBER_STRING },
	{ "identity.firmware", OF(counter_port, identity.firmware), MEMBER_STRING },
	{ "identity.hardware", OF(counter_port, identity.hardware), MEMBER_STRING },
	{ "carriers", OF(counter_port, carriers), MEMBER_LIST, .record = &carrier_record },
	{ "series", OF(counter_port, series), MEMBER_LIST, .record = &series_record });

_Static_assert(offsetof(struct counter_port, nr_series) == offsetof(struct counter_port,
								    series) + sizeof(void *),
	       "a record takes these two for a list");

struct counter_port *sample_add_port(struct sample *sample, const char *device, u32 index,
				     u32 number)
{
	struct counter_port *port;

	sample->ports = grow(sample->ports, sample->nr_ports, sizeof(*port));
	port = &sample->ports[sample->nr_ports++];
	*port = (struct counter_port){ .device = xstrdup(device), .index = index,
				       .number = number };
	return port;
}

struct counter_port *sample_add_like(struct sample *sample, const struct counter_port *like)
{
	struct counter_port *port = sample_add_port(sample, like->device, like->index,
						    like->number);

	port->identity.hardware = copy_string(like->identity.hardware);
	return port;
}

void port_add_series(struct counter_port *port, struct series series)
{
	series.name = xstrdup(series.name);
	port->series = grow(port->series, port->nr_series, sizeof(series));
	port->series[port->nr_series++] = series;
}

void port_note_unread(struct counter_port *port, const char *what, const char *why)
{
	if (why && !port->unread)
		port->unread = xasprintf("the %s's counters are unknown: %s", what, why);
}

void sample_free(struct sample *sample)
{
	for (size_t i = 0; i < sample->nr_ports; i++)
		record_free(&sample_port_record, &sample->ports[i]);
	free(sample->ports);
	*sample = (struct sample){};
}

struct series *port_find_series(const struct counter_port *port, const char *name,
				struct scope scope)
{
	for (size_t i = 0; i < port->nr_series; i++)
		if (!scope_order(port->series[i].scope, scope) &&
		    !strcmp(port->series[i].name, name))
			return &port->series[i];
	return NULL;
}

/* A device in software keeps its index through a rename, and at best its name through a reload. */
const struct counter_port *sample_find_port(const struct sample *sample,
					    const struct counter_port *like)
{
	const char *hardware = like->identity.hardware;
	const struct counter_port *reloaded = NULL;

	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct counter_port *port = &sample->ports[i];

		if (port->number != like->number ||
		    strcmp(port->identity.hardware ?: "", hardware ?: "") != 0)
			continue;
		if (port->index == like->index)
			return port;
		if (hardware || !strcmp(port->device, like->device))
			reloaded = port;
	}
	return reloaded;
}
