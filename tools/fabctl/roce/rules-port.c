// SPDX-License-Identifier: GPL-2.0
/* Rules for an RDMA port as a whole: the CM's defaults, the QPs, the GIDs and a bond's members. */

#include "kernel/roce.h"
#include "roce/plan.h"
#include "roce/rules.h"

#define ADVISED_MTU	4200
#define COPY_SETTINGS	"fabctl roce show --conf %s | fabctl roce apply -c - --yes"

static void write_cm(const struct audit *audit, struct finding *finding, const char *file,
		     const char *value)
{
	__autofree char *word = text_quoted(value);

	audit_add_command(finding, "mkdir -p " CM_DIR "/%s", audit->dev);
	audit_add_command(finding, "echo %s >" CM_PORT_FILE, word, audit->dev, audit->port->number,
			  file);
}

static void forced_tos(const struct audit *audit)
{
	const struct roce_config *config = audit->config;
	const struct roce_port *port = audit->port;
	u64 tos = roce_forced_tos(port);
	struct finding *finding;

	if (tos != NONE && dscp_of(tos) != audit->target.dscp) {
		finding = audit_add(audit, "The driver forces ToS %llu, with DSCP %llu, not %llu.",
				    tos, dscp_of(tos), audit->target.dscp);
		finding->downgraded = config->dscp == NONE && config->tos >= TOS_KEEP &&
				      roce_path_of(port, audit->link, tos).priority == NONE;
		audit_fix_forced_tos(audit, finding);
	} else if (roce_tos_may_be_forced(port) && !port->forced_tos->unknown) {
		finding = audit_add(audit, "The driver has %zu rule%s to force a ToS by address.",
				    port->forced_tos->rules.count,
				    plural(port->forced_tos->rules.count));
		finding->downgraded = true;
		finding->advice = "'fabctl roce show' lists the rules, and -i shows their effect.";
	}
}

/* A ToS that the profile states, or keeps, is at most a note. */
static void default_tos(const struct audit *audit)
{
	const struct roce_config *config = audit->config;
	const struct roce_port *port = audit->port;
	u64 tos = port->cm.tos, priority = roce_path_of(port, audit->link, tos).priority;
	u64 want = config->tos < TOS_KEEP && config->tos != tos ? config->tos : audit->target.tos;
	bool lossy = wants_pfc(audit) && priority != NONE && !roce_has_pfc(audit->link, priority);
	bool accepted = config->tos == TOS_KEEP || config->tos == tos;
	__autofree char *value = xasprintf("%llu", want);
	struct finding *finding;

	if (port->cm.unknown || tos == want || roce_forced_tos(port) != NONE ||
	    (accepted && !lossy))
		return;
	finding = audit_add(audit, "The CM's default ToS is %llu, not %llu.", tos, want);
	finding->downgraded = accepted || roce_tos_may_be_forced(port) ||
			      (config->dscp == NONE && config->tos == NONE && priority == NONE);
	if (tos && tos == audit->target.dscp)
		finding->advice = "That value is the DSCP; a ToS is four times the DSCP.";
	write_cm(audit, finding, CM_TOS_FILE, value);
	if (config->tos == tos)
		audit_blame_profile(finding);
}

static void cm_version(const struct audit *audit)
{
	const struct roce_cm *cm = &audit->port->cm;

	if (!cm->unknown && cm->version == ROCE_V1 && audit->config->cm_version != ROCE_V1)
		write_cm(audit, audit_add(audit, "The CM connects by RoCE v1."), CM_MODE_FILE,
			 kernel_roce_versions[ROCE_V2]);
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

/* The SL has no effect without a VLAN tag, so an untagged QP also needs a VLAN's GID. */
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
		audit_add_command(finding, "export NCCL_IB_GID_INDEX=%llu UCX_IB_GID_INDEX=%llu",
				  gid->index, gid->index);
		return;
	}
}

static char *owner_of(const struct roce_qp_group *group)
{
	if (group->kernel)
		return xasprintf("The kernel's %s", group->name ?: "code");
	if (group->pid == NONE)
		return xstrdup("A process that is not visible from here");
	return xasprintf("Process %llu (%s)", group->pid, group->name ?: "gone");
}

