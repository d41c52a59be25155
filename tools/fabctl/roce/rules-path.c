// SPDX-License-Identifier: GPL-2.0
/* Rules for the path from a DSCP to flow control, and for who controls those settings. */

#include <string.h>

#include "roce/rules.h"

#define RESET_ADVICE	"A change of PFC takes the link down for a moment."

static bool cnp_is_unlisted(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return !link->cnp.unknown && may_use_dcqcn(audit->config) &&
	       link->cnp.dscp != audit->target.dscp && link->app.dscp[link->cnp.dscp] == NONE;
}

/* Adds the command that creates APP entries for the DSCPs of @roce, of the CNPs, or of both. */
static void add_entries(const struct audit *audit, struct finding *finding, bool roce, bool cnp)
{
	__autofree char *pairs = NULL;
	bool is_mlx5 = roce_link_driven_by(audit->link, DRIVER_MLX5);
	u64 cnp_dscp = audit->link->cnp.dscp;

	if (roce)
		append(&pairs, " %llu:%llu", audit->target.dscp, audit->target.priority);
	if (cnp)
		append(&pairs, " %llu:%llu", cnp_dscp, default_priority(cnp_dscp));
	audit_add_dcb(audit, finding, is_mlx5 ? "app add" : "app replace", "dscp-prio%s", pairs);
}

static bool misses_priority(const struct audit *audit)
{
	return audit->path.priority != NONE && audit->path.priority != audit->target.priority;
}

static void doubt_trust(const struct audit *audit)
{
	struct finding *finding = audit_add(audit, "%s lists no DSCP.", audit->name);

	finding_append(finding,
		       "Either it ignores DSCP, or the kernel dropped the list when the netdev changed its network namespace.");
	finding->downgraded = true;
	finding->advice = roce_is_on_vlan(audit->port) ?
			  "State 'trust = pcp' if the VLAN tag gives the priority, or else run:" :
			  "The traffic (-i 1) shows which. This command is right in both cases:";
	add_entries(audit, finding, true, cnp_is_unlisted(audit));
}

static void trust(const struct audit *audit)
{
	bool untagged = misses_priority(audit) && !roce_is_on_vlan(audit->port);
	struct finding *finding;

	if (roce_trust_in_doubt(audit->link))
		doubt_trust(audit);
	if (roce_trust(audit->link) != TRUST_PCP ||
	    (!untagged && audit->config->trust != CONFIG_DSCP))
		return;
	finding = audit_add(audit, "%s ignores DSCP%s.", audit->name,
			    untagged ? ", and RoCE is on no VLAN" : "");
	add_entries(audit, finding, true, cnp_is_unlisted(audit));
	if (audit->config->trust == CONFIG_PCP)
		audit_blame_profile(finding);
}

static void wrong_priority(const struct audit *audit)
{
	const struct roce_target *target = &audit->target;
	struct finding *finding;

	if (!misses_priority(audit))
		return;
	if (roce_trust(audit->link) == TRUST_APP) {
		finding = audit_add(audit, "%s puts RoCE on priority %llu, not %llu.", audit->name,
				    audit->path.priority, target->priority);
		audit_add_dcb(audit, finding, "app replace", "dgram-port-prio 4791:%llu",
			      target->priority);
	} else if (roce_trust(audit->link) == TRUST_DSCP) {
		finding = audit_add(audit, "%s %smaps DSCP %llu to priority %llu, not %llu.",
				    audit->name,
				    audit->path.assumed ? "lacks an entry, so it likely " : "",
				    target->dscp, audit->path.priority, target->priority);
		add_entries(audit, finding, true, false);
	}
}

static void unlisted(const struct audit *audit)
{
	bool cnp = cnp_is_unlisted(audit);
	bool roce = audit->link->app.dscp[audit->target.dscp] == NONE && !misses_priority(audit) &&
		    (wants_pfc(audit) || audit->config->dscp != NONE);
	const char *whose = !cnp ? "RoCE" : roce ? "RoCE or of CNPs" : "CNPs";

	if (roce_trust(audit->link) == TRUST_DSCP && (roce || cnp))
		add_entries(audit, audit_add(audit, "%s has no entry for the DSCP of %s.",
					     audit->name, whose), roce, cnp);
}

