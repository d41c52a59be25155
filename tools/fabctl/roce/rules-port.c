// SPDX-License-Identifier: GPL-2.0
/* Rules for an RDMA port as a whole: the CM's defaults, its QPs, GIDs and members. */

#include <stdlib.h>
#include <string.h>

#include "host/roce-saved.h"
#include "kernel/cm.h"
#include "lib/text.h"
#include "roce/desired.h"
#include "roce/plan.h"
#include "roce/rules.h"

#define DEFAULT_MTU	4200

static void write_cm(const struct audit *audit, struct finding *finding, const char *file,
		     const char *value)
{
	char *device = text_quoted(audit->port->device), *word = text_quoted(value);

	run(finding, "mkdir -p " CM_DIR "/%s", device);
	run(finding, "echo %s >" CM_DIR "/%s/ports/%llu/%s", word, device, audit->port->number,
	    file);
	free(device);
	free(word);
}

static void forced_class(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_port *port = audit->port;
	u64 tos = roce_forced_tos(port);
	struct finding *finding;

	if (tos != NONE && dscp_of(tos) != audit->target.dscp) {
		finding = found(findings, rule, port->device,
				"The driver forces ToS %llu, with DSCP %llu and not %llu.", tos,
				dscp_of(tos), audit->target.dscp);
		finding->downgraded = audit->config->dscp == NONE &&
								 audit->config->tos >= TOS_KEEP &&
				   roce_path_of(port, audit->link, tos).priority == NONE;
		audit_fix_forced_tos(audit, finding);
	} else if (roce_tos_may_be_forced(port) && !port->forced_tos->unknown) {
		size_t count = port->forced_tos->rules.count;

		finding = found(findings, rule, port->device,
				"The driver has %zu rule%s to force a ToS by address.", count,
				plural(count));
		finding->downgraded = true;
		finding->advice = "'fabctl roce show' lists them, and -i shows the result.";
	}
}

/* A ToS that the profile states, or leaves alone, can only be worth a note. */
static void default_tos(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_port *port = audit->port;
	const struct roce_config *config = audit->config;
	u64 tos = port->cm.tos, priority = roce_path_of(port, audit->link, tos).priority;
	u64 wanted = config->tos < TOS_KEEP && config->tos != tos ? config->tos : audit->target.tos;
	bool accepted = config->tos == TOS_KEEP || config->tos == tos;
	struct finding *finding;
	char *value;

	if (port->cm.unknown || tos == wanted || roce_forced_tos(port) != NONE ||
	    (accepted &&
	     (!wants_pfc(audit) || priority == NONE || roce_has_pfc(audit->link, priority))))
		return;
	finding = found(findings, rule, port->device, "The CM's default ToS is %llu, not %llu.",
			tos, wanted);
	finding->downgraded = accepted || roce_tos_may_be_forced(port) ||
			   (config->dscp == NONE && config->tos == NONE && priority == NONE);
	if (tos && tos == audit->target.dscp)
		finding->advice = "That is the DSCP, and a ToS is four times as much.";
	value = xasprintf("%llu", wanted);
	write_cm(audit, finding, CM_TOS_FILE, value);
	free(value);
	if (config->tos == tos)
		audit_blame_profile(finding);
}

static void cm_version(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_port *port = audit->port;

	if (!port->cm.unknown && port->cm.version == ROCE_V1 &&
	    audit->config->cm_version != ROCE_V1)
		write_cm(audit, found(findings, rule, port->device, "The CM connects by RoCE v1."),
			 CM_MODE_FILE, kernel_roce_versions[ROCE_V2]);
}

static bool is_on_target(const struct audit *audit, const struct roce_qp_group *group)
{
	u64 priority = roce_path_of_qp(audit->port, audit->link, group).priority;

	return priority == NONE || priority == audit->target.priority ||
	       (wants_pfc(audit) && roce_has_pfc(audit->link, priority));
}

/* NCCL can put its control messages in a class of their own. */
static bool owner_is_mostly_on_target(const struct audit *audit, u64 pid)
{
	u64 right = 0, wrong = 0;

	for_each(group, audit->port->qps)
		if (group->pid == pid)
			*(is_on_target(audit, group) ? &right : &wrong) += group->count;
	return pid != NONE && right >= wrong;
}