static void add_stray(const struct audit *audit, const struct roce_qp_group *group)
{
	u64 priority = roce_path_of_qp(audit->port, audit->link, group).priority;
	bool by_sl = roce_trust(audit->link) == TRUST_PCP;
	__autofree char *owner = owner_of(group);
	struct finding *finding;

	finding = audit_add(audit, "%s has %llu QP%s with %s %llu, on priority %llu and not %llu.",
			    owner, group->count, plural(group->count), by_sl ? "SL" : "DSCP",
			    by_sl ? group->sl : group->dscp, priority, audit->target.priority);
	finding->found = group->pid == NONE ? value_new(VALUE_NULL) : value_number(group->pid);
	finding->downgraded = !wants_pfc(audit) || owner_is_mostly_on_target(audit, group->pid);
	if (group->kernel && roce_forced_tos(audit->port) == NONE) {
		finding->advice = "Fix the default ToS, and then reconnect.";
	} else {
		audit_fix_verbs(audit, finding);
		set_gid(audit, finding, group);
	}
}

/* Programs are not blamed while the path itself is wrong. */
static void stray_qps(const struct audit *audit)
{
	bool by_sl = roce_trust(audit->link) == TRUST_PCP && roce_is_on_vlan(audit->port);
	const struct roce_qps *qps = audit->port->qps;

	if (!qps || qps->unknown || (!by_sl && audit->path.priority != audit->target.priority) ||
	    !priority_matters(audit))
		return;
	for_each(group, qps)
		if (!is_on_target(audit, group))
			add_stray(audit, group);
}

static void set_mtu(struct finding *finding, const struct roce_interface *interface)
{
	__autofree char *dev = text_quoted(interface->name);

	audit_add_command(finding, "ip link set dev %s mtu %d", dev, ADVISED_MTU);
}

/* A VLAN's MTU cannot exceed that of its lower netdev, so the lower one is raised first. */
static void mtu(const struct audit *audit)
{
	const struct roce_port *port = audit->port;
	const struct roce_interface *own = roce_port_interface(port, port->netdev);

	for_each(interface, &port->interfaces) {
		bool used = roce_has_address(port) ? roce_uses_interface(port, interface) :
						     interface == own;
		struct finding *finding;

		if (roce_mtu(interface->mtu) == MAX_ROCE_MTU || !own || !used ||
		    (audit->config->mtu != NONE && interface->mtu >= own->mtu))
			continue;
		finding = audit_add_about(audit, interface->name,
					  "%s has MTU %llu, so RoCE's is %llu.", interface->name,
					  interface->mtu, roce_mtu(interface->mtu));
		finding->downgraded = roce_mtu(interface->mtu);
		if (interface != own && own->mtu < ADVISED_MTU)
			set_mtu(finding, own);
		set_mtu(finding, interface);
	}
}

