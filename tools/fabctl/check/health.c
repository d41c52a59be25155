// SPDX-License-Identifier: GPL-2.0
/*
 * May a scheduler put a job on this host?
 *
 * Draining a good node costs as much as keeping a bad one, so only what is this host's own
 * fault is an error. Retries, loss and failed requests may be any peer's or program's.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "check/diagnosis.h"
#include "check/health.h"
#include "check/roce.h"
#include "host/errand.h"
#include "lib/text.h"

#define LEAST_ALIKE	3	/* cards or ports, that make a lesser one the odd one */

struct patient {
	const struct host_view *view;
	const struct health_demand *demand;
	const struct kernel_log *log;
	const struct port_view *port;
	const struct roce_wish *wish;
	const struct roce_port *settings;	/* or NULL */
	struct tallies tallies;
	char *name;
	bool is_needed;		/* or else enough others are good */
};

static const struct limit {
	enum signal signal;
	bool is_fatal;
	const char *what;
	double per_second;	/* that may be reached */
	u64 least;		/* so that one event in a short time is no high rate */
} limits[] = {
	{ SIGNAL_FIRMWARE_FATAL, true, "firmware errors" },
	{ SIGNAL_BUS_FATAL, true, "fatal PCIe errors" },
	{ SIGNAL_STORMS, true, "pause storms from this host" },
	{ SIGNAL_LINK_FAULTS, true, "link integrity errors or overruns" },
	{ SIGNAL_SYMBOLS, true, "symbol errors", 120 / 3600.0, 10 },
	{ SIGNAL_RECOVERIES, false, "link recoveries", 5 / 60.0, 5 },
	{ SIGNAL_DAMAGED, false, "damaged packets", 10, 10 },
	{ SIGNAL_UNSENT, false, "discards", 100, 100 },
	{ SIGNAL_TIMEOUTS, false, "ACK timeouts", 1, 10 },
	{ SIGNAL_MODULE, false, "events of its optics" },
};

static const struct rule warning_rule = { "warning", SEVERITY_WARNING };
static const struct rule unchecked_rule = { "unchecked", SEVERITY_NOTE };
static const struct rule unread_rule = { "unread", SEVERITY_UNKNOWN };
static const struct rule ports_rule = { "ports", SEVERITY_ERROR };

static __printf(4, 5) void tell(struct findings *findings, const struct rule *rule,
				const struct patient *patient, const char *format, ...)
{
	struct finding *finding = list_add(findings, rule, xstrdup(patient->name));
	va_list args;

	va_start(args, format);
	finding->message = xvasprintf(format, args);
	va_end(args);
}

static u64 change_of(const struct patient *patient, enum signal signal)
{
	return patient->tallies.moving & BIT(signal) ? patient->tallies.of[signal].change : 0;
}

/* The rate that it should have, or 0 */
static u64 wanted_rate(const struct host_view *view, const struct port_view *port,
		       const struct health_demand *demand)
{
	return demand->mbits ?: MAX(port->best_mbits, rate_of_its_like(view, port, LEAST_ALIKE));
}

static bool is_good(const struct host_view *view, const struct port_view *port,
		    const struct health_demand *demand)
{
	return link_is_up(&port->link) && !port->hung &&
	       (port->rate.unknown || port->rate.mbits >= wanted_rate(view, port, demand));
}

static void unread_parts(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const struct port_view *port = patient->port;
	const struct {
		const char *what, *why;
	} parts[] = {
		{ "its link's counters", port->counts[FROM_LINK].unknown },
		{ "its flaps", port->counts[FROM_KERNEL].unknown },
		{ "its firmware's health", port->counts[FROM_DEVLINK].unknown },
		{ "its bus", port->bus.unknown },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts) && link_is_up(&port->link); i++) {
		if (errand_failed(parts[i].why)) {
			tell(findings, rule, patient, "%s: %s", parts[i].what, parts[i].why);
			return;
		}
		if (parts[i].why)
			tell(findings, &unchecked_rule, patient, "%s", parts[i].what);
	}
}

