// SPDX-License-Identifier: GPL-2.0
/* The health check of one port. Retries, loss and failed requests may be any peer's doing. */

#include <stdlib.h>

#include "doctor/diagnosis.h"
#include "doctor/health-rules.h"
#include "kernel/worker.h"

static const struct signal_limit limits[] = {
	{ SIGNAL_FIRMWARE_FATAL, true, "firmware errors" },
	{ SIGNAL_BUS_FATAL, true, "fatal PCIe errors" },
	{ SIGNAL_STORMS, true, "pause storms from this host" },
	{ SIGNAL_FIRMWARE_REPORTS, false, "reports from its firmware" },
	{ SIGNAL_STALLS, false, "stalls near the watchdog's limit" },
	{ SIGNAL_UNSENT, false, "discards", 100, 100 },
	{ SIGNAL_TIMEOUTS, false, "ACK timeouts", 1, 10 },
	{ SIGNAL_MODULE, false, "events of its optics" },
};

void health_say(struct findings *findings, const struct rule *rule, const struct patient *patient,
		const char *format, ...)
{
	const struct port *port = patient->port;
	struct finding *finding;
	va_list args;

	if (!patient->is_for_jobs && rule->severity != SEVERITY_ERROR)
		return;
	finding = list_add(findings, patient->is_for_jobs ? rule : &health_warning,
			   xasprintf("%s/%llu", port->device, port->number));
	va_start(args, format);
	finding->message = xvasprintf(format, args);
	va_end(args);
}

/* A port that the host can do without only warns. */
static const struct rule *if_needed(const struct patient *patient, const struct rule *rule)
{
	return patient->is_needed || !patient->is_for_jobs ? rule : &health_warning;
}

/* Returns the rate that it must have, or 0. */
static u64 wanted_rate(const struct patient *patient)
{
	const struct link_verdict *link = &patient->link;
	bool is_binding = link->rate_is_fault ||
			  (link->rate_is_odd && patient->demand->ports != NONE);

	return patient->demand->mbits ?: is_binding ? link->due_mbits : 0;
}

bool health_port_is_good(const struct patient *patient)
{
	const struct port *port = patient->port;

	return link_is_up(&port->link) && !port->hung && !port->roce_off &&
	       (port->rate.unknown || port->rate.mbits >= wanted_rate(patient));
}

static void judge_adapter(const struct patient *patient, struct findings *findings)
{
	const struct port *port = patient->port;
	const char *why = port->counters[SOURCE_RDMA].unknown ?: port->link.unknown;

	if (port->hung)
		health_say(findings, &health_hardware, patient, "the NIC does not answer");
	else if (port->gone)
		health_say(findings, if_needed(patient, &health_breach), patient, "gone");
	else if (patient->link.firmware_failed)
		health_say(findings, &health_hardware, patient, "the firmware has failed");
	else if (why)
		health_say(findings, &health_unknown, patient, "%s", why);
	else if (port->reloaded)
		health_say(findings, &health_warning, patient, "its driver was reloaded");
	else if (patient->link.firmware_uncleared)
		health_say(findings, &health_warning, patient,
			   "an old firmware error (devlink health recover pci/%s reporter fw_fatal)",
			   port->pci);
}

static bool is_demanded(const struct patient *patient)
{
	return patient->is_for_jobs && patient->is_needed &&
	       (patient->demand->ports != NONE || patient->demand->chosen.count);
}

static bool is_model_unused(const struct patient *patient)
{
	for_each(port, &patient->sample->ports)
		if (same_string(port->model, patient->port->model) && link_is_up(&port->link))
			return false;
	return true;
}

/*
 * Returns NULL if nobody misses the link. If no port of its model has one, those may be the
 * rails, and ports for storage may have met the demand in their place.
 */
static const struct rule *rule_for_down(const struct patient *patient)
{
	const struct link_verdict *link = &patient->link;
	const struct port *port = patient->port;

	if (!is_demanded(patient)) {
		if (port->is_virtual && !link_of_function_is_lost(port, link))
			return NULL;
		if (link->status == LINK_SPARE)
			return patient->demand->ports != NONE && !patient->demand->mbits &&
			       is_model_unused(patient) ? &health_warning : NULL;
	}
	if (link->may_come_up)
		return &health_unknown;
	if (link->status == LINK_UNCABLED && !is_demanded(patient))
		return &health_warning;
	return link->is_broken && !port->is_virtual ? &health_hardware : &health_breach;
}

static void judge_down(const struct patient *patient, struct findings *findings)
{
	const struct rule *rule = rule_for_down(patient);
	enum link_status status = patient->link.status;

	if (rule)
		health_say(findings, if_needed(patient, rule), patient, "%s",
			   rule == &health_unknown ? "still coming up" :
			   status == LINK_UNMANAGED ? "no subnet manager has made it active" :
			   status == LINK_DISABLED ? "its netdev is set down" :
			   status == LINK_LOST ? "down" : "never had a link");
}

static void judge_link(const struct patient *patient, struct findings *findings)
{
	const struct link_verdict *link = &patient->link;
	const struct rule *fault = link->is_broken ? &health_hardware : &health_breach;
	const char *times = how_often(link->flaps);

	switch (link->status) {
	case LINK_FINE:
	case LINK_UNREAD:
		break;
	case LINK_MEMBER_DOWN:
		health_say(findings, fault, patient, "%s of its bond is down", link->member->name);
		break;
	case LINK_FLAPPED:
		health_say(findings, fault, patient, "the link went down %s", times);
		break;
	case LINK_RETRAINED:
		health_say(findings, &health_warning, patient,
			   "the link went down %s while it was reconfigured", times);
		break;
	case LINK_CARRIER_DROPPED:
		health_say(findings, &health_warning, patient, "the carrier dropped %s", times);
		break;
	case LINK_CARRIER_BLIP:
		health_say(findings, &health_warning, patient,
			   "the carrier dropped %s, but not the link", times);
		break;
	default:
		judge_down(patient, findings);
	}
	if (link->cable.what)
		health_say(findings, link->cable.is_fault ? &health_hardware : &health_warning,
			   patient, "%s +%llu", link->cable.what, link->cable.count);
}

