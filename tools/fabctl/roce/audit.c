// SPDX-License-Identifier: GPL-2.0
/* Running RoCE's rules on a port, naming what they could not see, and the verdict. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "roce/audit.h"
#include "roce/queues.h"
#include "roce/rules.h"

#define NO_LINK		"firmware negotiates that once the link is up"
#define IDLE		"too little RDMA flowed in the interval"
#define IN_SOFTWARE	"a device in software has none"

struct unread {
	const char *what, *why;
};

static const struct rule unread_rule = { "unread", SEVERITY_UNKNOWN };

/* One finding for each reason */
static void report_unread(struct findings *findings, const char *subject, struct unread *parts,
			  size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *why = parts[i].why, *last = parts[i].what;
		char *names = NULL;

		for (size_t j = i + 1; j < count; j++) {
			if (!same_string(parts[j].why, why))
				continue;
			append(&names, "%s%s", names ? ", " : "", last);
			last = parts[j].what;
			parts[j].why = NULL;
		}
		if (why)
			found(findings, &unread_rule, subject, "Cannot read %s's %s%s%s: %s.",
			      subject, names ?: "", names ? " and " : "", last, why);
		free(names);
	}
}

static bool has_queues(const struct audit *audit)
{
	return wants_pfc(audit) && !roce_link_driven_by(audit->link, DRIVER_QEDE);
}

static const char *traffic_unread(const struct audit *audit)
{
	const struct roce_traffic *link = audit->link->traffic, *own = audit->port->traffic ?: link;

	if (!link)
		return NULL;
	if (link->unknown || own->unknown)
		return link->unknown ?: own->unknown;
	return own->rdma_tx < ROCE_IDLE_BYTES && own->rdma_rx < ROCE_IDLE_BYTES ? IDLE : NULL;
}

/* Only what some rule would have used. qede has no buffers, limits or watchdog to set. */
static void link_unread(const struct audit *audit, struct findings *findings)
{
	const struct roce_link *link = audit->link;
	bool blind = !link->app.unknown && audit->path.priority == NONE && wants_pfc(audit);
	struct unread parts[] = {
		{ "PFC", link->pfc.unknown },
		{ "trust", roce_trust_in_doubt(link) ? NULL : link->app.unknown },
		{ "priority for RoCE", !blind ? NULL : roce_is_on_vlan(audit->port) &&
		  roce_trust(link) == TRUST_PCP ? "mqprio decides that" : NOT_SHOWN },
		{ "global pause", link->pause.unknown },
		{ "classes", wants_pfc(audit) ? link->ets.unknown : NULL },
		{ "rate limits", has_queues(audit) ? link->rates.unknown : NULL },
		{ "buffers", has_queues(audit) ? link->buffers.unknown : NULL },
		{ "speed", is_lossless(audit) && !link->buffers.unknown && link->mbits == NONE &&
		  !queue_firmware_layout(link) ? "the link is down" : NULL },
		{ "watchdog", has_queues(audit) ? link->watchdog.unknown : NULL },
		{ "DCBX mode", link->dcbx.unknown },
		{ "DCQCN", may_use_dcqcn(audit->config) ? link->dcqcn.unknown : NULL },
		{ "CNP settings", may_use_dcqcn(audit->config) ? link->cnp.unknown : NULL },
		{ "EDPM state", link->edpm ? link->edpm->unknown : NULL },
		{ "traffic", traffic_unread(audit) },
		{ "switch", !link->peer ? NULL : link->peer->unknown ?:
		  link->peer->pfc == NONE ? "it does not advertise IEEE PFC" : NULL },
	};

	report_unread(findings, audit->name, parts, ARRAY_SIZE(parts));
}

/* Where an APP entry gives the priority, no ToS or DSCP can lead off it. */
static bool qps_matter(const struct audit *audit)
{
	enum trust trust = roce_trust(audit->link);

	return audit->port->qps && wants_pfc(audit) && (trust == TRUST_DSCP || trust == TRUST_PCP);
}