static void adapter(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const struct port_view *port = patient->port;
	const char *why = port->counts[FROM_RDMA].unknown ?: port->link.unknown;

	if (port->hung)
		tell(findings, rule, patient, "the card does not answer");
	else if (port->gone)
		tell(findings, patient->is_needed ? rule : &warning_rule, patient, "gone");
	else if (patient->tallies.of[SIGNAL_FIRMWARE_DOWN].total == 1)
		tell(findings, rule, patient, "the firmware has failed");
	else if (why)
		tell(findings, &unread_rule, patient, "%s", why);
	else if (port->reloaded)
		tell(findings, &warning_rule, patient, "its driver was reloaded");
}

static size_t links_of_card(const struct host_view *view, const struct port_view *card)
{
	size_t count = 0;

	for_each(port, &view->ports)
		count += is_of_card(port, card) && !port->is_virtual && link_is_up(&port->link);
	return count;
}

/* A port that has never had a link is a spare, unless every card like its own has more. */
static bool lacks_a_cable(const struct host_view *view, const struct port_view *own)
{
	const struct port_view *last = NULL;
	size_t cards = 0;

	if (!own->pci)
		return false;
	for_each(port, &view->ports) {
		if (!port->pci || !same_string(port->model, own->model) || port->is_virtual ||
		    port->layer != own->layer || is_of_card(port, own) ||
		    (last && is_of_card(port, last)))
			continue;
		if (links_of_card(view, port) <= links_of_card(view, own))
			return false;
		last = port;
		cards++;
	}
	return cards >= LEAST_ALIKE;
}

static void link_state(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const struct port_view *port = patient->port;
	u64 flaps = MAX(change_of(patient, SIGNAL_FLAPS), change_of(patient, SIGNAL_CARRIER_LOST));
	bool is_waiting = link_is_waiting(&port->link);
	bool is_used = was_up(port, &patient->tallies) || is_waiting ||
		       (patient->settings && has_address(patient->settings));

	if (port->link.unknown)
		return;
	if (!link_is_up(&port->link)) {
		if (is_used || (patient->is_needed && (patient->demand->ports != NONE ||
						       lacks_a_cable(patient->view, port))))
			tell(findings, patient->is_needed ? rule : &warning_rule, patient,
			     is_waiting ? "no subnet manager has made it active" :
			     is_used ? "down" : "never had a link");
		return;
	}
	for_each(wire, &port->link.wires)
		if (!wire->up && wire_was_up(port, wire))
			tell(findings, rule, patient, "%s of its bond is down", wire->name);
	if (flaps)
		tell(findings, rule, patient, "the link went down %s", how_often(flaps));
	if (!port->has_verbs)
		tell(findings, rule, patient, "no uverbs device (modprobe ib_uverbs)");
	if (!port->has_mad && port->layer == LAYER_INFINIBAND)
		tell(findings, &warning_rule, patient, "no umad device (modprobe ib_umad)");
}

static void link_rate(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const struct port_view *port = patient->port;
	u64 wanted = wanted_rate(patient->view, port, patient->demand);

	if (!link_is_up(&port->link))
		return;
	if (port->rate.unknown && patient->demand->mbits)
		tell(findings, &unread_rule, patient, "its rate: %s", port->rate.unknown);
	if (port->rate.unknown)
		return;
	if (port->rate.mbits < wanted)
		tell(findings, rule, patient, "%g Gb/s, not %g", port->rate.mbits / 1e3,
		     wanted / 1e3);
	else if (port->rate.lanes == 1 && !patient->demand->mbits)
		tell(findings, rule, patient, "the link has one lane");
}

