// SPDX-License-Identifier: GPL-2.0
/* The metrics of what each port is, and of how it is. What is unknown has no line. */

#include "catalogue/metrics.h"
#include "counters/report-port-metrics.h"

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

static void put_identity(struct prometheus *writer, const struct port_identity *identity)
{
	prometheus_label(writer, "netdev", identity->netdev);
	prometheus_label(writer, "pci", identity->pci);
	prometheus_label(writer, "driver", identity->driver);
	prometheus_label(writer, "firmware", identity->firmware);
	prometheus_label(writer, "link_layer", link_layer_names[identity->layer]);
	prometheus_label(writer, "function", identity->is_auxiliary ? "auxiliary" :
					     identity->is_virtual ? "virtual" : "physical");
}

static void put_carriers(struct prometheus *writer, const struct counter_port *port)
{
	for_each(carrier, &port->carriers) {
		metric_label_port(writer, port->device, port->number);
		if (*carrier->member)
			prometheus_label(writer, "member", carrier->member);
		prometheus_value(writer, carrier->downs);
	}
}

static void put_metric(FILE *stream, enum metric_id id, const struct sample *sample)
{
	struct prometheus writer = metric_writer(stream, id);

	if (id == METRIC_READ_SUCCESS && sample->unlisted) {
		prometheus_label(&writer, "device", "unknown");
		prometheus_label(&writer, "port", "unknown");
		prometheus_value(&writer, 0);
	}
	for (size_t i = 0; i < sample->nr_ports; i++) {
		const struct counter_port *port = &sample->ports[i];

		if (value_of(id, port) == NONE)
			continue;
		if (id == METRIC_CARRIER_DOWNS) {
			put_carriers(&writer, port);
			continue;
		}
		metric_label_port(&writer, port->device, port->number);
		if (id == METRIC_INFO)
			put_identity(&writer, &port->identity);
		prometheus_value(&writer, value_of(id, port));
	}
}

void port_metrics_write(FILE *stream, const struct sample *sample)
{
	for (enum metric_id id = 0; id < METRICS; id++)
		put_metric(stream, id, sample);
}
