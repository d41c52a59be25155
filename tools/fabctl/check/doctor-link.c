// SPDX-License-Identifier: GPL-2.0
/* The doctor's rules for the adapter, its bus and its link. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "check/doctor-rules.h"
#include "host/errand.h"
#include "roce/path.h"

#define MANY_ERRORS	10	/* on a link; fewer count only beside loss */
#define LOSSES_PER_ERROR 100	/* what follows a damaged packet is out of sequence */

static bool has_level(const struct tallies *tallies, enum signal signal)
{
	return tallies->of[signal].total && tallies->of[signal].total != NONE;
}

void adapter_failed(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct port_view *port = seen->port;

	if (port->gone)
		say(diagnosis, "The device has gone: it failed, or its driver was unloaded.");
	else if (port->hung)
		say(diagnosis, "The card does not answer: a query of its counters hangs.");
	else if (moved(seen, SIG(BUS_FATAL)))
		say(diagnosis, "PCIe reported a fatal error.");
	else if (has_level(seen->tallies, SIGNAL_FIRMWARE_DOWN))
		say(diagnosis, "The firmware has failed, and has not recovered.");
	else if (moved(seen, SIGNALS_OF_FIRMWARE))
		say(diagnosis, "The firmware reported an error.");
	else if (port->reloaded)
		say(diagnosis, "The device was reset: it recovered, or its driver was reloaded.");
	if (diagnosis->message && port->qps.count)
		name_stranded(seen, diagnosis);
}

bool was_up(const struct port_view *port, const struct tallies *tallies)
{
	return port->best_mbits || has_level(tallies, SIGNAL_CARRIER_FOUND) ||
	       (port->layer == LAYER_INFINIBAND && (has_level(tallies, SIGNAL_FLAPS) ||
						    has_level(tallies, SIGNAL_RECEIVED_BYTES)));
}

static bool no_port_is_up(const struct host_view *view)
{
	for_each(port, &view->ports)
		if (port->link.unknown || link_is_up(&port->link))
			return false;
	return true;
}

/* One that has never had a link, and that nobody uses, is a spare. */
static bool is_missed(const struct symptoms *seen)
{
	const struct port_view *port = seen->port;

	if (count_qps(seen, is_in_use) || count_qps(seen, has_just_failed) ||
	    no_port_is_up(seen->view))
		return true;
	return !port->is_virtual && (was_up(port, seen->tallies) || port->link.state > LINK_DOWN ||
				     (seen->settings && has_address(seen->settings)));
}

static void say_why_down(const struct symptoms *seen, struct diagnosis *diagnosis, u64 flaps)
{
	const struct port_link *link = &seen->port->link;

	if (link_is_waiting(link)) {
		say(diagnosis, "The cable works, but no subnet manager has made the port active.");
		diagnosis->remedy = "See that a subnet manager runs on this fabric: 'sminfo'.";
	} else if (flaps) {
		say(diagnosis, "The link has just gone down.");
	} else if (was_up(seen->port, seen->tallies)) {
		say(diagnosis, "The link is down, and was up before.");
	} else {
		say(diagnosis, "The link is down, and has not been up since its driver loaded.");
	}
}

bool wire_was_up(const struct port_view *port, const struct wire *wire)
{
	char *name = xasprintf("%s/carrier_up_count", wire->name);
	bool has = false;

	for_each(count, &port->counts[FROM_KERNEL])
		has |= !strcmp(count->name, name) && count->total;
	free(name);
	return has;
}

void link_down(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 flaps = MAX(moved(seen, SIG(FLAPS)), moved(seen, SIG(CARRIER_LOST)));
	const struct port_view *port = seen->port;

	if (port->link.unknown || seen->explained ||
	    (port->is_virtual && !port->qps.count && !no_port_is_up(seen->view)))
		return;
	if (!link_is_up(&port->link)) {
		if (!flaps && !is_missed(seen))
			return;
		say_why_down(seen, diagnosis, flaps);
	} else {
		for_each(wire, &port->link.wires)
			if (!wire->up && wire_was_up(port, wire))
				say(diagnosis, "The member %s of its bond is down.", wire->name);
		if (flaps && !diagnosis->message)
			say(diagnosis, "The link went down %s, and is up again.%s",
			    how_often(flaps),
			    seen->link ? " A change of PFC or of the MTU does that too." : "");
	}
	if (diagnosis->message && port->qps.count)
		name_stranded(seen, diagnosis);
}