/* A slot that is too slow was so from the start. */
static void bus(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const struct port_view *port = patient->port;
	const struct bus_link *link = bus_bottleneck(&port->bus, port->rate.mbits);
	char *now, *best;

	if (!link || port->rate.unknown)
		return;
	now = bus_text(link->now);
	best = bus_text(bus_is_degraded(link) ? bus_best(link) : link->lower);
	tell(findings, bus_is_degraded(link) ? rule : &warning_rule, patient, "PCIe at %s, not %s",
	     now, best);
	free(now);
	free(best);
}

static void errors(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	bool is_up = link_is_up(&patient->port->link);

	for (const struct limit *limit = limits; limit < limits + ARRAY_SIZE(limits); limit++) {
		u64 count = change_of(patient, limit->signal);

		if (!is_up && limit->signal != SIGNAL_FIRMWARE_FATAL && limit->signal != SIGNAL_BUS_FATAL)
			continue;
		if (count && count >= limit->least &&
		    tally_rate(&patient->tallies.of[limit->signal]) > limit->per_second)
			tell(findings, limit->is_fatal ? rule : &warning_rule, patient, "%s +%llu",
			     limit->what, count);
	}
}

static void logged(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const char *pci = patient->port->pci;
	struct strings told = {};

	for_each(event, patient->log) {
		if (!pci || !strstr(event->line, pci) || strings_have(&told, event->meaning))
			continue;
		strings_add(&told, event->meaning);
		tell(findings, event->is_fatal ? rule : &warning_rule, patient, "%s",
		     event->meaning);
	}
	free(told.items);
}

/* A host's only card may carry jobs or merely logins, so it must be asked for. */
static bool is_audited(const struct patient *patient)
{
	const struct port_view *port = patient->port;

	if (port->layer != LAYER_ETHERNET || !port->pci || !link_is_up(&port->link))
		return false;
	if (patient->demand->profile || port->link.default_route)
		return !patient->settings || roce_wish_covers(patient->wish);
	return true;
}

/* How a program's queue pairs send is not the host's fault. */
static void settings_rule(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct patient *patient = data;
	const struct roce_host *roce = &patient->view->roce;
	struct roce_report report;
	struct roce_port settings;
	struct strings names = {};
	char *text;

	if (is_audited(patient) && roce->unknown)
		tell(findings, &unread_rule, patient, "its settings: %s", roce->unknown);
	if (!is_audited(patient) || !patient->settings)
		return;
	settings = *patient->settings;
	settings.qps = NULL;
	report = roce_judge(roce, &settings, patient->wish, patient->demand->profile);
	for_each(finding, &report.findings)
		if (finding_severity(finding) == SEVERITY_ERROR &&
		    !strings_have(&names, finding->rule->name))
			strings_add(&names, finding->rule->name);
	text = text_list(&names);
	if (report.verdict == VERDICT_BROKEN)
		tell(findings, rule, patient, "'roce check' fails on %s", text);
	else if (report.verdict == VERDICT_UNREAD || report.verdict == VERDICT_UNPROVEN)
		tell(findings, &unchecked_rule, patient, "part of the audit");
	free(text);
	free(names.items);
	findings_free(&report.findings);
}

static const struct rule health_rules[] = {
	{ "adapter", SEVERITY_ERROR, adapter },
	{ "link", SEVERITY_ERROR, link_state },
	{ "rate", SEVERITY_ERROR, link_rate },
	{ "bus", SEVERITY_ERROR, bus },
	{ "errors", SEVERITY_ERROR, errors },
	{ "log", SEVERITY_ERROR, logged },
	{ "audit", SEVERITY_ERROR, settings_rule },
	{ "unread", SEVERITY_UNKNOWN, unread_parts },
	{}
};

enum role { ROLE_NONE, ROLE_VIRTUAL, ROLE_MANAGEMENT, ROLE_JOBS };

/* The default route may take one of the job's ports, if there are too few without it. */
static bool is_a_rail(const struct host_view *view, const struct health_demand *demand,
		      const struct port_view *own)
{
	size_t like = 0, others = 0;

	for_each(port, &view->ports) {
		if (port->is_virtual || port->link.default_route ||
		    !same_string(port->model, own->model))
			continue;
		others++;
		like += !port->rate.unknown && port->rate.mbits == own->rate.mbits;
	}
	return demand->ports != NONE && like && others < demand->ports;
}

