// SPDX-License-Identifier: GPL-2.0
/*
 * What is read of a port, and when.
 *
 * Each look reads the counters and the link. RDMA's counters come first, since they take no
 * lock that another NIC needs: if they hang, it is this NIC, and nothing more is asked of
 * it. ethtool would then hold up the configuration of every netdev for a minute.
 *
 * The rate, the bus and the settings are read once, and again after a change of the link or
 * in trouble. QPs cost a firmware command each, so a long list is made more rarely.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "host/file.h"
#include "host/roce-saved.h"
#include "host/signals.h"
#include "kernel/link-resets.h"
#include "kernel/nvswitch.h"
#include "kernel/port-names.h"
#include "kernel/ports.h"
#include "kernel/roce-ports.h"
#include "kernel/roce-read.h"
#include "kernel/worker.h"
#include "lib/clock.h"
#include "sample/compare.h"
#include "sample/sampler.h"

#define SETTINGS_SECONDS	30	/* for which they are trusted in trouble */
#define LIST_SECONDS		60	/* after which QPs are listed for no reason */
#define ROUTINE_QPS		100.0	/* a second, for that and when their number changes */
#define TROUBLE_QPS		2000.0

#define SIGNALS_OF_TROUBLE \
	(SIGNALS_OF_FAILURE | SIGNALS_OF_LOSS | SIGNALS_OF_RNR | SIGNALS_OF_FLAPS | SIG(STORMS))

#define PORT_STEP(record, member, read, waits_for) \
	{ &(record), offsetof(struct port, member), read, waits_for }

struct round {
	struct sampler *sampler;
	struct ports *ports, before;
	struct strings spared;		/* devices whose settings are not to be read */
	struct workers workers;
	double deadline;
};

static bool is_signal(enum counter_source source, const char *name)
{
	return signal_named(source, name);
}

static void read_counts(struct port *port, enum counter_source source)
{
	port->counters[source] = counters_read(port, source, is_signal);
}

static void read_rdma(void *port, const void *context)
{
	read_counts(port, SOURCE_RDMA);
}

static void read_kernel(void *port, const void *context)
{
	read_counts(port, SOURCE_KERNEL);
}

static void read_wire(void *port, const void *context)
{
	read_counts(port, SOURCE_LINK);
}

static void read_devlink(void *port, const void *context)
{
	read_counts(port, SOURCE_DEVLINK);
}

static void read_link(void *subject, const void *context)
{
	struct port *port = subject;
	struct host_port identity = port_identity_of(port);

	port->link = link_read(&identity);
}

static void read_rate(void *subject, const void *context)
{
	struct port *port = subject;
	struct host_port identity = port_identity_of(port);

	port->rate = rate_read(&identity, &port->link);
}

static void read_fec(void *subject, const void *context)
{
	struct port *port = subject;

	port->fec = fec_read(&port->link);
}

static void read_bus(void *subject, const void *context)
{
	struct port *port = subject;

	port->bus = port->pci ? bus_read(port->pci) : (struct port_bus){ .acs_known = true };
}

static void read_qps(void *subject, const void *before)
{
	struct port *port = subject;

	port->qps = port_qps_read(port, before);
}

static void read_ports(void *subject, const void *context)
{
	*(struct ports *)subject = ports_read();
}

static void read_settings(void *subject, const void *context)
{
	const struct round *round = context;
	struct strings without_gids = {};
	struct roce_host *roce = subject;
	char *why = NULL;

	if (!roce_host_list(roce, &round->spared, &without_gids, &why))
		roce_host_read(roce, &(struct roce_watch){ round->sampler->audits });
	roce->unknown = why;
	strings_free(&without_gids);
}

static const struct worker_step ports_steps[] = {
	{ &ports_record, 0, read_ports, "devices" }, {}
};

static const struct worker_step settings_steps[] = {
	{ &roce_host_record, 0, read_settings, "settings" }, {}
};