/* Without a tag, no SL can help. */
static void set_gid(const struct audit *audit, struct finding *finding,
		    const struct roce_qp_group *group)
{
	const struct roce_interface *interface = roce_interface_of_qp(audit->port, group);

	if (roce_trust(audit->link) != TRUST_PCP || !interface || interface->vlan != NONE)
		return;
	for_each(gid, &audit->port->gids) {
		interface = roce_port_interface(audit->port, gid->netdev);
		if (!roce_gid_is_routable(gid) || !interface || interface->vlan == NONE)
			continue;
		run(finding, "export NCCL_IB_GID_INDEX=%llu UCX_IB_GID_INDEX=%llu", gid->index,
		    gid->index);
		return;
	}
}

static char *owner_of(const struct roce_qp_group *group)
{
	if (group->kernel)
		return xasprintf("The kernel's %s", group->name ?: "code");
	if (group->pid == NONE)
		return xstrdup("A process that is hidden from here");
	return xasprintf("Process %llu (%s)", group->pid, group->name ?: "gone");
}

static void found_stray(const struct audit *audit, struct findings *findings,
			const struct rule *rule, const struct roce_qp_group *group)
{
	bool by_sl = roce_trust(audit->link) == TRUST_PCP;
	char *owner = owner_of(group);
	struct finding *finding;

	finding = found(findings, rule, audit->port->device,
			"%s has %llu QP%s with %s %llu, on priority %llu and not %llu.",
			owner, group->count, plural(group->count), by_sl ? "SL" : "DSCP",
			by_sl ? group->sl : group->dscp,
			roce_path_of_qp(audit->port, audit->link, group).priority,
			audit->target.priority);
	finding->found = group->pid == NONE ? value_new(VALUE_NULL) : value_number(group->pid);
	finding->downgraded = !wants_pfc(audit) || owner_is_mostly_on_target(audit, group->pid);
	if (group->kernel && roce_forced_tos(audit->port) == NONE) {
		finding->advice = "Connect it anew once the default ToS is right.";
	} else {
		audit_fix_verbs(audit, finding);
		set_gid(audit, finding, group);
	}
	free(owner);
}

/* While the path itself is wrong, no program can be right. */
static void queue_pairs(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_qps *qps = audit->port->qps;
	bool by_sl = roce_trust(audit->link) == TRUST_PCP && roce_is_on_vlan(audit->port);

	if (!qps || qps->unknown || (!by_sl && audit->path.priority != audit->target.priority) ||
	    !priority_matters(audit))
		return;
	for_each(group, qps)
		if (!is_on_target(audit, group))
			found_stray(audit, findings, rule, group);
}

static void set_mtu(struct finding *finding, const struct roce_interface *interface)
{
	char *dev = text_quoted(interface->name);

	run(finding, "ip link set dev %s mtu %d", dev, DEFAULT_MTU);
	free(dev);
}

/* A VLAN cannot have more than what it rests on. */
static void mtu(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_port *port = audit->port;
	const struct roce_interface *own = roce_port_interface(port, port->netdev);

	for_each(interface, &port->interfaces) {
		struct finding *finding;

		if (roce_mtu(interface->mtu) == MAX_ROCE_MTU || !own ||
		    (roce_has_address(port) ? !roce_uses_interface(port,
								   interface) : interface != own) ||
		    (audit->config->mtu != NONE && interface->mtu >= own->mtu))
			continue;
		finding = found(findings, rule, interface->name,
				"%s has an MTU of %llu, which leaves RoCE %llu.", interface->name,
				interface->mtu, roce_mtu(interface->mtu));
		finding->downgraded = roce_mtu(interface->mtu);
		if (interface != own && own->mtu < DEFAULT_MTU)
			set_mtu(finding, own);
		set_mtu(finding, interface);
	}
}

static void gid(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;

	if (roce_port_is_up(audit->port) && !audit->port->gids.unknown &&
	    !roce_has_address(audit->port))
		found(findings, rule, audit->port->device,
		      "%s has no RoCE v2 GID but a link-local one.", audit->port->device);
}

static bool maps_differ(const struct audit *audit, const struct roce_link *a,
			const struct roce_link *b)
{
	for (u64 dscp = 0; dscp < DSCPS && !a->app.unknown && !b->app.unknown; dscp++)
		if (roce_path_of(audit->port, a, dscp << 2).priority !=
		    roce_path_of(audit->port, b, dscp << 2).priority)
			return true;
	return false;
}