static enum role role_of(const struct host_view *view, const struct health_demand *demand,
			 size_t index)
{
	const struct port_view *port = &view->ports.items[index];

	if (!port_view_is_selected(port, &demand->chosen) ||
	    (demand->excluded.count && port_view_is_selected(port, &demand->excluded)))
		return ROLE_NONE;
	if (demand->chosen.count)
		return ROLE_JOBS;
	if (demand->wishes[index].ignore == WISH_YES)
		return ROLE_NONE;
	if (port->is_virtual)
		return ROLE_VIRTUAL;
	return port->link.default_route && !is_a_rail(view, demand, port) ? ROLE_MANAGEMENT :
									    ROLE_JOBS;
}

static bool shares_a_card_with_management(const struct host_view *view,
					  const struct port_view *own)
{
	for_each(port, &view->ports)
		if (is_of_card(port, own) && port->link.default_route)
			return true;
	return false;
}

/*
 * The others count only where a host has nothing better, and a spare port is nothing better.
 * But where ports are demanded, a card of its own without a link is what they ask about.
 */
static enum role least_role(const struct host_view *view, const struct health_demand *demand)
{
	enum role best = ROLE_VIRTUAL;

	for (size_t i = 0; i < view->ports.count; i++) {
		const struct port_view *port = &view->ports.items[i];
		struct tallies tallies = tallies_of(port);

		if (port->link.unknown || port->link.state > LINK_DOWN || was_up(port, &tallies) ||
		    (demand->ports != NONE && !shares_a_card_with_management(view, port)))
			best = MAX(best, role_of(view, demand, i));
	}
	return best;
}

static void count_good(struct health *health, const struct port_view *port)
{
	health->good++;
	if (port->rate.unknown)
		return;
	health->slowest = MIN(health->slowest ?: NONE, port->rate.mbits);
	health->fastest = MAX(health->fastest, port->rate.mbits);
}

struct health health_judge(const struct host_view *view, const struct kernel_log *log,
			   const struct health_demand *demand)
{
	size_t wanted = demand->ports == NONE ? 1 : demand->ports, doubtful = 0;
	enum role least = least_role(view, demand);
	struct health health = {};

	for (size_t i = 0; i < view->ports.count; i++) {
		const struct port_view *port = &view->ports.items[i];

		if (role_of(view, demand, i) < least)
			continue;
		if (is_good(view, port, demand))
			count_good(&health, port);
		doubtful += port->link.unknown && !port->hung && !port->gone;
	}
	for (size_t i = 0; i < view->ports.count; i++) {
		const struct port_view *port = &view->ports.items[i];
		struct patient patient = {
			view, demand, log, port, &demand->wishes[i], view_settings(view, port),
			tallies_of(port), xasprintf("%s/%llu", port->device, port->number),
			demand->ports == NONE || health.good + doubtful < demand->ports,
		};

		/* One that is slower, and not needed, is for something else. */
		if (role_of(view, demand, i) >= least &&
		    (patient.is_needed || !link_is_up(&port->link) || is_good(view, port, demand)))
			rules_judge(health_rules, &patient, &health.findings);
		free(patient.name);
	}

	if (health.good + doubtful < wanted && demand->ports == NONE)
		findings_say(&health.findings, &ports_rule, "no RDMA port is good");
	else if (health.good + doubtful < wanted)
		findings_say(&health.findings, &ports_rule, "%zu of %zu ports are good",
			     health.good, wanted);
	for_each(pattern, &demand->chosen) {
		bool found = false;

		for_each(port, &view->ports)
			found |= port_view_is_named(port, *pattern);
		if (!found)
			findings_say(&health.findings, &ports_rule, "%s is missing", *pattern);
	}
	return health;
}
