// SPDX-License-Identifier: GPL-2.0
/* Rules for what a lossless priority needs on the NIC: a class, a buffer, CNPs and a watchdog. */

#include <string.h>
#include <sys/param.h>

#include "kernel/roce.h"
#include "roce/queues.h"
#include "roce/rules.h"

static bool same_values(const u64 *a, const u64 *b)
{
	return !memcmp(a, b, PRIORITIES * sizeof(*a));
}

/* Appends "KEY INDEX:VALUE..." for the values that differ, if any do. */
static void append_changes(char **text, const char *key, const u64 *old, const u64 *new)
{
	if (!same_values(old, new))
		append_item(text, " ", "%s", key);
	for (int i = 0; i < PRIORITIES; i++)
		if (old[i] != new[i])
			append(text, " %d:%llu", i, new[i]);
}

/* The command sets all shares, since dcb rejects those that some kernels show for other classes. */
static void set_classes(const struct audit *audit, struct finding *finding)
{
	__autofree char *text = NULL;
	const struct roce_config *config = audit->config;
	const struct roce_ets *now = &audit->link->ets;
	u64 old = now->prio_tc[audit->target.priority], class;
	struct roce_link fixed = *audit->link;

	if (!queue_fix_classes(&fixed, audit->target.priority)) {
		finding->advice = "No class is free, so rearrange the classes with 'dcb ets set'.";
		return;
	}
	class = fixed.ets.prio_tc[audit->target.priority];
	append_changes(&text, "prio-tc", now->prio_tc, fixed.ets.prio_tc);
	if (fixed.ets.tsa[class] != now->tsa[class])
		append(&text, " tc-tsa %llu:ets", class);
	append_item(&text, " ", "tc-bw all:0");
	for (int i = 0; i < PRIORITIES; i++)
		if (fixed.ets.tc_bw[i])
			append(&text, " %d:%llu", i, fixed.ets.tc_bw[i]);
	audit_add_dcb(audit, finding, "ets set", "%s", text);
	if (class != old ? same_values(config->prio_tc, now->prio_tc) : !config->tc_share[old])
		audit_blame_profile(finding);
}

static bool class_is_shared(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return wants_pfc(audit) && !link->pfc.unknown && !link->ets.unknown &&
	       queue_lossy_sharers(link, link->ets.prio_tc, audit->target.priority);
}

static struct finding *add_shared(const struct audit *audit, const char *what, const u64 *map)
{
	u64 priority = audit->target.priority;
	u64 sharers = queue_lossy_sharers(audit->link, map, priority);
	__autofree char *others = roce_priorities_text(sharers);

	return audit_add(audit, "On %s, priority %llu shares %s %llu with lossy %s %s.",
			 audit->name, priority, what, map[priority],
			 sharers & (sharers - 1) ? "priorities" : "priority", others);
}

static void class_shared(const struct audit *audit)
{
	if (class_is_shared(audit))
		set_classes(audit, add_shared(audit, "class", audit->link->ets.prio_tc));
}

/* Shares that came from the switch by DCBX are its operator's choice, and so a note. */
static void class_starved(const struct audit *audit)
{
	const struct roce_link *link = audit->link;
	u64 priority = audit->target.priority;
	struct finding *finding;

	if (link->ets.unknown || audit->path.priority != priority || class_is_shared(audit) ||
	    !queue_class_starved(link, priority))
		return;
	finding = audit_add(audit, "On %s, class %llu of priority %llu has no bandwidth share.",
			    audit->name, link->ets.prio_tc[priority], priority);
	finding->downgraded = !wants_pfc(audit) ||
			      roce_dcbx_owner(audit->host, link) == DCBX_FIRMWARE;
	set_classes(audit, finding);
}

static void class_limited(const struct audit *audit)
{
	const struct roce_link *link = audit->link;
	u64 class = link->ets.prio_tc[audit->target.priority];

	if (link->ets.unknown || link->rates.unknown || !link->rates.mbits[class] ||
	    *audit->config->tc_rate != NONE)
		return;
	audit_add_dcb(audit, audit_add(audit, "%s limits class %llu to %llu Mb/s.", audit->name,
				       class, link->rates.mbits[class]),
		      "maxrate set", "tc-maxrate %llu:0", class);
}