/* A wrong map is only a note on a VLAN that RoCE need not use, or if the CM may be unused. */
static void vlan_map(const struct audit *audit)
{
	const struct roce_config *config = audit->config;
	const struct roce_port *port = audit->port;
	bool guessed = port->cm.unknown && config->dscp == NONE && config->tos == NONE;
	u64 index = roce_socket_priority(audit->target.tos), priority = audit->target.priority;

	if (roce_trust(audit->link) != TRUST_PCP || !roce_is_on_vlan(port) ||
	    audit->link != port->links.items)
		return;
	for_each(interface, &port->interfaces) {
		__autofree char *dev = text_quoted(interface->name);
		bool is_vlan = interface->vlan != NONE;
		u64 mapped = is_vlan ? interface->egress[index] : 0;
		struct finding *finding;

		if (mapped == NONE || mapped == priority || !roce_uses_interface(port, interface) ||
		    (!is_vlan && !roce_has_address(port)))
			continue;
		finding = audit_add_about(audit, interface->name,
					  "%s maps ToS %llu to priority %llu, not %llu.",
					  interface->name, audit->target.tos, mapped, priority);
		finding->downgraded = !misses_priority(audit) || !is_vlan || guessed ||
				      config->tos == TOS_KEEP;
		if (is_vlan)
			audit_add_command(finding,
					  "ip link set dev %s type vlan egress-qos-map %llu:%llu",
					  dev, index, priority);
		else
			finding->advice = "It is not a VLAN, so do not use its address for RoCE.";
	}
}

static void set_pause(const struct audit *audit, struct finding *finding, bool rx, bool tx)
{
	audit_add_command(finding, "ethtool -A %s rx %s tx %s", audit->dev, rx ? "on" : "off",
			  tx ? "on" : "off");
}

static void set_pfc(const struct audit *audit, struct finding *finding, const char *state)
{
	audit_add_dcb(audit, finding, "pfc set", "prio-pfc %llu:%s", audit->target.priority, state);
}

/* On mlx5, a change of PFC also turns global pause off. */
static void global_pause(const struct audit *audit)
{
	const struct roce_link *link = audit->link;
	bool adds_pfc = wants_pfc(audit) && !roce_has_pfc(link, audit->target.priority);
	struct finding *finding;

	if (!roce_has_pause(link) || audit->target.flow_control > FLOW_NONE)
		return;
	finding = audit_add(audit, "%s %s.", audit->name, adds_pfc && !link->pfc.unknown ?
			    "uses global pause, not PFC" : "has global pause on");
	if (link->pfc.unknown) {
		finding->downgraded = true;
		return;
	}
	if (!adds_pfc || !roce_link_driven_by(link, DRIVER_MLX5))
		set_pause(audit, finding, false, false);
	if (adds_pfc) {
		finding->advice = RESET_ADVICE;
		set_pfc(audit, finding, "on");
	}
}

static void pause_off(const struct audit *audit)
{
	enum flow_control flow = audit->target.flow_control;
	const struct roce_pause *pause = &audit->link->pause;
	bool rx = flow != FLOW_PAUSE_TX, tx = flow != FLOW_PAUSE_RX;

	if (flow < FLOW_PAUSE || flow == FLOW_KEEP || pause->unknown ||
	    (pause->rx == rx && pause->tx == tx))
		return;
	set_pause(audit, audit_add(audit, "%s has global pause rx %s, tx %s.", audit->name,
				   pause->rx ? "on" : "off", pause->tx ? "on" : "off"), rx, tx);
}

static bool dcqcn_is_off(const struct audit *audit)
{
	const struct roce_dcqcn *dcqcn = &audit->link->dcqcn;

	return !dcqcn->unknown &&
	       (!dcqcn->receiver || !(dcqcn->sender & BIT(audit->target.priority)));
}

/* Returns true if the link has neither flow control nor congestion control. */
static bool has_no_control(const struct audit *audit)
{
	const struct roce_link *link = audit->link;

	return dcqcn_is_off(audit) && !link->pfc.unknown && !link->pause.unknown &&
	       !roce_has_pfc(link, audit->target.priority) && !roce_has_pause(link) &&
	       audit->target.flow_control <= FLOW_NONE;
}

static void pfc_off(const struct audit *audit)
{
	const struct roce_link *link = audit->link;
	__autofree char *others = roce_priorities_text(link->pfc.priorities);

	if (!wants_pfc(audit) || link->pfc.unknown || is_lossless(audit) || roce_has_pause(link) ||
	    has_no_control(audit))
		return;
	set_pfc(audit, audit_add(audit, link->pfc.priorities ?
				 "%s has no PFC on priority %llu, only on %s." :
				 "%s has no PFC on priority %llu.",
				 audit->name, audit->target.priority, others), "on");
}

static void pfc_on(const struct audit *audit)
{
	u64 priority = audit->target.priority;

	if (audit->target.flow_control == FLOW_NONE && roce_has_pfc(audit->link, priority))
		set_pfc(audit, audit_add(audit, "%s has PFC on the lossy priority %llu.",
					 audit->name, priority), "off");
}

/* The mask of priorities is in the NIC's flash. PCI function 1 is assumed to be port 2. */
static void turn_dcqcn_on(const struct audit *audit, struct finding *finding)
{
	const char *pci = audit->link->pci;

	finding->advice = "Run this command, which fails under Secure Boot, then reset the NIC.";
	audit_add_command(finding, "mstconfig -d %s set ROCE_CC_PRIO_MASK_P%d=255", audit->pci,
			  pci && *pci && pci[strlen(pci) - 1] == '1' ? 2 : 1);
}

