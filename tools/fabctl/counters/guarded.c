// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the ports of a sample so that a card that hangs holds nothing up: until
 * the metrics are written anew, the last ones are served, and they look healthy.
 *
 * Each port is an errand of two steps. The second needs the lock of the network's
 * configuration, which a hung card may hold. A sound port then keeps its RDMA counters.
 */

#include <stdlib.h>

#include "counters/guarded.h"
#include "counters/sources.h"
#include "host/errand.h"
#include "lib/clock.h"

/* A hang is seen within seconds. This is for a host with a great many ports that do answer. */
#define DEADLINE_SECONDS	45

struct port_reading {
	char *unknown;
	struct port port;
};

struct subject {
	const struct host_port *from;
	struct port *port;
	struct port_reading rdma, whole;
};

static const struct record reading = READING(port_reading,
	{ OF(port_reading, port), MEMBER_RECORD, .record = &sample_port_record });

static int ask_driver(struct netlink *nl, void *data)
{
	struct subject *subject = data;

	sources_read(nl, subject->from, DEPTH_RDMA, &subject->rdma.port);
	return 0;
}

static void read_rdma(void *data, const void *context)
{
	struct subject *subject = data;

	record_copy(&sample_port_record, &subject->rdma.port, subject->port);
	subject->rdma.unknown = netlink_with(NETLINK_RDMA, ask_driver, subject);
}

static void read_rest(void *data, const void *depth)
{
	struct subject *subject = data;

	/* The parent has the first reading by now. */
	subject->whole = subject->rdma;
	subject->rdma = (struct port_reading){};
	if (subject->whole.unknown || *(const enum sample_depth *)depth != DEPTH_LINK)
		return;
	sources_read_link(subject->from, &subject->whole.port);
	sources_read_rate(subject->from, &subject->whole.port);
}

static const struct errand_step steps[] = {
	{ &reading, offsetof(struct subject, rdma), read_rdma },
	{ &reading, offsetof(struct subject, whole), read_rest },
	{}
};

static void take_result(struct subject *subject)
{
	const struct port_reading *best = subject->whole.unknown ? &subject->rdma : &subject->whole;
	struct port *port = subject->port;

	if (best->unknown) {
		port->status = PORT_FAILED;
		port->error = xstrdup(best->unknown);
	} else {
		record_free(&sample_port_record, port);
		record_copy(&sample_port_record, port, &best->port);
		port_note_unread(port, "link", subject->whole.unknown);
	}
	record_free(&reading, &subject->rdma);
	record_free(&reading, &subject->whole);
}

static const struct host_port *find_port(const struct inventory *inventory, const struct port *port)
{
	const struct host_port *from = inventory->ports;

	while (from->index != port->index || from->number != port->number)
		from++;
	return from;
}

void guarded_read(const struct inventory *inventory, enum sample_depth depth,
		  struct sample *sample)
{
	struct subject *subjects = xcalloc(sample->nr_ports, sizeof(*subjects));
	struct errands errands = {};

	for (size_t i = 0; i < sample->nr_ports; i++) {
		struct port *port = &sample->ports[i];

		subjects[i].port = port;
		subjects[i].from = find_port(inventory, port);
		sources_identify(subjects[i].from, port);
		list_add(&errands, &subjects[i], steps, &depth);
	}
	errands_run(&errands, monotonic_time() + DEADLINE_SECONDS);
	for (size_t i = 0; i < sample->nr_ports; i++)
		take_result(&subjects[i]);
	free(errands.items);
	free(subjects);
}
