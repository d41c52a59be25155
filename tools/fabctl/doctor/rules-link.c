// SPDX-License-Identifier: GPL-2.0
/* The doctor's rules for the adapter, its bus and its link. */

#include <stdlib.h>

#include "doctor/rules.h"
#include "kernel/worker.h"

static void say_reloaded(struct diagnosis *diagnosis)
{
	say(diagnosis, "The device was reset: it recovered, or its driver was reloaded.");
	downgrade(diagnosis, SEVERITY_WARNING, diagnosis->explains,
		  "If nobody reloaded it, see 'dmesg' and 'devlink health'.");
}

static void firmware_warnings(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	if (moved(seen, SIG(FIRMWARE_REPORTS))) {
		say(diagnosis, "The firmware reported a problem, and goes on working.");
		downgrade(diagnosis, SEVERITY_WARNING, 0,
			  "'dmesg' has its cause and its severity. It may be heat.");
	} else if (seen->verdict.firmware_uncleared) {
		say(diagnosis, "The firmware failed earlier, and answers again.");
		downgrade(diagnosis, SEVERITY_WARNING, 0,
			  "Clear that with 'devlink health recover pci/ADDRESS reporter fw_fatal', which resets the NIC.");
	}
}

void adapter_failed(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct port *port = seen->port;

	if (port->gone)
		say(diagnosis, "The device has gone: it failed, or its driver was unloaded.");
	else if (port->hung)
		say(diagnosis, "The NIC does not answer: a query of its counters hangs.");
	else if (moved(seen, SIG(BUS_FATAL)))
		say(diagnosis, "PCIe reported a fatal error.");
	else if (seen->verdict.firmware_failed)
		say(diagnosis, "The firmware has failed, and has not recovered.");
	else if (moved(seen, SIG(FIRMWARE_FATAL)))
		say(diagnosis, "The firmware reported an error.");
	else if (port->reloaded)
		say_reloaded(diagnosis);
	if (!diagnosis->message)
		firmware_warnings(seen, diagnosis);
	else if (port->qps.count)
		name_stranded(seen, diagnosis);
}

static bool no_port_is_up(const struct host_sample *sample, bool with_functions)
{
	for_each(port, &sample->ports)
		if ((with_functions || !port->is_virtual) &&
		    (port->link.unknown || link_is_up(&port->link)))
			return false;
	return true;
}

static bool has_users(const struct symptoms *seen)
{
	return count_qps(seen, is_in_use) || count_qps(seen, has_just_failed);
}

/* A spare port, an ignored one, and a function beside its parent matter only if they are used. */
static bool link_matters(const struct symptoms *seen)
{
	if (has_users(seen))
		return true;
	if (seen->config->ignore == CONFIG_YES)
		return false;
	if (no_port_is_up(seen->sample, true))
		return true;
	if (!seen->port->is_virtual)
		return seen->verdict.status != LINK_SPARE;
	return no_port_is_up(seen->sample, false) &&
	       (link_is_up(&seen->port->link) ||
		link_of_function_is_lost(seen->port, &seen->verdict));
}

static void say_why_down(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct link_verdict *link = &seen->verdict;

	if (link_is_waiting(&seen->port->link)) {
		say(diagnosis, "The cable works, but no subnet manager has made the port active.");
		diagnosis->advice = "See that a subnet manager runs on this fabric: 'sminfo'.";
	} else if (link->member) {
		say(diagnosis, "The member %s of its bond is down.", link->member->name);
	} else if (link->status == LINK_DISABLED) {
		say(diagnosis, "The link is down, because its netdev was set down.");
		diagnosis->advice = "Bring it up with 'ip link set NETDEV up'.";
	} else if (!was_up(seen->port, seen->values)) {
		say(diagnosis, "The link is down, and has not been up since its driver loaded.");
	} else if (link->flaps) {
		say(diagnosis, "The link has just gone down.");
	} else {
		say(diagnosis, "The link is down, and was up before.");
	}
	if (link->may_come_up) {
		say(diagnosis, "It may still be coming up, after the boot or a change.");
		downgrade(diagnosis, SEVERITY_UNKNOWN, diagnosis->explains,
			  "Try again in a minute. If it stays down, check the cable, the switch's port and any subnet manager.");
	} else if (link->status == LINK_UNCABLED && !has_users(seen)) {
		say(diagnosis, "Every other NIC of its model has more links.");
		diagnosis->severity = SEVERITY_WARNING;
	}
}

