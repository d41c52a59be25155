// SPDX-License-Identifier: GPL-2.0
/* Rules for the way from a DSCP to flow control, and for who may change it. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "roce/rules.h"
#include "roce/settings.h"

#define LOSSY_ADVICE	"If lossy is meant, say --lossy."
#define BOUNCE_ADVICE	"A change of PFC takes the link down for a moment."

static const char *add_verb(const struct audit *audit)
{
	return roce_link_driven_by(audit->link, DRIVER_MLX5) ? "app add" : "app replace";
}

static bool cnp_is_unlisted(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return !link->cnp.unknown && may_use_dcqcn(audit->config) &&
	       link->cnp.dscp != audit->target.dscp && link->app.dscp[link->cnp.dscp] == NONE;
}

static void list_dscps(const struct audit *audit, struct finding *finding, bool roce, bool cnp)
{
	u64 cnp_dscp = audit->link->cnp.dscp;
	char *pairs = xstrdup("dscp-prio");

	if (roce)
		append(&pairs, " %llu:%llu", audit->target.dscp, audit->target.priority);
	if (cnp)
		append(&pairs, " %llu:%llu", cnp_dscp, default_priority(cnp_dscp));
	audit_add_dcb(audit, finding, add_verb(audit), "%s", pairs);
	free(pairs);
}

static bool leads_elsewhere(const struct audit *audit)
{
	return audit->path.priority != NONE && audit->path.priority != audit->target.priority;
}

static void doubt_trust(const struct rule *rule, const struct audit *audit,
			struct findings *findings)
{
	struct finding *finding;

	finding = found(findings, rule, audit->name,
			"%s lists no DSCP. Either it ignores DSCP, or the kernel dropped the list when it changed its network namespace.",
			audit->name);
	finding->downgraded = true;
	finding->advice = roce_is_on_vlan(audit->port) ?
			  "State 'trust = pcp' if the VLAN tag gives the priority, or else run:" :
			  "The traffic (-i 1) shows which. This is right in both cases:";
	list_dscps(audit, finding, true, cnp_is_unlisted(audit));
}

static void trust(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	struct finding *finding;

	if (roce_trust_in_doubt(audit->link))
		doubt_trust(rule, audit, findings);
	if (roce_trust(audit->link) != TRUST_PCP)
		return;
	if (leads_elsewhere(audit) && !roce_is_on_vlan(audit->port))
		finding = found(findings, rule, audit->name,
				"%s ignores DSCP, and RoCE is on no VLAN.", audit->name);
	else if (audit->config->trust == CONFIG_DSCP)
		finding = found(findings, rule, audit->name, "%s ignores DSCP.", audit->name);
	else
		return;
	list_dscps(audit, finding, true, cnp_is_unlisted(audit));
	if (audit->config->trust == CONFIG_PCP)
		audit_blame_profile(finding);
}

static void wrong_priority(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_target *target = &audit->target;
	struct finding *finding;

	if (!leads_elsewhere(audit))
		return;
	if (roce_trust(audit->link) == TRUST_APP) {
		finding = found(findings, rule, audit->name,
				"%s puts RoCE on priority %llu, not %llu.", audit->name,
				audit->path.priority, target->priority);
		audit_add_dcb(audit, finding, "app replace", "dgram-port-prio 4791:%llu",
			      target->priority);
	} else if (roce_trust(audit->link) == TRUST_DSCP) {
		finding = found(findings, rule, audit->name,
				"%s %s DSCP %llu to priority %llu, not %llu.", audit->name,
				audit->path.assumed ? "lacks an entry, so likely leads" : "leads",
				target->dscp, audit->path.priority, target->priority);
		list_dscps(audit, finding, true, false);
	}
}

static void unlisted(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	bool roce, cnp;

	if (roce_trust(audit->link) != TRUST_DSCP)
		return;
	roce = audit->link->app.dscp[audit->target.dscp] == NONE && !leads_elsewhere(audit) &&
	       (wants_pfc(audit) || audit->config->dscp != NONE);
	cnp = cnp_is_unlisted(audit);
	if (roce || cnp)
		list_dscps(audit,
			   found(findings, rule, audit->name, "%s has no entry for the DSCP of %s.",
				 audit->name,
				 !cnp ? "RoCE" :
				 roce ? "RoCE or of CNPs" :
					"CNPs"),
			   roce, cnp);
}

/* Other VLANs than RoCE's, and a CM that nobody uses, may lead anywhere. */
static void vlan_map(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_config *config = audit->config;
	bool guessed = audit->port->cm.unknown && config->dscp == NONE && config->tos == NONE;
	u64 index = roce_socket_priority(audit->target.tos);

	if (roce_trust(audit->link) != TRUST_PCP || !roce_is_on_vlan(audit->port) ||
	    audit->link != audit->port->links.items)
		return;
	for_each(interface, &audit->port->interfaces) {
		u64 mapped = interface->vlan == NONE ? 0 : interface->egress[index];
		struct finding *finding;
		char *dev;

		if (mapped == NONE || mapped == audit->target.priority ||
		    !roce_uses_interface(audit->port, interface) ||
		    (interface->vlan == NONE && !roce_has_address(audit->port)))
			continue;
		finding = found(findings, rule, interface->name,
				"%s leads ToS %llu to priority %llu, not %llu.", interface->name,
				audit->target.tos, mapped, audit->target.priority);
		finding->downgraded = !leads_elsewhere(audit) || interface->vlan == NONE ||
							guessed ||
				   config->tos == TOS_KEEP;
		dev = text_quoted(interface->name);
		if (interface->vlan == NONE)
			finding->advice = "It is no VLAN, so keep RoCE off its address.";
		else
			run(finding, "ip link set dev %s type vlan egress-qos-map %llu:%llu", dev,
			    index, audit->target.priority);
		free(dev);
	}
}