static const struct worker_step sample_steps[] = {
	PORT_STEP(counters_record, counters[SOURCE_RDMA], read_rdma, WAITS_FOR_NIC),
	PORT_STEP(port_link_record, link, read_link, "link"),
	PORT_STEP(counters_record, counters[SOURCE_KERNEL], read_kernel, "resources"),
	PORT_STEP(counters_record, counters[SOURCE_LINK], read_wire, WAITS_FOR_RTNL),
	PORT_STEP(counters_record, counters[SOURCE_DEVLINK], read_devlink, "devlink"),
	{}
};

static const struct worker_step rdma_steps[] = {
	PORT_STEP(counters_record, counters[SOURCE_RDMA], read_rdma, WAITS_FOR_NIC), {}
};

static const struct worker_step qps_steps[] = {
	PORT_STEP(qp_list_record, qps, read_qps, "qps"), {}
};

static const struct worker_step detail_steps[] = {
	PORT_STEP(port_bus_record, bus, read_bus, "bus"),
	PORT_STEP(port_rate_record, rate, read_rate, WAITS_FOR_RTNL),
	PORT_STEP(port_fec_record, fec, read_fec, WAITS_FOR_RTNL),
	{}
};

static struct worker port_worker(struct port *port, const struct worker_step *steps,
				 const void *context)
{
	return (struct worker){
		port, steps, context, port->pci ?: port->device, port->layer != LAYER_ETHERNET
	};
}

/* Run those that were added. Those for a NIC have a port as their subject. */
static void run(struct round *round)
{
	workers_run(&round->workers, round->deadline);
	for_each(worker, &round->workers) {
		struct port *port = worker->subject;

		if (!worker->nic)
			continue;
		port->hung |= worker_found_hung(worker);
		port->schedule.stuck |= worker_is_stuck(worker);
	}
	free(round->workers.items);
	round->workers = (struct workers){};
}

/* Its earlier view, if that was of the same registration */
static const struct port *same_before(const struct round *round, const struct port *port)
{
	const struct port *old = port_before(&round->before, port);

	return old && !old->gone && old->index == port->index ? old : NULL;
}

static void drop_ports_at(struct ports *ports, const struct strings *addresses)
{
	size_t count = 0;

	for_each(port, ports) {
		if (port->pci && strings_have(addresses, port->pci))
			record_free(&port_record, port);
		else
			ports->items[count++] = *port;
	}
	ports->count = count;
}

/* An earlier sample may have them, and they have not gone. */
static void drop_nvswitch_ports(struct round *round)
{
	struct inventory inventory = { xcalloc(round->ports->count, sizeof(*inventory.ports)) };
	struct strings addresses = {};

	for_each(port, round->ports)
		inventory.ports[inventory.count++] = port_identity_of(port);
	nvswitch_mark(&inventory);
	for (size_t i = 0; i < inventory.count; i++)
		if (inventory.ports[i].manages_nvswitch)
			strings_addf(&addresses, "%s", inventory.ports[i].pci);
	drop_ports_at(round->ports, &addresses);
	drop_ports_at(&round->before, &addresses);
	strings_free(&addresses);
	free(inventory.ports);
}

/* A port that was chosen once is followed under any name. */
static bool is_wanted(const struct round *round, const struct port *port)
{
	const struct strings *functions = round->sampler->functions;

	if (port->is_virtual && functions)
		return functions->count && port_is_selected(port, functions);
	return port_is_selected(port, &round->sampler->chosen) ||
	       port_before(&round->before, port);
}

static void note_skipped(struct sampler *sampler, const struct port *port)
{
	struct strings names = port_all_names(port);

	for_each(name, &names)
		strings_add(&sampler->skipped, *name);
	free(names.items);
}