static const char *qps_unread(const struct audit *audit)
{
	const struct roce_qps *qps = audit->port->qps;

	if (!qps_matter(audit))
		return NULL;
	if (qps->unknown)
		return qps->unknown;
	for_each(group, qps) {
		struct roce_path path = roce_path_of_qp(audit->port, audit->link, group);

		if (path.priority == NONE)
			return "the priority of some is not known here";
		if (path.assumed && group->dscp != audit->target.dscp)
			return "the DSCP of some has no entry";
	}
	return qps->unseen && (!audit->link->traffic || traffic_unread(audit)) ?
	       "a process has the device open and shows none, as with DEVX; use -i" : NULL;
}

static bool qps_are_proven(const struct audit *audit)
{
	if (!qps_matter(audit))
		return true;
	for_each(group, audit->port->qps)
		if (!roce_has_pfc(audit->link,
				  roce_path_of_qp(audit->port, audit->link, group).priority))
			return false;
	return !qps_unread(audit);
}

static const char *cm_unread(const struct audit *audit)
{
	if (audit->config->tos == TOS_KEEP || roce_forced_tos(audit->port) != NONE)
		return NULL;
	return audit->port->cm.unknown;
}

static void port_unread(const struct audit *audit, struct findings *findings)
{
	const struct roce_port *port = audit->port;
	struct unread parts[] = {
		{ "default ToS", cm_unread(audit) },
		{ "forced ToS", roce_tos_may_be_forced(port) ? port->forced_tos->unknown : NULL },
		{ "GIDs", port->gids.unknown },
		{ "QPs", qps_unread(audit) },
	};

	report_unread(findings, port->device, parts, ARRAY_SIZE(parts));
}

/* The @link without the values that say nothing of RoCE. It owns nothing. */
static struct roce_link in_force(const struct roce_port *port, const struct roce_link *link)
{
	struct roce_link seen = *link;

	if (!link->up && !link->dcbx.unknown && link->dcbx.owner == DCBX_FIRMWARE) {
		seen.pfc.unknown = NO_LINK;
		seen.app.unknown = NO_LINK;
		seen.ets.unknown = NO_LINK;
		seen.pause.unknown = NO_LINK;
	}
	if (!port->pci) {
		seen.dcqcn.unknown = IN_SOFTWARE;
		seen.cnp.unknown = IN_SOFTWARE;
	}
	return seen;
}

static bool link_is_proven(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	/* It may be this NIC that has hung since its settings were read. */
	if (roce_trust_in_doubt(link) ||
	    (link->traffic && cause_is_no_answer(link->traffic->cause)))
		return false;
	switch (audit->target.flow_control) {
	case FLOW_PFC:
		return roce_has_pfc(link, audit->path.priority) && !audit->path.assumed &&
		       !queue_buffer_small(link, audit->path.priority);
	case FLOW_NONE:
		return !link->pfc.unknown && !link->pause.unknown && !link->dcqcn.unknown &&
		       !roce_has_pfc(link, audit->path.priority);
	case FLOW_KEEP:
		return false;
	default:
		return roce_has_pause(link);
	}
}

static enum roce_verdict verdict_of(const struct roce_report *report, bool read, bool proven)
{
	if (report->count[SEVERITY_ERROR])
		return VERDICT_BROKEN;
	if (!read)
		return VERDICT_UNREAD;
	if (!proven)
		return VERDICT_UNPROVEN;
	if (report->target.flow_control == FLOW_PFC)
		return VERDICT_LOSSLESS;
	return report->target.flow_control == FLOW_NONE ? VERDICT_LOSSY : VERDICT_PAUSE;
}

/* Those of one severity stay in the order of the rules, which is that of the path. */
static void sort_and_count(struct roce_report *report)
{
	struct findings sorted = {};

	for (enum severity severity = 0; severity <= SEVERITY_UNKNOWN; severity++) {
		for_each(finding, &report->findings) {
			if (finding_severity(finding) != severity)
				continue;
			findings_add(&sorted, *finding);
			report->count[severity]++;
		}
	}
	free(report->findings.items);
	report->findings = sorted;
}