/* The sizes of buffers and cables may well differ. */
static char *differences(const struct audit *audit, const struct roce_link *a,
			 const struct roce_link *b, bool *can_apply)
{
	struct roce_place left = { audit->port, a }, right = { audit->port, b };
	char *names = NULL;

	for (int i = 0; i < WRITABLE_SETTINGS; i++) {
		const struct roce_setting *setting = &roce_settings[i];

		if (i == SETTING_BUFFERS || i == SETTING_CABLE || roce_setting_unknown(setting, &left))
			continue;
		if (i == SETTING_TRUST ? maps_differ(audit, a, b) :
		    roce_setting_differs(setting, &left, &right))
			append(&names, "%s%s", names ? ", " : "", setting->name);
	}
	*can_apply = names;
	if (!a->dcqcn.unknown && !b->dcqcn.unknown &&
	    (!a->dcqcn.receiver != !b->dcqcn.receiver ||
	     (a->dcqcn.sender ^ b->dcqcn.sender) & BIT(audit->target.priority)))
		append(&names, "%sDCQCN", names ? ", " : "");
	return names;
}

static size_t findings_of(const struct findings *findings, const struct roce_link *link)
{
	size_t count = 0;

	for_each(finding, findings)
		count += same_string(finding->subject, link->netdev) && finding->commands.count;
	return count;
}

/* The member with the least to fix is the pattern. */
static void bond(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	const struct roce_link *best = audit->link;

	for_each(link, &audit->port->links)
		if (findings_of(findings, link) < findings_of(findings, best))
			best = link;
	for_each(link, &audit->port->links) {
		bool can_apply;
		char *names = differences(audit, link, best, &can_apply), *pattern;
		struct finding *finding;

		if (!names)
			continue;
		finding = found(findings, rule, roce_link_name(link), "%s differs from %s in: %s.",
				roce_link_name(link), roce_link_name(best), names);
		pattern = text_quoted(roce_link_name(best));
		if (can_apply)
			run(finding, "fabctl roce show --conf %s | fabctl roce apply -c - --yes",
			    pattern);
		else
			finding->advice = "Turn it on where it is off.";
		free(pattern);
		free(names);
	}
}

/* The ToS has a rule of its own. */
static char *drift(const struct audit *audit, bool *takes_link_down)
{
	struct roce_changes changes;
	struct roce_port desired;
	char *names = NULL;

	record_copy(&roce_port_record, &desired, audit->port);
	free(desired_set_stated(&desired, audit->config));
	changes = plan_diff(audit->port, &desired, true);
	for_each(change, &changes) {
		if (change->setting == &roce_settings[SETTING_TOS])
			continue;
		append(&names, "%sthe %s of %s", names ? ", " : "", change->setting->name,
		       change->owner);
		*takes_link_down |= change->takes_link_down;
	}
	plan_changes_free(&changes);
	record_free(&roce_port_record, &desired);
	return names;
}

static void profile_drift(const struct rule *rule, const void *data, struct findings *findings)
{
	const struct audit *audit = data;
	bool takes_link_down = false;
	char *names = audit->profile ? drift(audit, &takes_link_down) : NULL, *device, *file;
	struct finding *finding;

	if (!names)
		return;
	finding = found(findings, rule, audit->port->device, "The profile has other values for %s.",
			names);
	free(names);
	if (audit->config->apply == CONFIG_NO) {
		finding->advice = "It says 'apply = no', so fix whatever sets this host up.";
		return;
	}
	device = text_quoted(audit->port->device);
	file = text_quoted(audit->profile);
	run(finding, "fabctl roce apply %s -c %s --dscp %llu --priority %llu%s%s", device, file,
	    audit->target.dscp, audit->target.priority,
	    audit->target.flow_control == FLOW_NONE ? " --lossy" : "",
	    takes_link_down ? " --yes" : "");
	if (takes_link_down)
		finding->advice = "The command takes the link down for a moment.";
	free(device);
	free(file);
}

const struct rule roce_port_rules[] = {
	{ "forced-tos", SEVERITY_ERROR, forced_class, NULL,
	  "That overrides the CM's default and what programs ask for." },
	{ "default-tos", SEVERITY_ERROR, default_tos, NULL,
	  "NVMe-oF, NFS and the CM's other users miss the path." },
	{ "cm-version", SEVERITY_ERROR, cm_version, NULL, "That has no routing, DSCP or ECN." },
	{ "queue-pairs", SEVERITY_ERROR, queue_pairs, NULL, "Its packets miss the path." },
	{ "mtu", SEVERITY_ERROR, mtu, "Raise it only along with the switch and the peers.",
	  "Small packets are slower, and with 0 no connection works." },
	{ "gid", SEVERITY_NOTE, gid, "Give its netdev an address, unless a container has one.",
	  "RoCE cannot be routed." },
	{ "bond", SEVERITY_ERROR, bond, "The command can take a link down for a moment.",
	  "Faults then depend on the member that a flow takes." },
	{ "profile", SEVERITY_ERROR, profile_drift, NULL,
	  "The host is not as it was meant to be." },
	{}
};