static bool buffer_is_shared(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return queue_lossy_sharers(link, link->buffers.prio_buffer, audit->target.priority);
}

/* @link is the audit's, perhaps with a longer cable. */
static void set_buffers(const struct audit *audit, struct finding *finding,
			const struct roce_link *link)
{
	const struct roce_buffers *now = &link->buffers, *last = now;
	struct roce_buffers stages[MAX_BUFFER_STAGES];
	struct roce_link fixed = *link;
	size_t count;

	if (!queue_fix_buffers(&fixed, audit->target.priority)) {
		finding->advice = "No buffer has room, so rearrange them with 'dcb buffer set'.";
		return;
	}
	count = queue_buffer_stages(link, &fixed.buffers, stages);
	for (size_t i = 0; i < count; last = &stages[i++]) {
		__autofree char *text = NULL;

		append_changes(&text, "buffer-size", last->buffer_size, stages[i].buffer_size);
		append_changes(&text, "prio-buffer", last->prio_buffer, stages[i].prio_buffer);
		if (text)
			audit_add_dcb(audit, finding, "buffer set", "%s", text);
	}
	if (buffer_is_shared(audit) ? same_values(audit->config->prio_buffer, now->prio_buffer) :
				      same_values(audit->config->buffer_size, now->buffer_size))
		audit_blame_profile(finding);
}

static void buffer_shared(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	if (is_lossless(audit) && !link->buffers.unknown && buffer_is_shared(audit))
		set_buffers(audit, add_shared(audit, "buffer", link->buffers.prio_buffer), link);
}

static void buffer_small(const struct audit *audit)
{
	const struct roce_link *link = audit->link;
	u64 buffer = link->buffers.prio_buffer[audit->target.priority];
	struct finding *finding;

	if (!is_lossless(audit) || !queue_buffer_small(link, audit->target.priority) ||
	    buffer_is_shared(audit))
		return;
	finding = audit_add(audit, "On %s, buffer %llu has %llu bytes, and the link needs %llu.",
			    audit->name, buffer, link->buffers.buffer_size[buffer],
			    queue_min_buffer(link));
	finding->downgraded = queue_firmware_layout(link);
	if (finding->downgraded)
		finding->advice = "If nobody has set the buffers, leave them to the firmware.";
	set_buffers(audit, finding, link);
}

/* The driver rejects a cable length for which the host has set too small a buffer. */
static void cable_length(const struct audit *audit)
{
	struct roce_link link = *audit->link;
	u64 cable = audit->config->cable;
	struct finding *finding;

	if (!is_lossless(audit) || cable == NONE || link.pfc.cable >= cable)
		return;
	finding = audit_add(audit, "%s allows for %llu m of cable, and the profile says %llu.",
			    audit->name, link.pfc.cable, cable);
	link.pfc.cable = cable;
	if (queue_buffer_small(&link, audit->target.priority))
		set_buffers(audit, finding, &link);
	if (!finding->advice)
		audit_add_dcb(audit, finding, "pfc set", "delay %llu", cable);
}

static void set_cnp(const struct audit *audit, struct finding *finding)
{
	const struct roce_link *link = audit->link;
	u64 dscp = link->cnp.dscp, priority = link->cnp.priority;
	struct roce_link fixed = *link;

	if (!queue_fix_cnp(audit->port, &fixed, &audit->target, true)) {
		finding->downgraded = true;
		finding->advice = "Leave one priority without PFC for the CNPs.";
		return;
	}
	if (fixed.app.dscp[dscp] != link->app.dscp[dscp])
		audit_add_dcb(audit, finding, "app add", "dscp-prio %llu:%llu", dscp,
			      fixed.app.dscp[dscp]);
	if (fixed.cnp.dscp != dscp)
		audit_add_command(finding, "echo %llu >" CC_DIR "/" CC_CNP_DSCP, fixed.cnp.dscp,
				  audit->pci);
	if (fixed.cnp.priority != priority)
		audit_add_command(finding, "echo %llu >" CC_DIR "/" CC_CNP_PRIORITY,
				  fixed.cnp.priority, audit->pci);
	if ((fixed.cnp.dscp != dscp && audit->config->cnp_dscp == dscp) ||
	    (fixed.cnp.priority != priority &&
	     audit->config->cnp_priority == MIN(priority, CNP_SAME)))
		audit_blame_profile(finding);
}

