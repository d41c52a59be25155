// SPDX-License-Identifier: GPL-2.0
/*
 * What is read of a port, and when.
 *
 * Each look reads the counters and the link. RDMA's counters come first, since they take no
 * lock that another card needs: if they hang, it is this card, and nothing more is asked of
 * it. ethtool would then hold up the configuration of every netdev for a minute.
 *
 * The rate, the bus and the settings are read once, and again after a change of the link or
 * in trouble. Queue pairs cost a firmware command each, so a long list is made more rarely.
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
#define LIST_SECONDS		60	/* after which queue pairs are listed for no reason */
#define ROUTINE_QPS		100.0	/* a second, for that and when their number changes */
#define TROUBLE_QPS		2000.0

#define SIGNALS_OF_TROUBLE \
	(SIGNALS_OF_FAILURE | SIGNALS_OF_LOSS | SIGNALS_OF_RNR | SIGNALS_OF_FLAPS | SIG(STORMS))

#define PORT_STEP(record, member, read, waits_for) \
	{ &(record), offsetof(struct port_view, member), read, waits_for }

struct round {
	struct looker *looker;
	struct port_views *ports, before;
	struct strings spared;		/* devices whose settings are not to be read */
	struct errands errands;
	double deadline;
};

static bool is_signal(enum count_source source, const char *name)
{
	return signal_named(source, name);
}

static void read_counts(struct port_view *port, enum count_source source)
{
	port->counts[source] = counts_read(port, source, is_signal);
}

static void read_rdma(void *port, const void *context)
{
	read_counts(port, FROM_RDMA);
}

static void read_kernel(void *port, const void *context)
{
	read_counts(port, FROM_KERNEL);
}

static void read_wire(void *port, const void *context)
{
	read_counts(port, FROM_LINK);
}

static void read_devlink(void *port, const void *context)
{
	read_counts(port, FROM_DEVLINK);
}

static void read_link(void *subject, const void *context)
{
	struct port_view *port = subject;
	struct host_port identity = port_view_identity(port);

	port->link = link_read(&identity);
}

static void read_rate(void *subject, const void *context)
{
	struct port_view *port = subject;
	struct host_port identity = port_view_identity(port);

	port->rate = rate_read(&identity, &port->link);
}

static void read_fec(void *subject, const void *context)
{
	struct port_view *port = subject;

	port->fec = fec_read(&port->link);
}

static void read_bus(void *subject, const void *context)
{
	struct port_view *port = subject;

	port->bus = port->pci ? bus_read(port->pci) : (struct port_bus){ .acs_known = true };
}

static void read_qps(void *subject, const void *before)
{
	struct port_view *port = subject;

	port->qps = port_qps_read(port, before);
}

static void read_ports(void *subject, const void *context)
{
	*(struct port_views *)subject = port_views_read();
}

static void read_settings(void *subject, const void *context)
{
	const struct round *round = context;
	struct strings without_gids = {};
	struct roce_host *roce = subject;
	char *why = NULL;

	if (!roce_host_list(roce, &round->spared, &without_gids, &why))
		roce_host_read(roce, &(struct roce_watch){ round->looker->audits });
	roce->unknown = why;
	strings_free(&without_gids);
}

static const struct errand_step ports_steps[] = {
	{ &port_views_record, 0, read_ports, "devices" }, {}
};

static const struct errand_step settings_steps[] = {
	{ &roce_host_record, 0, read_settings, "settings" }, {}
};

static const struct errand_step sample_steps[] = {
	PORT_STEP(counts_record, counts[FROM_RDMA], read_rdma, ERRAND_NIC),
	PORT_STEP(port_link_record, link, read_link, "link"),
	PORT_STEP(counts_record, counts[FROM_KERNEL], read_kernel, "resources"),
	PORT_STEP(counts_record, counts[FROM_LINK], read_wire, ERRAND_RTNL),
	PORT_STEP(counts_record, counts[FROM_DEVLINK], read_devlink, "devlink"),
	{}
};

static const struct errand_step rdma_steps[] = {
	PORT_STEP(counts_record, counts[FROM_RDMA], read_rdma, ERRAND_NIC), {}
};

static const struct errand_step qps_steps[] = {
	PORT_STEP(qp_list_record, qps, read_qps, "qps"), {}
};

static const struct errand_step detail_steps[] = {
	PORT_STEP(port_bus_record, bus, read_bus, "bus"),
	PORT_STEP(port_rate_record, rate, read_rate, ERRAND_RTNL),
	PORT_STEP(port_fec_record, fec, read_fec, ERRAND_RTNL),
	{}
};