static void set_pause(const struct audit *audit, struct finding *finding, bool rx, bool tx)
{
	run(finding, "ethtool -A %s rx %s tx %s", audit->dev, rx ? "on" : "off", tx ? "on" : "off");
}

static void set_pfc(const struct audit *audit, struct finding *finding, const char *state)
{
	audit_add_dcb(audit, finding, "pfc set", "prio-pfc %llu:%s", audit->target.priority, state);
}

/* On mlx5 a change of PFC turns it off. */
static void global_pause(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;
	bool adds_pfc = wants_pfc(audit) && !roce_has_pfc(link, audit->target.priority);
	struct finding *finding;

	if (!roce_has_pause(link) || audit->target.flow_control > FLOW_NONE)
		return;
	finding = found(findings, rule, audit->name, adds_pfc && !link->pfc.unknown ?
			"%s uses global pause, not PFC." : "%s has global pause on.", audit->name);
	if (link->pfc.unknown) {
		finding->downgraded = true;
		return;
	}
	if (!adds_pfc || !roce_link_driven_by(link, DRIVER_MLX5))
		set_pause(audit, finding, false, false);
	if (adds_pfc)
		set_pfc(audit, finding, "on");
	if (adds_pfc && !finding->advice)
		finding->advice = BOUNCE_ADVICE;
}

static void pause_off(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	enum flow_control flow = audit->target.flow_control;
	const struct roce_pause *pause = &audit->link->pause;
	bool rx = flow != FLOW_PAUSE_TX, tx = flow != FLOW_PAUSE_RX;

	if (flow < FLOW_PAUSE || flow == FLOW_KEEP || pause->unknown ||
	    (pause->rx == rx && pause->tx == tx))
		return;
	set_pause(audit, found(findings, rule, audit->name,
			       "%s has global pause %s for rx and %s for tx.", audit->name,
			       pause->rx ? "on" : "off", pause->tx ? "on" : "off"), rx, tx);
}

static bool dcqcn_is_off(const struct audit *audit)
{
	const struct roce_dcqcn *dcqcn = &audit->link->dcqcn;

	return !dcqcn->unknown &&
	       (!dcqcn->receiver || !(dcqcn->sender & BIT(audit->target.priority)));
}

static bool has_no_control(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return dcqcn_is_off(audit) && !link->pfc.unknown && !link->pause.unknown &&
	       !roce_has_pfc(link, audit->target.priority) && !roce_has_pause(link) &&
	       audit->target.flow_control <= FLOW_NONE;
}

static void pfc_off(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;
	char *others;

	if (!wants_pfc(audit) || link->pfc.unknown || is_lossless(audit) || roce_has_pause(link) ||
	    has_no_control(audit))
		return;
	others = roce_priorities_text(link->pfc.priorities);
	set_pfc(audit, found(findings, rule, audit->name, link->pfc.priorities ?
			     "%s has no PFC on priority %llu, only on %s." :
			     "%s has no PFC on priority %llu.", audit->name, audit->target.priority,
			     others), "on");
	free(others);
}

static void pfc_on(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	u64 priority = audit->target.priority;

	if (audit->target.flow_control == FLOW_NONE && roce_has_pfc(audit->link, priority))
		set_pfc(audit, found(findings, rule, audit->name,
				     "%s has PFC on priority %llu, which is meant to be lossy.",
				     audit->name, priority), "off");
}

/* The switch for each priority is in the NIC's flash. Function 1 is taken to be port 2. */
static void turn_dcqcn_on(const struct audit *audit, struct finding *finding)
{
	const char *pci = audit->link->pci;
	char *word = text_quoted(pci ?: "");

	finding->advice = "Reset the NIC after this command, which fails under Secure Boot.";
	run(finding, "mstconfig -d %s set ROCE_CC_PRIO_MASK_P%d=255", word,
	    pci && *pci && pci[strlen(pci) - 1] == '1' ? 2 : 1);
	free(word);
}

static void no_congestion_control(const struct rule *rule, const void *data,
				  struct findings *findings)
{
	const struct audit *audit = data;
	struct finding *finding;