/* To say that PFC is not meant is no statement of the path, and does not forbid global pause. */
static bool is_breach(const struct roce_config *config, const char *rule)
{
	const struct {
		const char *rule;
		bool is_stated;
	} single[] = {
		{ "trust", config->trust != NONE },
		{ "forced-tos", config->tos < TOS_KEEP },
		{ "default-tos", config->tos != NONE },
		{ "cm-version", config->cm_version != NONE },
		{ "dcqcn-off", config->dcqcn != NONE },
		{ "dcbx", config->dcbx != NONE },
		{ "cable", config->cable != NONE },
		{ "profile", true },
	};
	bool is_lossy = config->flow_control == FLOW_NONE;

	for (size_t i = 0; i < ARRAY_SIZE(single); i++)
		if (single[i].is_stated && same_string(rule, single[i].rule))
			return true;
	if (is_lossy && same_string(rule, "global-pause"))
		return false;
	if (config->dscp != NONE || config->priority != NONE)
		return true;
	return !is_lossy && config->flow_control != FLOW_KEEP &&
	       (config->flow_control != NONE || config->pfc != NONE);
}

/* DCQCN is read through the RDMA device, and so says nothing of a netdev that is elsewhere. */
static bool was_read(const struct roce_link *link)
{
	return link->netdev &&
	       (!link->pfc.unknown || !link->pause.unknown || !link->dcqcn.unknown);
}

/* Trust that was read, but is in doubt after a pod, does not count. */
static bool lacks_reading(const struct audit *audit, const struct roce_link *as_read)
{
	const struct roce_link *link = audit->link;
	const struct roce_config *config = audit->config;
	u64 flow = audit->target.flow_control;

	return ((flow == FLOW_PFC || flow == FLOW_NONE) && link->pfc.unknown) ||
	       (flow != FLOW_PFC && flow != FLOW_KEEP && link->pause.unknown) ||
	       (config->trust < CONFIG_KEEP && as_read->app.unknown) ||
	       (config->tos < TOS_KEEP && audit->port->cm.unknown) ||
	       (config->dcqcn == CONFIG_YES && link->dcqcn.unknown);
}

static void turn_to(struct audit *audit, const struct roce_link *link)
{
	free((char *)audit->dev);
	audit->link = link;
	audit->path = roce_path_of(audit->port, link, audit->target.tos);
	audit->name = roce_link_name(link);
	audit->dev = text_quoted(audit->name);
}

struct roce_report roce_judge(const struct roce_host *host, const struct roce_port *port,
			      const struct roce_config *config, const char *profile)
{
	struct roce_port seen = *port;
	struct audit audit = { host, &seen, NULL, config, profile };
	struct roce_report report = { port };
	bool read = false, proven = true;

	seen.links.items = xcalloc(port->links.count, sizeof(*seen.links.items));
	for (size_t i = 0; i < port->links.count; i++)
		seen.links.items[i] = in_force(port, &port->links.items[i]);
	audit.target = roce_target_of(&seen, config);
	report.target = audit.target;
	for (size_t i = 0; i < seen.links.count; i++)
		seen.links.items[i] = roce_link_as_known(&seen, &seen.links.items[i], config,
							 &audit.target);

	for_each(link, &seen.links) {
		turn_to(&audit, link);
		rules_judge(roce_path_rules, &audit, &report.findings);
		rules_judge(roce_queue_rules, &audit, &report.findings);
		rules_judge(roce_live_rules, &audit, &report.findings);
		link_unread(&audit, &report.findings);
		proven &= link_is_proven(&audit);
		report.lacks_reading |= lacks_reading(&audit,
						      &port->links.items[link - seen.links.items]);
	}
	for_each(link, &port->links)
		read |= was_read(link);

	turn_to(&audit, seen.links.items);
	rules_judge(roce_port_rules, &audit, &report.findings);
	port_unread(&audit, &report.findings);
	proven &= !cm_unread(&audit) && !roce_tos_may_be_forced(&seen) && qps_are_proven(&audit);

	sort_and_count(&report);
	for (size_t i = 0; i < report.count[SEVERITY_ERROR]; i++)
		report.breaches |= is_breach(config, report.findings.items[i].rule->name);
	report.verdict = verdict_of(&report, read, proven);
	free((char *)audit.dev);
	free(seen.links.items);
	return report;
}
