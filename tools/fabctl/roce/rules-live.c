// SPDX-License-Identifier: GPL-2.0
/* Rules for what happens on a link: its counters, and what the switch advertises. */

#include "roce/rules.h"

/* Returns @reading if it was taken and is known, or else NULL. */
#define known(reading)	({ typeof(reading) r_ = (reading); r_ && !r_->unknown ? r_ : NULL; })

/* Traffic on another lossless priority is a note, and only if a priority is stated. */
static struct finding *add_stray(const struct audit *audit, const char *verb, u64 rdma,
				 const u64 *bytes)
{
	u64 expected = BIT(audit->target.priority);
	u64 lossy = roce_stray_priority(expected | audit->link->pfc.priorities, rdma, bytes);
	struct finding *finding;
	u64 stray = lossy;

	if (stray == NONE && audit->config->priority != NONE)
		stray = roce_stray_priority(expected, rdma, bytes);
	if (stray == NONE)
		return NULL;
	finding = audit_add(audit, "%s %s RDMA on priority %llu, not %llu.", audit->name, verb,
			    stray, audit->target.priority);
	finding->downgraded = lossy == NONE;
	return finding;
}

static void traffic(const struct audit *audit)
{
	const struct roce_traffic *link = known(audit->link->traffic);
	const struct roce_traffic *own = known(audit->port->traffic ?: link);
	struct finding *finding;

	if (!link || !own || audit->link->pfc.unknown || !priority_matters(audit))
		return;
	finding = add_stray(audit, "sends", own->rdma_tx, link->tx);
	if (finding)
		audit_fix_verbs(audit, finding);
	finding = add_stray(audit, "receives", own->rdma_rx, link->rx);
	if (finding)
		finding->advice = "Check the peers, and that the switch keeps their DSCP and PCP.";
}

/* Discards on another lossless priority are a note, since storage may be using it. */
static void discards(const struct audit *audit)
{
	const struct roce_traffic *counted = known(audit->link->traffic);

	for (u64 i = 0; counted && i < PRIORITIES; i++) {
		u64 count = counted->discards[i];

		if (!roce_has_pfc(audit->link, i) || !count || count == NONE)
			continue;
		audit_add(audit, "%s dropped %llu packet%s of priority %llu.", audit->name, count,
			  plural(count), i)->downgraded = i != audit->target.priority;
	}
}

static void pause_storm(const struct audit *audit)
{
	const struct roce_traffic *counted = known(audit->link->traffic);

	if (counted && counted->storms && counted->storms != NONE)
		audit_add(audit, "The stall watchdog of %s fired %llu time%s.", audit->name,
			  counted->storms, plural(counted->storms));
}

/* If only this host lacks PFC on RoCE's priority, "pfc-off" reports the error. */
static void switch_pfc(const struct audit *audit)
{
	__autofree char *ours = NULL, *theirs = NULL;
	const struct roce_peer *peer = known(audit->link->peer);
	const struct roce_pfc *pfc = &audit->link->pfc;
	bool suits_roce;

	if (!peer || peer->pfc == NONE || pfc->unknown)
		return;
	suits_roce = peer->pfc & BIT(audit->target.priority) || !wants_pfc(audit);
	if (peer->pfc == pfc->priorities && suits_roce)
		return;
	ours = roce_priorities_text(pfc->priorities);
	theirs = roce_priorities_text(peer->pfc);
	audit_add(audit, "The switch%s%s advertises PFC on %s, and %s has it on %s.",
		  peer->name ? " " : "", peer->name ?: "", theirs, audit->name,
		  ours)->downgraded = suits_roce;
}

static void switch_priority(const struct audit *audit)
{
	const struct roce_peer *peer = known(audit->link->peer);
	u64 priority;

	if (!peer || peer->app.unknown || !priority_matters(audit))
		return;
	priority = peer->app.dscp[audit->target.dscp];
	if (priority == NONE)
		priority = peer->app.roce;
	if (priority != NONE && priority != audit->target.priority)
		audit_add(audit, "The switch%s%s of %s advertises RoCE on priority %llu, not %llu.",
			  peer->name ? " " : "", peer->name ?: "", audit->name, priority,
			  audit->target.priority);
}

const struct roce_rule roce_live_rules[] = {
	ROCE_RULE("traffic", ERROR, traffic, "The configured path is not used."),
	ROCE_RULE("discards", ERROR, discards, "The path is not lossless.",
		  "Check that the switch honours PFC, and that the cable length is set."),
	ROCE_RULE("pause-storm", ERROR, pause_storm, "The NIC then drops packets.",
		  "It could not deliver packets to the host, so check PCIe and memory."),
	ROCE_RULE("switch-pfc", ERROR, switch_pfc, "One side ignores the other's pause frames.",
		  "Change the host or the switch."),
	ROCE_RULE("switch-priority", ERROR, switch_priority,
		  "The two sides pause different queues.", "Change the host or the switch."),
	{}
};