static void find_ports(struct round *round)
{
	struct ports *ports = round->ports;
	struct strings others = {};
	size_t count = 0;

	list_add(&round->workers, ports, ports_steps);
	run(round);
	drop_nvswitch_ports(round);
	for_each(port, ports) {
		if (is_wanted(round, port)) {
			ports->items[count++] = *port;
			continue;
		}
		if (port->is_virtual && round->sampler->functions)
			note_skipped(round->sampler, port);
		strings_addf(&others, "%s", port->device);
		record_free(&port_record, port);
	}
	ports->count = count;
	for_each(device, &others) {
		bool has_chosen_port = false;

		for_each(port, ports)
			has_chosen_port |= !strcmp(port->device, *device);
		if (!has_chosen_port)
			strings_addf(&round->spared, "%s", *device);
	}
	strings_free(&others);
}

/*
 * A driver drops the carrier while it swaps its queues, and holds the RTNL lock meanwhile.
 * The sample has waited for that lock by now, so a link that is still down is really down.
 */
static void confirm_downs(struct round *round)
{
	for_each(port, round->ports) {
		const struct port *old = same_before(round, port);

		if (!port->schedule.stuck && port->link.lowers.count && old &&
		    link_is_whole(&old->link) && !link_is_whole(&port->link))
			*list_add(&round->workers) = port_worker(port, sample_steps, NULL);
	}
	run(round);
}

static void correct_netdev(struct port *port)
{
	struct host_port identity = port_identity_of(port);
	char *netdev = link_netdev(&identity, &port->link);

	if (netdev && !same_string(netdev, port->netdev)) {
		strings_free(&port->netdevs);
		port->netdevs = netdev_stack_read(netdev);
	}
	free(port->netdev);
	port->netdev = netdev;
}

static void read_ports_now(struct round *round)
{
	for_each(port, round->ports) {
		const struct port *old = same_before(round, port);

		if (old)
			port->schedule = old->schedule;
		port->schedule.stuck = false;
		*list_add(&round->workers) = port_worker(port, sample_steps, NULL);
	}
	run(round);
	confirm_downs(round);
	for_each(port, round->ports)
		correct_netdev(port);
	ports_compare(round->ports, &round->before);
}

static bool list_is_due(const struct round *round, const struct port *port,
			const struct signal_values *values)
{
	const struct port *old = same_before(round, port);
	double age = monotonic_time() - port->schedule.listed;

	if (round->sampler->listing != LIST_SPARINGLY || !port->schedule.listed)
		return true;
	if (port->schedule.owes_list || values->moving & (SIGNALS_OF_FAILURE | SIGNALS_OF_FLAPS) ||
	    (values->moving & SIGNALS_OF_TROUBLE && !port->schedule.troubled))
		return age >= old->qps.count / TROUBLE_QPS;
	return age >= old->qps.count / ROUTINE_QPS &&
	       (age >= LIST_SECONDS ||
		values->of[SIGNAL_QPS].total != port->schedule.qp_count);
}

static void keep_list(struct port *port, const struct port *old)
{
	record_copy(&qp_list_record, &port->qps, &old->qps);
	port->qps.stale = true;
}

static void note_debt(struct port *port)
{
	bool has_victim = false;

	for_each(qp, &port->qps)
		has_victim |= !port->qps.stale && (qp->just_failed || qp->gone);
	port->schedule.owes_list |= !has_victim && port_signals(port).moving & SIGNALS_OF_FAILURE;
}

/* The counters are read again afterwards, so that they cover each failure in the list. */
static void list_qps(struct round *round)
{
	struct workers listed = {};

	for_each(port, round->ports) {
		const struct port *old = same_before(round, port);
		struct signal_values values = port_signals(port);

		if (round->sampler->listing == LIST_NEVER) {
			worker_skip(port, qps_steps, CAUSE_OTHER, "they were not asked for");
		} else if (!port->schedule.stuck && list_is_due(round, port, &values)) {
			*list_add(&round->workers) = port_worker(port, qps_steps,
								 old ? &old->qps : NULL);
			*list_add(&listed) = port_worker(port, rdma_steps, old);
			port->schedule.listed = monotonic_time();
			port->schedule.qp_count = values.of[SIGNAL_QPS].total;
		} else if (old) {
			keep_list(port, old);
		} else {
			worker_skip(port, qps_steps, CAUSE_NOT_ASKED, NULL);
		}
		port->schedule.troubled = values.moving & SIGNALS_OF_TROUBLE;
	}
	run(round);

	for_each(worker, &listed) {
		const struct port *old = worker->context;
		struct port *port = worker->subject;

		port->schedule.owes_list = false;
		if (old && port->qps.unknown && round->sampler->listing == LIST_SPARINGLY) {
			record_free(&qp_list_record, &port->qps);
			keep_list(port, old);
		} else if (old) {
			qps_compare(&port->qps, &old->qps);
		}
		if (old && !port->schedule.stuck)
			*list_add(&round->workers) = *worker;
	}
	free(listed.items);
	run(round);
}

