// SPDX-License-Identifier: GPL-2.0
/* The metrics of what each port is, and of how it is. What is unknown has no line. */

#include "counters/report-port-metrics.h"
#include "lib/prometheus.h"

#define BYTES_PER_MBIT	(1000000 / 8)

/* Or NONE */
static u64 value_of(enum metric_id id, const struct counter_port *port)
{
	bool known = port->has_link && !port->link.unknown;

	switch (id) {
	case METRIC_READ_SUCCESS:
		return port->status == PORT_NO_COUNTERS ? NONE : port_was_read(port);
	case METRIC_LINK_READ_SUCCESS:
		return port->has_link || port->unread ? known && !port->unread : NONE;
	case METRIC_INFO:
		return port->status == PORT_GONE ? NONE : 1;
	case METRIC_UP:
		return known ? link_is_up(&port->link) : NONE;
	case METRIC_STATE:
		return known ? port->link.state : NONE;
	case METRIC_PHYSICAL_STATE:
		return known ? port->link.physical : NONE;
	case METRIC_RATE:
		return known && port->mbits ? port->mbits * BYTES_PER_MBIT : NONE;
	case METRIC_CARRIER_DOWNS:
		/* put_carriers() has the values. */
		return known && port->carriers.count ? 0 : NONE;
	default:
		return NONE;
	}
}

static void put_identity(FILE *stream, const struct port_identity *identity)
{
	put_label(stream, "netdev", identity->netdev);
	put_label(stream, "pci", identity->pci);
	put_label(stream, "driver", identity->driver);
	put_label(stream, "firmware", identity->firmware);
	put_label(stream, "link_layer", link_layer_names[identity->layer]);
	put_label(stream, "function", identity->is_auxiliary ? "auxiliary" :
				      identity->is_virtual ? "virtual" : "physical");
}

static void put_carriers(FILE *stream, const char *name, const struct counter_port *port)
{
	for_each(carrier, &port->carriers) {
		put_port(stream, name, port->device, port->number);
		if (*carrier->member)
			put_label(stream, "member", carrier->member);
		put_value(stream, carrier->downs);
	}
}

static void put_metric(FILE *stream, enum metric_id id, const struct sample *sample)
{
	bool has_head = id == METRIC_READ_SUCCESS && sample->unlisted;
	const struct metric *metric = &metrics[id];

	if (has_head) {
		put_head(stream, metric->name, metric->help);
		fprintf(stream, "%s{device=\"unknown\",port=\"unknown\"} 0\n", metric->name);
	}
	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct counter_port *port = &sample->ports[i];

		if (value_of(id, port) == NONE)
			continue;
		if (!has_head)
			put_head(stream, metric->name, metric->help);
		has_head = true;
		if (id == METRIC_CARRIER_DOWNS) {
			put_carriers(stream, metric->name, port);
			continue;
		}
		put_port(stream, metric->name, port->device, port->number);
		if (id == METRIC_INFO)
			put_identity(stream, &port->identity);
		put_value(stream, value_of(id, port));
	}
}

void port_metrics_write(FILE *stream, const struct sample *sample)
{
	for (enum metric_id id = 0; id < METRICS; id++)
		put_metric(stream, id, sample);
}
