// SPDX-License-Identifier: GPL-2.0
/* Rules for what really happens on a link: its counters, and what the switch advertises. */

#include <stdlib.h>

#include "roce/rules.h"
#include "roce/settings.h"

static const struct roce_traffic *traffic_of(const struct roce_traffic *traffic)
{
	return traffic && !traffic->unknown ? traffic : NULL;
}

/* Another lossless priority is worth a note if a certain one is wanted. */
static struct finding *found_stray(const struct audit *audit, struct findings *findings,
				   const struct rule *rule, const char *verb, u64 rdma,
				   const u64 *bytes)
{
	u64 wanted = BIT(audit->target.priority);
	u64 lossy = roce_stray_priority(wanted | audit->link->pfc.priorities, rdma, bytes);
	u64 stray = lossy;
	struct finding *finding;

	if (stray == NONE && audit->config->priority != NONE)
		stray = roce_stray_priority(wanted, rdma, bytes);
	if (stray == NONE)
		return NULL;
	finding = found(findings, rule, audit->name, "%s %s RDMA on priority %llu, not %llu.",
			audit->name, verb, stray, audit->target.priority);
	finding->downgraded = lossy == NONE;
	return finding;
}

static void traffic(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_traffic *link = traffic_of(audit->link->traffic);
	const struct roce_traffic *own = traffic_of(audit->port->traffic ?: link);
	struct finding *finding;

	if (!link || !own || audit->link->pfc.unknown || !priority_matters(audit))
		return;
	finding = found_stray(audit, findings, rule, "sends", own->rdma_tx, link->tx);
	if (finding)
		audit_fix_verbs(audit, finding);
	finding = found_stray(audit, findings, rule, "receives", own->rdma_rx, link->rx);
	if (finding)
		finding->advice = "Check the peers, and whether the switch keeps their marks.";
}

/* Those of another priority with PFC may be storage's. */
static void discards(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_traffic *counted = traffic_of(audit->link->traffic);

	for (u64 i = 0; counted && i < PRIORITIES; i++) {
		u64 count = counted->discards[i];

		if (roce_has_pfc(audit->link, i) && count && count != NONE)
			found(findings, rule, audit->name,
			      "%s dropped %llu packet%s of priority %llu.", audit->name, count,
			      plural(count), i)
				->downgraded = i != audit->target.priority;
	}
}

static void pause_storm(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_traffic *counted = traffic_of(audit->link->traffic);

	if (counted && counted->storms && counted->storms != NONE)
		found(findings, rule, audit->name, "The stall watchdog of %s fired %llu time%s.",
		      audit->name, counted->storms, plural(counted->storms));
}

static const struct roce_peer *peer_of(const struct audit *audit)
{
	const struct roce_peer *peer = audit->link->peer;

	return peer && !peer->unknown ? peer : NULL;
}

/* If it is this host that is wrong about RoCE's priority, another rule says so. */
static void switch_pfc(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_peer *peer = peer_of(audit);
	const struct roce_pfc *pfc = &audit->link->pfc;
	bool theirs_has;
	char *ours, *theirs;

	if (!peer || peer->pfc == NONE || pfc->unknown)
		return;
	theirs_has = peer->pfc & BIT(audit->target.priority);
	if (peer->pfc == pfc->priorities && (theirs_has || !wants_pfc(audit)))
		return;
	ours = roce_priorities_text(pfc->priorities);
	theirs = roce_priorities_text(peer->pfc);
	found(findings, rule, audit->name,
	      "The switch%s%s advertises PFC on %s, and %s has it on %s.", peer->name ? " " : "",
	      peer->name ?: "", theirs, audit->name, ours)
		->downgraded = theirs_has || !wants_pfc(audit);
	free(ours);
	free(theirs);
}

static void switch_priority(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_peer *peer = peer_of(audit);
	u64 priority;

	if (!peer || peer->app.unknown || !priority_matters(audit))
		return;
	priority = peer->app.dscp[audit->target.dscp];
	if (priority == NONE)
		priority = peer->app.roce;
	if (priority != NONE && priority != audit->target.priority)
		found(findings, rule, audit->name,
		      "The switch%s%s of %s advertises RoCE on priority %llu, not %llu.",
		      peer->name ? " " : "", peer->name ?: "", audit->name, priority,
		      audit->target.priority);
}

const struct rule roce_live_rules[] = {
	{ "traffic", SEVERITY_ERROR, traffic, NULL, "The path that is set up goes unused." },
	{ "discards", SEVERITY_ERROR, discards,
	  "See that the switch honours PFC, and that the cable length is set.",
	  "The path is not lossless." },
	{ "pause-storm", SEVERITY_ERROR, pause_storm,
	  "The NIC could not deliver to the host, so look at PCIe and memory.",
	  "It then drops packets." },
	{ "switch-pfc", SEVERITY_ERROR, switch_pfc, "Change one of the two.",
	  "One side ignores the other's pauses." },
	{ "switch-priority", SEVERITY_ERROR, switch_priority, "Change one of the two.",
	  "The two pause different queues." },
	{}
};