static void gid(const struct audit *audit)
{
	const struct roce_port *port = audit->port;

	if (roce_port_is_up(port) && !port->gids.unknown && !roce_has_address(port))
		audit_add(audit, "%s has no RoCE v2 GID except a link-local one.", audit->name);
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

/* Returns the names of the settings that differ, or NULL. Buffers and cables may differ. */
static char *differences(const struct audit *audit, const struct roce_link *a,
			 const struct roce_link *b, bool *can_apply)
{
	struct roce_place left = { audit->port, a }, right = { audit->port, b };
	char *names = NULL;

	for (int i = 0; i < WRITABLE_SETTINGS; i++) {
		const struct roce_setting *setting = &roce_settings[i];

		if (i == SETTING_BUFFERS || i == SETTING_CABLE ||
		    roce_setting_unknown(setting, &left))
			continue;
		if (i == SETTING_TRUST ? maps_differ(audit, a, b) :
					 roce_setting_differs(setting, &left, &right))
			append_item(&names, ", ", "%s", setting->name);
	}
	*can_apply = names;
	if (!a->dcqcn.unknown && !b->dcqcn.unknown &&
	    (!a->dcqcn.receiver != !b->dcqcn.receiver ||
	     (a->dcqcn.sender ^ b->dcqcn.sender) & BIT(audit->target.priority)))
		append_item(&names, ", ", "DCQCN");
	return names;
}

static size_t fixes_for(const struct audit *audit, const struct roce_link *link)
{
	size_t count = 0;

	for_each(finding, audit->findings)
		count += same_string(finding->subject, link->netdev) && finding->commands.count;
	return count;
}

/* Each member is compared with the one that needs the fewest fixes. */
static void bond(const struct audit *audit)
{
	const struct roce_link *best = audit->link;

	for_each(link, &audit->port->links)
		if (fixes_for(audit, link) < fixes_for(audit, best))
			best = link;
	for_each(link, &audit->port->links) {
		__autofree char *dev = text_quoted(roce_link_name(best));
		bool can_apply;
		__autofree char *names = differences(audit, link, best, &can_apply);
		struct finding *finding;

		if (!names)
			continue;
		finding = audit_add_about(audit, roce_link_name(link), "%s differs from %s in: %s.",
					  roce_link_name(link), roce_link_name(best), names);
		if (can_apply)
			audit_add_command(finding, COPY_SETTINGS, dev);
		else
			finding->advice = "Turn DCQCN on for the member that has it off.";
	}
}

/* Returns the settings that differ from the profile, or NULL. The ToS has its own rule. */
static char *drift(const struct audit *audit, bool *takes_link_down)
{
	__autofree_port struct roce_port desired = roce_port_copy(audit->port);
	struct roce_changes changes;
	char *names = NULL;

	free(desired_set_stated(&desired, audit->config));
	changes = plan_diff(audit->port, &desired, true);
	for_each(change, &changes) {
		if (change->setting == &roce_settings[SETTING_TOS])
			continue;
		append_item(&names, ", ", "the %s of %s", change->setting->name, change->owner);
		*takes_link_down |= change->takes_link_down;
	}
	plan_changes_free(&changes);
	return names;
}

static void profile_drift(const struct audit *audit)
{
	bool takes_link_down = false;
	__autofree char *names = audit->profile ? drift(audit, &takes_link_down) : NULL;
	__autofree char *file = text_quoted(audit->profile ?: "");
	struct finding *finding;

	if (!names)
		return;
	finding = audit_add(audit, "The profile has other values for %s.", names);
	if (audit->config->apply == CONFIG_NO) {
		finding->advice = "The profile says 'apply = no', so fix what sets this host up.";
		return;
	}
	audit_add_command(finding, "fabctl roce apply %s -c %s --dscp %llu --priority %llu%s%s",
			  audit->dev, file, audit->target.dscp, audit->target.priority,
			  audit->target.flow_control == FLOW_NONE ? " --lossy" : "",
			  takes_link_down ? " --yes" : "");
	if (takes_link_down)
		finding->advice = "The command takes the link down for a moment.";
}

const struct roce_rule roce_port_rules[] = {
	ROCE_RULE("forced-tos", ERROR, forced_tos,
		  "A forced ToS overrides the CM's default and what programs ask for."),
	ROCE_RULE("default-tos", ERROR, default_tos,
		  "NVMe-oF, NFS and other users of the RDMA CM do not take the intended path."),
	ROCE_RULE("cm-version", ERROR, cm_version, "RoCE v1 has no routing, DSCP or ECN."),
	ROCE_RULE("queue-pairs", ERROR, stray_qps, "Its packets do not take the intended path."),
	ROCE_RULE("mtu", ERROR, mtu,
		  "Small packets are slower, and with a RoCE MTU of 0 no connection works.",
		  "Raise the MTU only together with that of the switch and the peers."),
	ROCE_RULE("gid", NOTE, gid, "RoCE cannot be routed.",
		  "Give the port's netdev an IP address, unless a container has one."),
	ROCE_RULE("bond", ERROR, bond, "Faults then depend on which member a flow takes.",
		  "The command can take a link down for a moment."),
	ROCE_RULE("profile", ERROR, profile_drift, "The host is not configured as intended."),
	{}
};
