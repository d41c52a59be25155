// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the ports of a sample in workers, so that a hung NIC blocks no command. Until
 * the metrics are written anew, the last ones are served, and they look healthy.
 *
 * Each port is a worker, and each step adds to a copy of what the one before has read.
 * The last needs the RTNL lock, which a hung NIC may hold. A sound port then keeps its
 * RDMA counters and its state.
 */

#include <stdlib.h>

#include "counters/guarded.h"
#include "counters/sources.h"
#include "kernel/worker.h"
#include "lib/clock.h"

/* A hang is seen within seconds. This is for a host with a great many ports that do answer. */
#define DEADLINE_SECONDS	45

#define STEP(stage, read, waits_for) \
	{ &port_reading, offsetof(struct subject, stages[stage]), read, waits_for }

enum stage { STAGE_RDMA, STAGE_LINK, STAGE_WIRES, STAGES };

struct port_reading {
	char *unknown;
	struct counter_port port;
};

struct subject {
	const struct host_port *from;
	struct counter_port *port;
	struct port_reading stages[STAGES];
};

static const struct record port_reading = READING(port_reading,
	{ "port", OF(port_reading, port), MEMBER_RECORD, .record = &sample_port_record });

static struct counter_port *begin(struct subject *subject, enum stage stage)
{
	struct counter_port *port = &subject->stages[stage].port;

	record_copy(&sample_port_record, port,
		    stage ? &subject->stages[stage - 1].port : subject->port);
	return port;
}

static void read_sets(void *subject, const void *context)
{
	sources_read_sets(((struct subject *)subject)->from, begin(subject, STAGE_RDMA));
}

static void read_rdma(void *subject, const void *context)
{
	sources_read_rdma(((struct subject *)subject)->from, begin(subject, STAGE_RDMA));
}

static void read_link(void *subject, const void *context)
{
	sources_read_link(((struct subject *)subject)->from, begin(subject, STAGE_LINK));
}

static void read_lowers(void *subject, const void *with_rate)
{
	const struct host_port *from = ((struct subject *)subject)->from;
	struct counter_port *port = begin(subject, STAGE_WIRES);

	sources_read_lowers(from, port);
	if (*(const bool *)with_rate)
		sources_read_rate(from, port);
}

static const struct worker_step steps[][STAGES + 1] = {
	[DEPTH_LINK] = {
		STEP(STAGE_RDMA, read_rdma, WAITS_FOR_NIC),
		STEP(STAGE_LINK, read_link, "link"),
		STEP(STAGE_WIRES, read_lowers, WAITS_FOR_RTNL),
	},
	[DEPTH_RDMA] = { STEP(STAGE_RDMA, read_rdma, WAITS_FOR_NIC) },
	[DEPTH_SETS] = { STEP(STAGE_RDMA, read_sets, "sets") },
};

static void take_result(const struct worker *worker)
{
	struct subject *subject = worker->subject;
	struct port_reading *next = &subject->stages[worker->done];
	struct counter_port *port = subject->port;

	if (!worker->done) {
		port->status = PORT_FAILED;
		port->error = xstrdup(next->unknown);
	} else {
		record_free(&sample_port_record, port);
		record_copy(&sample_port_record, port, &next[-1].port);
		if (worker->steps[worker->done].record)
			port_note_unread(port, "link", next->unknown);
	}
	for (enum stage stage = 0; stage < STAGES; stage++)
		record_free(&port_reading, &subject->stages[stage]);
}

static const struct host_port *find_port(const struct inventory *inventory,
					 const struct counter_port *port)
{
	const struct host_port *from = inventory->ports;

	while (from->index != port->index || from->number != port->number)
		from++;
	return from;
}

void guarded_read(const struct inventory *inventory, enum sample_depth depth, bool with_rate,
		  struct sample *sample)
{
	struct subject *subjects = xcalloc(sample->nr_ports, sizeof(*subjects));
	struct workers workers = {};

	for (size_t i = 0; i < sample->nr_ports; i++) {
		struct counter_port *port = &sample->ports[i];
		const struct host_port *from = find_port(inventory, port);

		subjects[i] = (struct subject){ from, port };
		list_add(&workers, &subjects[i], steps[depth], &with_rate,
			 from->pci ?: from->device, port->identity.layer != LAYER_ETHERNET);
	}
	workers_run(&workers, monotonic_time() + DEADLINE_SECONDS);
	for_each(worker, &workers)
		take_result(worker);
	free(workers.items);
	free(subjects);
}