static bool link_has_changed(const struct port *port, const struct port *old)
{
	return !old || link_is_up(&port->link) != link_is_up(&old->link) ||
	       port_signals(port).moving & (SIGNALS_OF_FLAPS | SIG(CARRIER_FOUND) | SIG(RECOVERIES));
}

/* A device in software has no flow control, but a thousand GIDs to read. */
static void read_details(struct round *round)
{
	struct sampler *sampler = round->sampler;
	bool are_old = monotonic_time() - sampler->settings_time >= SETTINGS_SECONDS;
	bool settings_due = sampler->sample.roce.unknown && are_old;

	for_each(port, round->ports) {
		const struct port *old = same_before(round, port);
		bool due = !sampler->settings_time || link_has_changed(port, old) ||
			   (port->schedule.troubled && are_old);
		bool has_settings = port->layer == LAYER_ETHERNET && (port->pci || sampler->audits);

		if (port->schedule.stuck || (!port->pci && !has_settings))
			strings_addf(&round->spared, "%s", port->device);
		if (due && !port->schedule.stuck) {
			*list_add(&round->workers) = port_worker(port, detail_steps, NULL);
			settings_due |= has_settings;
		} else if (old) {
			record_copy(&port_bus_record, &port->bus, &old->bus);
			record_copy(&port_rate_record, &port->rate, &old->rate);
			record_copy(&port_fec_record, &port->fec, &old->fec);
		} else {
			worker_skip(port, detail_steps, CAUSE_NOT_ASKED, NULL);
		}
	}
	if (round->workers.count || settings_due)
		sampler->settings_time = monotonic_time();
	if (settings_due)
		list_add(&round->workers, &sampler->sample.roce, settings_steps, round);
	run(round);
}

/* Last of all, so that the note of any reset that the sample has seen is there */
static void read_reconfig(struct host_sample *sample)
{
	sample->host.uptime = monotonic_time() * 1000;
	for_each(port, &sample->ports) {
		port->reconfig.notes = link_reset_notes(port->pci, &port->link.lowers);
		port->reconfig.unit_runs = port->pci && link_is_being_set_up(port->pci);
	}
}

void sampler_take(struct sampler *sampler)
{
	struct host_sample *sample = &sampler->sample;
	struct round round = {
		sampler, &sample->ports, sample->ports,
			       .deadline = monotonic_time() + sampler->seconds
	};

	if (!sample->host.name)
		sample->host = host_facts_read();
	sample->ports = (struct ports){};
	find_ports(&round);
	if (sample->ports.unknown) {
		free(round.before.unknown);
		round.before.unknown = sample->ports.unknown;
		sample->ports = round.before;
		return;
	}
	read_ports_now(&round);
	list_qps(&round);
	read_details(&round);
	read_reconfig(sample);
	sample_compare(sample, &round.before);
	for_each(port, &sample->ports)
		note_debt(port);
	record_free(&ports_record, &round.before);
	strings_free(&round.spared);
}

void sampler_take_two(struct sampler *sampler, double seconds)
{
	sampler_take(sampler);
	if (!sampler->sample.ports.count)
		return;
	sleep_interval(monotonic_time(), seconds);
	sampler_take(sampler);
}