static struct errand port_errand(struct port_view *port, const struct errand_step *steps,
				 const void *context)
{
	return (struct errand){
		port, steps, context, port->pci ?: port->device, port->layer != LAYER_ETHERNET
	};
}

/* Run those that were added. Those for a NIC have a port as their subject. */
static void run(struct round *round)
{
	errands_run(&round->errands, round->deadline);
	for_each(errand, &round->errands) {
		struct port_view *port = errand->subject;

		if (!errand->nic)
			continue;
		port->hung |= errand_found_hung(errand);
		port->schedule.stuck |= errand->unfinished;
	}
	free(round->errands.items);
	round->errands = (struct errands){};
}

/* Its earlier view, if that was of the same registration */
static const struct port_view *same_before(const struct round *round, const struct port_view *port)
{
	const struct port_view *old = port_before(&round->before, port);

	return old && !old->gone && old->index == port->index ? old : NULL;
}

static void drop_ports_at(struct port_views *ports, const struct strings *addresses)
{
	size_t count = 0;

	for_each(port, ports) {
		if (port->pci && strings_have(addresses, port->pci))
			record_free(&port_view_record, port);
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
		inventory.ports[inventory.count++] = port_view_identity(port);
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
static bool is_wanted(const struct round *round, const struct port_view *port)
{
	const struct strings *functions = round->looker->functions;

	if (port->is_virtual && functions)
		return functions->count && port_view_is_selected(port, functions);
	return port_view_is_selected(port, &round->looker->chosen) ||
	       port_before(&round->before, port);
}

static void note_skipped(struct looker *looker, const struct port_view *port)
{
	struct strings names = port_view_names(port);

	for_each(name, &names)
		strings_add(&looker->skipped, *name);
	free(names.items);
}

static void find_ports(struct round *round)
{
	struct port_views *ports = round->ports;
	struct strings others = {};
	size_t count = 0;

	list_add(&round->errands, ports, ports_steps);
	run(round);
	drop_nvswitch_ports(round);
	for_each(port, ports) {
		if (is_wanted(round, port)) {
			ports->items[count++] = *port;
			continue;
		}
		if (port->is_virtual && round->looker->functions)
			note_skipped(round->looker, port);
		strings_addf(&others, "%s", port->device);
		record_free(&port_view_record, port);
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
		const struct port_view *old = same_before(round, port);

		if (!port->schedule.stuck && port->link.wires.count && old &&
		    link_is_whole(&old->link) && !link_is_whole(&port->link))
			*list_add(&round->errands) = port_errand(port, sample_steps, NULL);
	}
	run(round);
}

static void correct_netdev(struct port_view *port)
{
	struct host_port identity = port_view_identity(port);
	char *netdev = link_netdev(&identity, &port->link);

	if (netdev && !same_string(netdev, port->netdev)) {
		strings_free(&port->netdevs);
		port->netdevs = netdev_stack_read(netdev);
	}
	free(port->netdev);
	port->netdev = netdev;
}

static void sample(struct round *round)
{
	for_each(port, round->ports) {
		const struct port_view *old = same_before(round, port);

		if (old)
			port->schedule = old->schedule;
		port->schedule.stuck = false;
		*list_add(&round->errands) = port_errand(port, sample_steps, NULL);
	}
	run(round);
	confirm_downs(round);
	for_each(port, round->ports)
		correct_netdev(port);
	ports_compare(round->ports, &round->before);
}

static bool list_is_due(const struct round *round, const struct port_view *port,
			const struct tallies *tallies)
{
	const struct port_view *old = same_before(round, port);
	double age = monotonic_time() - port->schedule.listed;

	if (round->looker->listing != LIST_SPARINGLY || !port->schedule.listed)
		return true;
	if (port->schedule.owes_list || tallies->moving & (SIGNALS_OF_FAILURE | SIGNALS_OF_FLAPS) ||
	    (tallies->moving & SIGNALS_OF_TROUBLE && !port->schedule.troubled))
		return age >= old->qps.count / TROUBLE_QPS;
	return age >= old->qps.count / ROUTINE_QPS &&
	       (age >= LIST_SECONDS ||
		tallies->of[SIGNAL_QUEUE_PAIRS].total != port->schedule.qp_count);
}

static void keep_list(struct port_view *port, const struct port_view *old)
{
	record_copy(&qp_list_record, &port->qps, &old->qps);
	port->qps.stale = true;
}

static void note_debt(struct port_view *port)
{
	bool has_victim = false;

	for_each(qp, &port->qps)
		has_victim |= !port->qps.stale && (qp->just_failed || qp->gone);
	port->schedule.owes_list |= !has_victim && tallies_of(port).moving & SIGNALS_OF_FAILURE;
}

/* The counters are read again afterwards, so that they cover each failure in the list. */
static void list_qps(struct round *round)
{
	struct errands listed = {};

	for_each(port, round->ports) {
		const struct port_view *old = same_before(round, port);
		struct tallies tallies = tallies_of(port);

		if (round->looker->listing == LIST_NEVER) {
			errand_skip(port, qps_steps, "they were not asked for");
		} else if (!port->schedule.stuck && list_is_due(round, port, &tallies)) {
			*list_add(&round->errands) = port_errand(port, qps_steps,
								 old ? &old->qps : NULL);
			*list_add(&listed) = port_errand(port, rdma_steps, old);
			port->schedule.listed = monotonic_time();
			port->schedule.qp_count = tallies.of[SIGNAL_QUEUE_PAIRS].total;
		} else if (old) {
			keep_list(port, old);
		} else {
			errand_skip(port, qps_steps, NOT_ASKED);
		}
		port->schedule.troubled = tallies.moving & SIGNALS_OF_TROUBLE;
	}
	run(round);

	for_each(errand, &listed) {
		const struct port_view *old = errand->context;
		struct port_view *port = errand->subject;

		port->schedule.owes_list = false;
		if (old && port->qps.unknown && round->looker->listing == LIST_SPARINGLY) {
			record_free(&qp_list_record, &port->qps);
			keep_list(port, old);
		} else if (old) {
			qps_compare(&port->qps, &old->qps);
		}
		if (old && !port->schedule.stuck)
			*list_add(&round->errands) = *errand;
	}
	free(listed.items);
	run(round);
}

static bool link_has_changed(const struct port_view *port, const struct port_view *old)
{
	return !old || link_is_up(&port->link) != link_is_up(&old->link) ||
	       tallies_of(port).moving & (SIGNALS_OF_FLAPS | SIG(CARRIER_FOUND) | SIG(RECOVERIES));
}

/* A device in software has no flow control, but a thousand GIDs to read. */
static void read_details(struct round *round)
{
	struct looker *looker = round->looker;
	bool are_old = monotonic_time() - looker->settings_time >= SETTINGS_SECONDS;
	bool settings_due = looker->view.roce.unknown && are_old;

	for_each(port, round->ports) {
		const struct port_view *old = same_before(round, port);
		bool due = !looker->settings_time || link_has_changed(port, old) ||
			   (port->schedule.troubled && are_old);
		bool has_settings = port->layer == LAYER_ETHERNET && (port->pci || looker->audits);

		if (port->schedule.stuck || (!port->pci && !has_settings))
			strings_addf(&round->spared, "%s", port->device);
		if (due && !port->schedule.stuck) {
			*list_add(&round->errands) = port_errand(port, detail_steps, NULL);
			settings_due |= has_settings;
		} else if (old) {
			record_copy(&port_bus_record, &port->bus, &old->bus);
			record_copy(&port_rate_record, &port->rate, &old->rate);
			record_copy(&port_fec_record, &port->fec, &old->fec);
		} else {
			errand_skip(port, detail_steps, NOT_ASKED);
		}
	}
	if (round->errands.count || settings_due)
		looker->settings_time = monotonic_time();
	if (settings_due)
		list_add(&round->errands, &looker->view.roce, settings_steps, round);
	run(round);
}

/* Last of all, so that the note of any reset that the sample has seen is there */
static void read_reconfig(struct host_view *view)
{
	view->host.uptime = monotonic_time() * 1000;
	for_each(port, &view->ports) {
		port->reconfig.notes = link_reset_notes(port->pci, &port->link.wires);
		port->reconfig.unit_runs = port->pci && link_is_being_set_up(port->pci);
	}
}

void look(struct looker *looker)
{
	struct host_view *view = &looker->view;
	struct round round = {
		looker, &view->ports, view->ports, .deadline = monotonic_time() + looker->seconds
	};

	if (!view->host.name)
		view->host = host_facts_read();
	view->ports = (struct port_views){};
	find_ports(&round);
	if (view->ports.unknown) {
		free(round.before.unknown);
		round.before.unknown = view->ports.unknown;
		view->ports = round.before;
		return;
	}
	sample(&round);
	list_qps(&round);
	read_details(&round);
	read_reconfig(view);
	view_compare(view, &round.before);
	for_each(port, &view->ports)
		note_debt(port);
	record_free(&port_views_record, &round.before);
	strings_free(&round.spared);
}

void look_for(struct looker *looker, double seconds)
{
	look(looker);
	if (!looker->view.ports.count)
		return;
	sleep_interval(monotonic_time(), seconds);
	look(looker);
}