	if (!has_no_control(audit))
		return;
	finding = found(findings, rule, audit->name,
			"%s has no PFC, no global pause and no DCQCN on priority %llu.",
			audit->name, audit->target.priority);
	finding->downgraded = !wants_pfc(audit) && !may_use_dcqcn(audit->config);
	if (wants_pfc(audit))
		set_pfc(audit, finding, "on");
	else
		turn_dcqcn_on(audit, finding);
}

static void dcqcn_off(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	struct finding *finding;

	if (!dcqcn_is_off(audit) || has_no_control(audit) || !may_use_dcqcn(audit->config))
		return;
	finding = found(findings, rule, audit->name,
			audit->link->dcqcn.receiver ?
				"%s has DCQCN's sender off for priority %llu." :
				"%s has DCQCN's receiver off.",
			audit->name, audit->target.priority);
	finding->downgraded = audit->config->dcqcn == NONE;
	turn_dcqcn_on(audit, finding);
}

static void hand_dcbx_to(const struct audit *audit, struct finding *finding, u64 owner)
{
	bool to_lldpad = owner == DCBX_LLDPAD, to_firmware = owner == DCBX_FIRMWARE;
	bool firmware = audit->link->dcbx.owner == DCBX_FIRMWARE;

	if (audit->host->lldpad != to_lldpad)
		run(finding, "systemctl %s --now lldpad.socket lldpad.service",
		    audit->host->lldpad ? "disable" : "enable");
	if (firmware == to_firmware)
		return;
	if (firmware && roce_link_driven_by(audit->link, DRIVER_MLX5))
		run(finding, "dcb dcbx set dev %s host ieee", audit->dev);
	else
		finding->advice =
			"Firmware's DCBX is turned on and off in the NIC's own settings.";
}

/* Without a profile, nothing says that DCBX is not meant. qede has no other way. */
static void dcbx(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	u64 owner = roce_dcbx_owner(audit->host, audit->link);
	u64 wanted = audit->config->dcbx == NONE ? DCBX_HOST : audit->config->dcbx;
	bool both = owner == DCBX_FIRMWARE && audit->host->lldpad;
	struct finding *finding;

	if (roce_link_driven_by(audit->link, DRIVER_QEDE))
		wanted = DCBX_FIRMWARE;
	if (owner == NONE || (owner == wanted && !both))
		return;
	finding = found(findings, rule, audit->name, "%s in charge of DCBX on %s.",
			both ? "Both firmware and lldpad are" : owner == DCBX_HOST ? "Nothing is" :
			owner == DCBX_LLDPAD ? "lldpad is" : "Firmware is", audit->name);
	/* lldpad stands back where a driver says that firmware manages, which mlx5 does not. */
	finding->downgraded = both ? !roce_link_driven_by(audit->link, DRIVER_MLX5) :
			   !audit->profile || owner == DCBX_HOST;
	hand_dcbx_to(audit, finding, wanted);
}

static void untested_driver(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *link = audit->link;

	if (!link->pfc.unknown && !roce_link_is_tested(link))
		found(findings, rule, audit->name, "fabctl is untested with %s, the driver of %s.",
		      link->driver ?: "this", audit->name);
}

const struct rule roce_path_rules[] = {
	{ "trust", SEVERITY_ERROR, trust, NULL, "Without a VLAN, all traffic takes priority 0." },
	{ "priority", SEVERITY_ERROR, wrong_priority, NULL,
	  "RoCE misses the queue that is meant for it." },
	{ "dscp-unlisted", SEVERITY_NOTE, unlisted, NULL,
	  "The driver then hides the priority, which may be 0." },
	{ "vlan-map", SEVERITY_ERROR, vlan_map, NULL,
	  "Connections of the CM there miss the queue that is meant for them." },
	{ "global-pause", SEVERITY_ERROR, global_pause, NULL, "One stall stops all traffic." },
	{ "pause-off", SEVERITY_ERROR, pause_off, NULL, "Packets are dropped under load." },
	{ "pfc-off", SEVERITY_ERROR, pfc_off, LOSSY_ADVICE " " BOUNCE_ADVICE,
	  "Packets are dropped under load, and sent again." },
	{ "pfc-on", SEVERITY_NOTE, pfc_on, BOUNCE_ADVICE, "Pauses can spread from it." },
	{ "no-brake", SEVERITY_ERROR, no_congestion_control, BOUNCE_ADVICE,
	  "Throughput collapses under load." },
	{ "dcqcn-off", SEVERITY_ERROR, dcqcn_off, NULL, "Only pauses brake, and they spread." },
	{ "dcbx", SEVERITY_ERROR, dcbx, "If that is meant, put it in the profile as dcbx.",
	  "The settings can change at any time." },
	{ "untested", SEVERITY_NOTE, untested_driver, NULL,
	  "It judges only what dcbnl and ethtool show." },
	{}
};