void bad_cable(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 errors = moved(seen, SIG(DAMAGED) | SIG(SYMBOLS)), lost = moved(seen, SIGNALS_OF_LOSS);
	bool explains_loss = lost && lost / LOSSES_PER_ERROR < errors;

	if (!moved(seen, SIG(LINK_FAULTS)) && !explains_loss && errors < MANY_ERRORS)
		return;
	say(diagnosis, "Data arrives damaged%s, so the cable or its optics are bad.",
	    explains_loss ? " and is sent again" : "");
	if (!explains_loss) {
		diagnosis->severity = SEVERITY_WARNING;
		diagnosis->explains = 0;
	}
}

/* Nothing can be done for a card that is itself too slow for its port. */
void slow_bus(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct port_view *port = seen->port;
	const struct bus_link *link = bus_bottleneck(&port->bus, port->rate.mbits);
	char *now, *best;
	bool by_slot;

	if (!link || port->is_virtual || port->rate.unknown)
		return;
	by_slot = !bus_is_degraded(link);
	now = bus_text(link->now);
	best = bus_text(by_slot ? link->lower : bus_best(link));
	say(diagnosis, "The PCIe link of %s runs at %s, %s %s.", link->pci, now,
	    by_slot ? "the most that its slot can do, and not at" : "though both ends can do",
	    best);
	say(diagnosis, "That carries %llu of the port's %g Gb/s.", bus_mbits(link->now) / 1000,
	    port->rate.mbits / 1e3);
	free(now);
	free(best);
}

static bool is_alike(const struct port_view *a, const struct port_view *b)
{
	return same_string(a->model, b->model) && a->layer == b->layer && !b->rate.unknown &&
	       a->link.wires.count == b->link.wires.count && !b->link.default_route;
}

u64 rate_of_its_like(const struct host_view *view, const struct port_view *port, size_t least)
{
	size_t faster = 0, others = 0;
	u64 usual = NONE;

	if (port->rate.unknown || port->link.default_route)
		return 0;
	for_each(other, &view->ports) {
		if (!is_alike(port, other))
			continue;
		if (other->rate.mbits > port->rate.mbits)
			usual = MIN(usual, other->rate.mbits);
		faster += other->rate.mbits > port->rate.mbits;
		others += other->rate.mbits <= port->rate.mbits;
	}
	return others == 1 && faster >= least ? usual : 0;
}

/* A switch may be slower than the card on purpose, so only its like can tell. */
void slow_link(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct port_view *port = seen->port;
	u64 mbits = port->rate.mbits, usual = rate_of_its_like(seen->view, port, 2);

	if (port->rate.unknown || port->is_virtual || seen->explained & EXPLAINS_DAMAGE)
		return;
	if (port->best_mbits > mbits)
		say(diagnosis, "The link has come back at %g Gb/s, and had %g.", mbits / 1e3,
		    port->best_mbits / 1e3);
	else if (usual)
		say(diagnosis, "The link runs at %g Gb/s, and the others like it at %g.",
		    mbits / 1e3, usual / 1e3);
	else if (port->rate.lanes == 1)
		say(diagnosis, "The link runs on one lane, at %g Gb/s.", mbits / 1e3);
}

/* What a driver simply lacks is only a blind spot. */
void unread(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct port_view *port = seen->port;
	const struct {
		const char *what, *why;
		bool is_needed;
	} parts[] = {
		{ "counters", port->counts[FROM_RDMA].unknown, true },
		{ "state", port->link.unknown, true },
		{ "link's counters", port->counts[FROM_LINK].unknown },
		{ "firmware's health", port->counts[FROM_DEVLINK].unknown },
		{ "queue pairs", port->qps.unknown },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts) && !port->hung && !port->gone; i++) {
		const char *why = parts[i].why;

		if (!why || !(parts[i].is_needed || errand_failed(why)))
			continue;
		say(diagnosis, "Its %s could not be read: %s.", parts[i].what, why);
		if (!errand_failed(why))
			diagnosis->remedy = "Look at 'dmesg'.";
		return;
	}
}
