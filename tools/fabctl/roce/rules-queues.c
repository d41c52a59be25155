// SPDX-License-Identifier: GPL-2.0
/* Rules for what a lossless priority needs on the NIC: a class, a buffer, CNPs and a watchdog. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernel/congestion.h"
#include "lib/text.h"
#include "roce/queues.h"
#include "roce/rules.h"
#include "roce/settings.h"

/* " KEY INDEX:VALUE..." for those that differ, or nothing */
static void append_changes(char **text, const char *key, const u64 *old, const u64 *new)
{
	if (!memcmp(old, new, PRIORITIES * sizeof(*old)))
		return;
	append(text, "%s%s", *text ? " " : "", key);
	for (int i = 0; i < PRIORITIES; i++)
		if (old[i] != new[i])
			append(text, " %d:%llu", i, new[i]);
}

static bool is_stated(const u64 *config, const u64 *values)
{
	return !memcmp(config, values, PRIORITIES * sizeof(*config));
}

/* All shares are given, since dcb refuses those that some kernels show for other classes. */
static void set_classes(const struct audit *audit, struct finding *finding)
{
	u64 old = audit->link->ets.prio_tc[audit->target.priority], class;
	const struct roce_config *config = audit->config;
	struct roce_link desired = *audit->link;
	char *text = NULL;

	if (!queue_fix_classes(&desired, audit->target.priority)) {
		finding->advice = "No class is free, so rearrange them with 'dcb ets set'.";
		return;
	}
	class = desired.ets.prio_tc[audit->target.priority];
	append_changes(&text, "prio-tc", audit->link->ets.prio_tc, desired.ets.prio_tc);
	if (desired.ets.tsa[class] != audit->link->ets.tsa[class])
		append(&text, " tc-tsa %llu:ets", class);
	append(&text, "%stc-bw all:0", text ? " " : "");
	for (int i = 0; i < PRIORITIES; i++)
		if (desired.ets.tc_bw[i])
			append(&text, " %d:%llu", i, desired.ets.tc_bw[i]);
	audit_add_dcb(audit, finding, "ets set", "%s", text);
	free(text);
	if (class != old ? is_stated(config->prio_tc, audit->link->ets.prio_tc) :
			   !config->tc_share[old])
		audit_blame_profile(finding);
}

static u64 class_sharers(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	if (!wants_pfc(audit) || link->pfc.unknown || link->ets.unknown)
		return 0;
	return queue_lossy_sharers(link, link->ets.prio_tc, audit->target.priority);
}

static struct finding *found_shared(const struct audit *audit, struct findings *findings,
				    const struct rule *rule, const char *what, const u64 *map)
{
	u64 priority = audit->target.priority;
	u64 sharers = queue_lossy_sharers(audit->link, map, priority);
	char *others = roce_priorities_text(sharers);
	struct finding *finding = found(findings, rule, audit->name,
					"On %s, priority %llu shares %s %llu with lossy %s %s.",
					audit->name, priority, what, map[priority],
					sharers & (sharers - 1) ? "priorities" : "priority",
					others);

	free(others);
	return finding;
}

static void class_shared(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;

	if (class_sharers(audit))
		set_classes(audit, found_shared(audit, findings, rule, "class",
						audit->link->ets.prio_tc));
}

/* What a switch has handed out is its operator's choice. */
static void class_starved(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;
	u64 priority = audit->target.priority;
	struct finding *finding;

	if (link->ets.unknown || audit->path.priority != priority || class_sharers(audit) ||
	    !queue_class_starved(link, priority))
		return;
	finding = found(findings, rule, audit->name,
			"On %s, class %llu of priority %llu has no share of the bandwidth.",
			audit->name, link->ets.prio_tc[priority], priority);
	finding->downgraded = !wants_pfc(audit) || roce_dcbx_owner(audit->host,
								   link) == DCBX_FIRMWARE;
	set_classes(audit, finding);
}

static void class_limited(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;
	u64 class = link->ets.prio_tc[audit->target.priority];

	if (link->ets.unknown || link->rates.unknown || !link->rates.mbits[class] ||
	    *audit->config->tc_rate != NONE)
		return;
	audit_add_dcb(audit,
		      found(findings, rule, audit->name, "%s limits class %llu to %llu Mb/s.",
				   audit->name, class, link->rates.mbits[class]),
		      "maxrate set", "tc-maxrate %llu:0", class);
}