/* RoCE may be off on purpose, on a NIC that is for TCP. */
static void judge_access(const struct patient *patient, struct findings *findings)
{
	const struct port *port = patient->port;

	if (!link_is_up(&port->link) || !patient->is_for_jobs)
		return;
	if (port->roce_off)
		health_say(findings, is_demanded(patient) ? &health_breach : &health_warning,
			   patient, "RoCE is off");
	else if (!port->has_verbs)
		health_say(findings, &health_breach, patient,
			   "no uverbs device (modprobe ib_uverbs)");
	if (!port->has_mad && port->layer == LAYER_INFINIBAND)
		health_say(findings, &health_warning, patient, "no umad device (modprobe ib_umad)");
}

/* A stated rate takes the place of any comparison. */
static void judge_rate(const struct patient *patient, struct findings *findings)
{
	const struct link_verdict *link = &patient->link;
	const struct port *port = patient->port;
	u64 stated = patient->is_for_jobs ? patient->demand->mbits : 0;
	u64 wanted = stated ?: link->due_mbits;
	const struct rule *rule = wanted_rate(patient) || link->rate_is_fault ? &health_breach :
										&health_warning;

	if (!link_is_up(&port->link) || link->status == LINK_STARTING)
		return;
	if (port->rate.unknown && stated)
		health_say(findings, &health_unknown, patient, "its rate: %s", port->rate.unknown);
	else if (!port->rate.unknown && port->rate.mbits < wanted)
		health_say(findings, rule, patient, "%g Gb/s, not %g", port->rate.mbits / 1e3,
			   wanted / 1e3);
	else if (link->rate == RATE_ONE_LANE && !stated)
		health_say(findings, rule, patient, "the link has one lane");
}

/* A slot that is too slow was so from the start. */
static void judge_bus(const struct patient *patient, struct findings *findings)
{
	const struct bus_link *link = patient->link.bottleneck;
	char *now, *best;

	if (!link)
		return;
	now = bus_text(link->now);
	best = bus_text(bus_is_degraded(link) ? bus_best(link) : link->lower);
	health_say(findings, bus_is_degraded(link) ? &health_hardware : &health_warning, patient,
		   "PCIe at %s, not %s", now, best);
	free(now);
	free(best);
}

static void judge_counters(const struct patient *patient, struct findings *findings)
{
	u64 signals = link_is_up(&patient->port->link) ? ~0ULL :
							 SIGNALS_OF_FIRMWARE | SIG(BUS_FATAL);

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		const struct signal_limit *limit = &limits[i];
		u64 count = change_over_limit(&patient->values, limit);

		if (count && signals & BIT(limit->signal))
			health_say(findings, limit->is_fault ? &health_hardware : &health_warning,
				   patient, "%s +%llu", limit->what, count);
	}
}

static void judge_log(const struct patient *patient, struct findings *findings)
{
	for_each(event, patient->log)
		if (same_string(event->pci, patient->port->pci))
			health_say(findings, event->is_fatal ? &health_hardware : &health_warning,
				   patient, "%s", event->meaning);
}

static void name_saturated(const struct patient *patient, struct findings *findings)
{
	for_each(counter, &patient->port->counters[SOURCE_LINK])
		if (counter_is_saturated(SOURCE_LINK, counter) &&
		    signal_named(SOURCE_LINK, counter_name(counter))->signal != SIGNAL_WAITS)
			health_say(findings, &health_warning, patient,
				   "%s is at its maximum (perfquery -R)", counter->name);
}

static void name_unread(const struct patient *patient, struct findings *findings)
{
	const struct port *port = patient->port;
	const struct {
		const char *what, *why;
	} parts[] = {
		{ "its link's counters", port->counters[SOURCE_LINK].unknown },
		{ "some of its link's counters", port->counters[SOURCE_LINK].refused },
		{ "its flaps", port->counters[SOURCE_KERNEL].unknown },
		{ "its firmware's health", port->counters[SOURCE_DEVLINK].unknown },
		{ "its bus", port->bus.unknown },
	};

	if (link_is_up(&port->link) && port_is_elsewhere(port))
		health_say(findings, &health_unchecked, patient, "its cable (%s)", ELSEWHERE);
	for (size_t i = 0; i < ARRAY_SIZE(parts) && link_is_up(&port->link); i++) {
		if (worker_failed(parts[i].why)) {
			health_say(findings, &health_unknown, patient, "%s: %s", parts[i].what,
				   parts[i].why);
			return;
		}
		if (parts[i].why)
			health_say(findings, &health_unchecked, patient, "%s", parts[i].what);
	}
}

void health_port_judge(const struct patient *patient, struct findings *findings)
{
	judge_adapter(patient, findings);
	judge_link(patient, findings);
	judge_access(patient, findings);
	judge_rate(patient, findings);
	judge_bus(patient, findings);
	judge_counters(patient, findings);
	judge_log(patient, findings);
	if (patient->is_for_jobs)
		health_audit(patient, findings);
	name_saturated(patient, findings);
	name_unread(patient, findings);
}