/* Beside other ports, it may be for TCP. */
static void say_roce_is_off(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	bool has_other = false;

	for_each(port, &seen->sample->ports)
		has_other |= link_is_up(&port->link) && !port->roce_off;
	say(diagnosis, "The link is up, but RoCE is off, so the port carries no RDMA.");
	downgrade(diagnosis, has_other ? SEVERITY_NOTE : SEVERITY_ERROR, 0,
		  "To use it, set enable_roce with 'devlink dev param set', and reload the device.");
}

void link_down(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const char *times = how_often(seen->verdict.flaps);

	if (seen->explained || !link_matters(seen))
		return;
	switch (seen->verdict.status) {
	case LINK_FINE:
		if (seen->port->roce_off)
			say_roce_is_off(seen, diagnosis);
		return;
	case LINK_UNREAD:
		return;
	case LINK_FLAPPED:
		say(diagnosis, "The link went down %s, and is up again.", times);
		break;
	case LINK_RETRAINED:
		say(diagnosis, "The link went down %s while it was reconfigured, and is up again.",
		    times);
		downgrade(diagnosis, SEVERITY_NOTE, EXPLAINS_LOSS | EXPLAINS_DAMAGE, NULL);
		return;
	case LINK_CARRIER_DROPPED:
		say(diagnosis, "The carrier dropped %s. Tuning the netdev does that too.", times);
		downgrade(diagnosis, moved(seen, SIGNALS_OF_LOSS | SIGNALS_OF_FAILURE) ?
			  SEVERITY_WARNING : SEVERITY_NOTE, EXPLAINS_LOSS, diagnosis->advice);
		return;
	case LINK_CARRIER_BLIP:
		say(diagnosis, "The carrier dropped %s, as when the netdev is tuned.", times);
		say(diagnosis, "The link stayed up.");
		downgrade(diagnosis, SEVERITY_NOTE, 0, NULL);
		return;
	default:
		say_why_down(seen, diagnosis);
	}
	if (seen->port->qps.count)
		name_stranded(seen, diagnosis);
}

void bad_cable(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct cable_errors *errors = &seen->verdict.cable;

	if (!errors->what)
		return;
	say(diagnosis, "Data arrives damaged%s, so the cable or its optics are bad.",
	    errors->explain_loss ? " and is sent again" : "");
	if (!errors->explain_loss)
		downgrade(diagnosis, SEVERITY_WARNING, 0, diagnosis->advice);
}

/* Nothing can be done for a NIC that is itself too slow for its port. */
void slow_bus(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct bus_link *link = seen->verdict.bottleneck;
	char *now, *best;
	bool by_slot;

	if (!link || !link_matters(seen))
		return;
	by_slot = !bus_is_degraded(link);
	now = bus_text(link->now);
	best = bus_text(by_slot ? link->lower : bus_best(link));
	say(diagnosis, "The PCIe link of %s runs at %s, %s %s.", link->pci, now,
	    by_slot ? "the most that its slot can do, and not at" : "though both ends can do",
	    best);
	say(diagnosis, "That carries %llu of the port's %g Gb/s.", bus_mbits(link->now) / 1000,
	    seen->port->rate.mbits / 1e3);
	free(now);
	free(best);
}

void slow_link(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	double gbits = seen->port->rate.mbits / 1e3, due = seen->verdict.due_mbits / 1e3;

	if (seen->explained & EXPLAINS_DAMAGE || !link_matters(seen))
		return;
	if (seen->verdict.rate == RATE_FELL)
		say(diagnosis, "The link has come back at %g Gb/s, and had %g.", gbits, due);
	else if (seen->verdict.rate == RATE_BELOW_ITS_LIKE)
		say(diagnosis, "The link runs at %g Gb/s, and the others like it at %g.", gbits,
		    due);
	else if (seen->verdict.rate == RATE_ONE_LANE)
		say(diagnosis, "The link runs on one lane, at %g Gb/s.", gbits);
}

/* What a driver simply lacks is only a blind spot. */
void unread(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct port *port = seen->port;
	const struct {
		const char *what, *why;
		bool is_needed;
	} parts[] = {
		{ "counters", port->counters[SOURCE_RDMA].unknown, true },
		{ "state", port->link.unknown, true },
		{ "link's counters", port->counters[SOURCE_LINK].unknown },
		{ "firmware's health", port->counters[SOURCE_DEVLINK].unknown },
		{ "QPs", port->qps.unknown },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts) && !port->hung && !port->gone; i++) {
		const char *why = parts[i].why;

		if (!why || !(parts[i].is_needed || worker_failed(why)))
			continue;
		say(diagnosis, "Its %s could not be read: %s.", parts[i].what, why);
		if (!worker_failed(why))
			diagnosis->advice = "Look at 'dmesg'.";
		return;
	}
}