static void set_buffers(const struct audit *audit, struct finding *finding)
{
	struct roce_buffers stages[MAX_BUFFER_STAGES];
	const struct roce_buffers *now = &audit->link->buffers, *last = now;
	struct roce_link desired = *audit->link;
	size_t count;

	if (!queue_fix_buffers(&desired, audit->target.priority)) {
		finding->advice =
			"No buffer has room for that, so rearrange them with 'dcb buffer set'.";
		return;
	}
	count = queue_buffer_stages(audit->link, &desired.buffers, stages);
	for (size_t i = 0; i < count; last = &stages[i++]) {
		char *text = NULL;

		append_changes(&text, "buffer-size", last->buffer_size, stages[i].buffer_size);
		append_changes(&text, "prio-buffer", last->prio_buffer, stages[i].prio_buffer);
		if (text)
			audit_add_dcb(audit, finding, "buffer set", "%s", text);
		free(text);
	}
	if (queue_lossy_sharers(audit->link, now->prio_buffer, audit->target.priority) ?
	    is_stated(audit->config->prio_buffer, now->prio_buffer) :
	    is_stated(audit->config->buffer_size, now->buffer_size))
		audit_blame_profile(finding);
}

static bool has_own_buffer(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return !queue_lossy_sharers(link, link->buffers.prio_buffer, audit->target.priority);
}

static void buffer_shared(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;

	if (is_lossless(audit) && !audit->link->buffers.unknown && !has_own_buffer(audit))
		set_buffers(audit, found_shared(audit, findings, rule, "buffer",
						audit->link->buffers.prio_buffer));
}

static void buffer_small(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;
	u64 buffer = link->buffers.prio_buffer[audit->target.priority], least = queue_min_buffer(link);
	struct finding *finding;

	if (!is_lossless(audit) || !queue_buffer_small(link, audit->target.priority) ||
	    !has_own_buffer(audit))
		return;
	finding = found(findings, rule, audit->name,
			"On %s, buffer %llu has %llu bytes, and its link needs %llu.", audit->name,
			buffer, link->buffers.buffer_size[buffer], least);
	finding->downgraded = queue_firmware_layout(link);
	if (finding->downgraded)
		finding->advice = "Leave it alone if nobody has set the buffers.";
	set_buffers(audit, finding);
}

/* The driver refuses a length for which the host has set too small a buffer. */
static void cable_length(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	struct roce_link link = *audit->link;
	struct audit longer = *audit;
	struct finding *finding;

	if (!is_lossless(audit) || audit->config->cable == NONE ||
	    link.pfc.cable >= audit->config->cable)
		return;
	finding = found(findings, rule, audit->name,
			"%s allows for %llu m of cable, and the profile says %llu.", audit->name,
			link.pfc.cable, audit->config->cable);
	link.pfc.cable = audit->config->cable;
	longer.link = &link;
	if (queue_buffer_small(&link, audit->target.priority))
		set_buffers(&longer, finding);
	if (!finding->advice)
		audit_add_dcb(audit, finding, "pfc set", "delay %llu", link.pfc.cable);
}

static void set_cnp_parameter(const struct audit *audit, struct finding *finding, const char *name,
			      u64 value)
{
	char *pci = text_quoted(audit->link->pci ?: "");

	run(finding, "echo %llu >" CC_DIR "/%s", value, pci, name);
	free(pci);
}

static void set_cnp(const struct audit *audit, struct finding *finding)
{
	const struct roce_link *link = audit->link;
	struct roce_link desired = *link;
	u64 dscp = link->cnp.dscp;

	if (!queue_fix_cnp(audit->port, &desired, &audit->target, true)) {
		finding->downgraded = true;
		finding->advice = "Leave one priority without PFC for them.";
		return;
	}
	if (desired.app.dscp[dscp] != link->app.dscp[dscp])
		audit_add_dcb(audit, finding, "app add", "dscp-prio %llu:%llu", dscp,
			      desired.app.dscp[dscp]);
	if (desired.cnp.dscp != dscp)
		set_cnp_parameter(audit, finding, CC_CNP_DSCP, desired.cnp.dscp);
	if (desired.cnp.priority != link->cnp.priority)
		set_cnp_parameter(audit, finding, CC_CNP_PRIORITY, desired.cnp.priority);
	if ((desired.cnp.dscp != dscp && audit->config->cnp_dscp == dscp) ||
	    (desired.cnp.priority != link->cnp.priority &&
	     audit->config->cnp_priority == MIN(link->cnp.priority, CNP_SAME)))
		audit_blame_profile(finding);
}