static void no_congestion_control(const struct audit *audit)
{
	struct finding *finding;

	if (!has_no_control(audit))
		return;
	finding = audit_add(audit, "%s has no PFC, no global pause and no DCQCN on priority %llu.",
			    audit->name, audit->target.priority);
	finding->downgraded = !wants_pfc(audit) && !may_use_dcqcn(audit->config);
	if (wants_pfc(audit))
		set_pfc(audit, finding, "on");
	else
		turn_dcqcn_on(audit, finding);
}

static void dcqcn_off(const struct audit *audit)
{
	struct finding *finding;

	if (!dcqcn_is_off(audit) || has_no_control(audit) || !may_use_dcqcn(audit->config))
		return;
	finding = audit_add(audit, audit->link->dcqcn.receiver ?
			    "%s has DCQCN's sender off for priority %llu." :
			    "%s has DCQCN's receiver off.", audit->name, audit->target.priority);
	finding->downgraded = audit->config->dcqcn == NONE;
	turn_dcqcn_on(audit, finding);
}

static void set_dcbx_owner(const struct audit *audit, struct finding *finding, u64 owner)
{
	bool to_lldpad = owner == DCBX_LLDPAD, to_firmware = owner == DCBX_FIRMWARE;
	bool firmware = audit->link->dcbx.owner == DCBX_FIRMWARE;

	if (audit->host->lldpad != to_lldpad)
		audit_add_command(finding, "systemctl %s --now lldpad.socket lldpad.service",
				  audit->host->lldpad ? "disable" : "enable");
	if (firmware == to_firmware)
		return;
	if (firmware && roce_link_driven_by(audit->link, DRIVER_MLX5))
		audit_add_command(finding, "dcb dcbx set dev %s host ieee", audit->dev);
	else
		finding->advice = "Turn firmware DCBX on or off in the NIC's own configuration.";
}

/* Without a profile, DCBX may be intended, so it is a note. qede always uses firmware DCBX. */
static void dcbx(const struct audit *audit)
{
	u64 expected = audit->config->dcbx == NONE ? DCBX_HOST : audit->config->dcbx;
	u64 owner = roce_dcbx_owner(audit->host, audit->link);
	bool both = owner == DCBX_FIRMWARE && audit->host->lldpad;
	struct finding *finding;

	if (roce_link_driven_by(audit->link, DRIVER_QEDE))
		expected = DCBX_FIRMWARE;
	if (owner == NONE || (owner == expected && !both))
		return;
	finding = audit_add(audit, "%s in charge of DCBX on %s.",
			    both ? "Both firmware and lldpad are" :
			    owner == DCBX_HOST ? "Nothing is" :
			    owner == DCBX_LLDPAD ? "lldpad is" : "Firmware is", audit->name);
	/* lldpad skips a link whose driver reports firmware DCBX. mlx5 does not report it. */
	finding->downgraded = both ? !roce_link_driven_by(audit->link, DRIVER_MLX5) :
				     !audit->profile || owner == DCBX_HOST;
	set_dcbx_owner(audit, finding, expected);
}

static void untested_driver(const struct audit *audit)
{
	if (!audit->link->pfc.unknown && !roce_link_is_tested(audit->link))
		audit_add(audit, "fabctl is untested with %s, the driver of %s.",
			  audit->link->driver ?: "this", audit->name);
}

const struct roce_rule roce_path_rules[] = {
	ROCE_RULE("trust", ERROR, trust, "Without a VLAN, all traffic takes priority 0."),
	ROCE_RULE("priority", ERROR, wrong_priority, "RoCE does not use its intended queue."),
	ROCE_RULE("dscp-unlisted", NOTE, unlisted,
		  "The driver then hides the priority, which may be 0."),
	ROCE_RULE("vlan-map", ERROR, vlan_map,
		  "RDMA CM connections on that netdev do not use their intended queue."),
	ROCE_RULE("global-pause", ERROR, global_pause, "One stall stops all traffic."),
	ROCE_RULE("pause-off", ERROR, pause_off, "Packets are dropped under load."),
	ROCE_RULE("pfc-off", ERROR, pfc_off, "Packets are dropped under load, and retransmitted.",
		  "If lossy RoCE is intended, use --lossy. " RESET_ADVICE),
	ROCE_RULE("pfc-on", NOTE, pfc_on, "Pauses can spread through the fabric.", RESET_ADVICE),
	ROCE_RULE("no-brake", ERROR, no_congestion_control, "Throughput collapses under load.",
		  RESET_ADVICE),
	ROCE_RULE("dcqcn-off", ERROR, dcqcn_off,
		  "Only pause frames slow the senders, and pauses spread through the fabric."),
	ROCE_RULE("dcbx", ERROR, dcbx, "The settings can change at any time.",
		  "If that is intended, state it with the profile's key 'dcbx'."),
	ROCE_RULE("untested", NOTE, untested_driver,
		  "Only what dcbnl and ethtool show is checked."),
	{}
};