/* If all traffic takes priority 0, as on many lossy hosts, the CNPs have no other choice. */
static void cnp_priority(const struct audit *audit)
{
	const struct roce_link *link = audit->link;
	const struct roce_cnp *cnp = &link->cnp;
	u64 by_dscp = roce_trust(link) == TRUST_DSCP ?
		      roce_path_of(audit->port, link, cnp->dscp << 2).priority : NONE;
	struct finding *finding;

	if (cnp->unknown || !may_use_dcqcn(audit->config) || link->app.unknown ||
	    (roce_trust(link) == TRUST_PCP && !roce_is_on_vlan(audit->port)))
		return;
	if (queue_delays_cnps(link, &audit->target, by_dscp))
		finding = audit_add(audit, "%s sends CNPs with DSCP %llu, on priority %llu.",
				    audit->name, cnp->dscp, by_dscp);
	else if (queue_delays_cnps(link, &audit->target, cnp->priority))
		finding = audit_add(audit, "%s sends CNPs on priority %llu.", audit->name,
				    cnp->priority);
	else if (cnp->priority == NONE && roce_is_on_vlan(audit->port))
		finding = audit_add(audit, "%s sends CNPs on the data's priority.", audit->name);
	else
		return;
	finding->downgraded = !wants_pfc(audit) || (!link->dcqcn.unknown && !link->dcqcn.receiver);
	set_cnp(audit, finding);
}

static void watchdog_off(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	if (link->watchdog.unknown || link->watchdog.milliseconds ||
	    audit->config->watchdog != NONE ||
	    (!roce_has_pause(link) && (link->pfc.unknown || !link->pfc.priorities)))
		return;
	audit_add_command(audit_add(audit, "%s has its stall watchdog off.", audit->name),
			  "ethtool --set-tunable %s pfc-prevention-tout %d", audit->dev,
			  DEFAULT_WATCHDOG);
}

static void edpm(const struct audit *audit)
{
	const struct roce_edpm *state = audit->link->edpm;
	struct finding *finding;

	if (!state || state->unknown || !is_lossless(audit))
		return;
	if (state->off_reason) {
		finding = audit_add(audit, "%s has EDPM off: %s.", audit->name, state->off_reason);
		finding->downgraded = true;
	} else if (!(state->classes & BIT(state->roce_class))) {
		finding = audit_add(audit, "%s's EDPM ignores PFC in RoCE's class %llu.",
				    audit->name, state->roce_class);
		finding->advice = "Stop all RDMA users first, since this takes the link down.";
		audit_add_command(finding, "echo %s >/sys/bus/pci/drivers/qede/unbind", audit->pci);
		audit_add_command(finding, "echo %s >/sys/bus/pci/drivers/qede/bind", audit->pci);
	}
}

const struct roce_rule roce_queue_rules[] = {
	ROCE_RULE("class-shared", ERROR, class_shared, "A pause also stops the lossy traffic."),
	ROCE_RULE("class-starved", ERROR, class_starved,
		  "RoCE gets only what other traffic leaves."),
	ROCE_RULE("class-limited", NOTE, class_limited, "RoCE cannot go faster."),
	ROCE_RULE("buffer-shared", ERROR, buffer_shared, "Other traffic causes pauses."),
	ROCE_RULE("buffer-small", ERROR, buffer_small, "Packets are dropped despite PFC."),
	ROCE_RULE("cable", ERROR, cable_length, "A pause frame can come too late."),
	ROCE_RULE("cnp-priority", ERROR, cnp_priority,
		  "Congestion control reacts late, since CNPs are paused or wait behind the data."),
	ROCE_RULE("watchdog-off", NOTE, watchdog_off,
		  "If this host hangs, it pauses the fabric until the switch steps in."),
	ROCE_RULE("edpm", ERROR, edpm,
		  "Small sends are slower without EDPM, and can be dropped if EDPM ignores PFC.",
		  "See the bad states in qed-edpm.md."),
	{}
};