/* Where all takes priority 0, as on many a lossy host, there is nothing to choose. */
static void cnp_priority(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;
	const struct roce_cnp *cnp = &link->cnp;
	u64 by_dscp = roce_trust(link) == TRUST_DSCP ?
		      roce_path_of(audit->port, link, cnp->dscp << 2).priority : NONE;
	struct finding *finding;

	if (cnp->unknown || !may_use_dcqcn(audit->config) || link->app.unknown ||
	    (roce_trust(link) == TRUST_PCP && !roce_is_on_vlan(audit->port)))
		return;
	if (queue_delays_cnps(link, &audit->target, by_dscp))
		finding = found(findings, rule, audit->name,
				"%s sends CNPs with DSCP %llu, which leads to priority %llu.",
				audit->name, cnp->dscp, by_dscp);
	else if (queue_delays_cnps(link, &audit->target, cnp->priority))
		finding = found(findings, rule, audit->name, "%s sends CNPs on priority %llu.",
				audit->name, cnp->priority);
	else if (cnp->priority == NONE && roce_is_on_vlan(audit->port))
		finding = found(findings, rule, audit->name,
				"%s sends CNPs on the priority of the data.", audit->name);
	else
		return;
	finding->downgraded = !wants_pfc(audit) || (!link->dcqcn.unknown && !link->dcqcn.receiver);
	set_cnp(audit, finding);
}

static void watchdog_off(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;

	if (link->watchdog.unknown || link->watchdog.milliseconds ||
	    audit->config->watchdog != NONE ||
	    (!roce_has_pause(link) && (link->pfc.unknown || !link->pfc.priorities)))
		return;
	run(found(findings, rule, audit->name, "%s has its stall watchdog off.", audit->name),
	    "ethtool --set-tunable %s pfc-prevention-tout %d", audit->dev, DEFAULT_WATCHDOG);
}

static void edpm(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_edpm *state = audit->link->edpm;
	struct finding *finding;
	char *pci;

	if (!state || state->unknown || !is_lossless(audit))
		return;
	if (state->off_reason) {
		finding = found(findings, rule, audit->name, "%s has EDPM off: %s.", audit->name,
				state->off_reason);
		finding->downgraded = true;
		return;
	}
	if (state->classes & BIT(state->roce_class))
		return;
	finding = found(findings, rule, audit->name, "%s's EDPM ignores PFC in RoCE's class %llu.",
			audit->name, state->roce_class);
	finding->advice = "Stop the RDMA users first, since this takes the link down.";
	pci = text_quoted(audit->link->pci ?: "");
	run(finding, "echo %s >/sys/bus/pci/drivers/qede/unbind", pci);
	run(finding, "echo %s >/sys/bus/pci/drivers/qede/bind", pci);
	free(pci);
}

const struct rule roce_queue_rules[] = {
	{ "class-shared", SEVERITY_ERROR, class_shared, NULL, "A pause holds that up too." },
	{ "class-starved", SEVERITY_ERROR, class_starved, NULL,
	  "RoCE gets only what other traffic leaves." },
	{ "class-limited", SEVERITY_NOTE, class_limited, NULL, "RoCE cannot go faster." },
	{ "buffer-shared", SEVERITY_ERROR, buffer_shared, NULL, "Other traffic causes pauses." },
	{ "buffer-small", SEVERITY_ERROR, buffer_small, NULL, "Packets are dropped despite PFC." },
	{ "cable", SEVERITY_ERROR, cable_length, NULL, "A pause can come too late." },
	{ "cnp-priority", SEVERITY_ERROR, cnp_priority, NULL,
	  "The brake is paused, or waits behind the data." },
	{ "watchdog-off", SEVERITY_NOTE, watchdog_off, NULL,
	  "If this host hangs, it pauses the fabric until the switch steps in." },
	{ "edpm", SEVERITY_ERROR, edpm, "See the bad states in qed-edpm.md.",
	  "Small sends are slower without it, and can be dropped if it ignores PFC." },
	{}
};
