// SPDX-License-Identifier: GPL-2.0
/* The differences between a port and its desired state, and the reasons not to change it. */

#include "kernel/roce.h"
#include "kernel/sysfs.h"
#include "lib/text.h"
#include "roce/plan.h"

static void add_change(struct roce_changes *changes, const struct roce_setting *setting,
		       size_t link, const struct roce_port *now, const struct roce_port *desired)
{
	struct roce_place from = roce_place(now, link), to = roce_place(desired, link);

	if (roce_setting_differs(setting, &from, &to))
		list_add(changes, setting, link, xstrdup(roce_setting_owner(setting, &from)),
			 roce_setting_text(setting, &from), roce_setting_text(setting, &to),
			 setting->resets_link && setting->resets_link(&from, &to));
}

struct roce_changes plan_diff(const struct roce_port *now, const struct roce_port *desired,
			      bool buffers)
{
	struct roce_changes changes = {};

	for (int i = 0; i < WRITABLE_SETTINGS; i++) {
		size_t links = roce_settings[i].per_port ? 1 : now->links.count;

		for (size_t link = 0; link < links && (buffers || i != SETTING_BUFFERS); link++)
			add_change(&changes, &roce_settings[i], link, now, desired);
	}
	return changes;
}

void plan_changes_free(struct roce_changes *changes)
{
	for_each(change, changes) {
		free(change->owner);
		free(change->from);
		free(change->to);
	}
	free(changes->items);
}

/* Copies the links that both ports share from @other to @port. Returns true if there are any. */
static bool take_links(struct roce_port *port, const struct roce_port *other)
{
	bool any = false;

	for_each(link, &port->links) {
		for_each(shared, &other->links) {
			if (!same_string(link->netdev, shared->netdev))
				continue;
			record_free(&roce_link_record, link);
			record_copy(&roce_link_record, link, shared);
			any = true;
		}
	}
	return any;
}

static char *refusal_by(u64 owner, const struct roce_link *link)
{
	__autofree char *dev = text_quoted(roce_link_name(link));
	char *why = xasprintf("%s is in charge of %s; ", dcbx_owner_names[owner],
			      roce_link_name(link));

	append(&why, "configure %s", owner == DCBX_LLDPAD ? "lldpad, or stop it" : "the switch");
	if (owner != DCBX_LLDPAD && roce_link_driven_by(link, DRIVER_MLX5))
		append(&why, ", or take over with: dcb dcbx set dev %s host ieee", dev);
	return why;
}

static char *dcbx_refusal(const struct roce_host *host, const struct roce_plan *plan)
{
	u64 stated = plan->config->dcbx;

	for_each(change, &plan->changes) {
		const struct roce_link *link = &plan->desired.links.items[change->link];
		u64 owner = roce_dcbx_owner(host, link);

		if (!change->setting->is_dcb)
			continue;
		if (owner == DCBX_FIRMWARE || owner == DCBX_LLDPAD)
			return refusal_by(owner, link);
		if (stated == DCBX_FIRMWARE || stated == DCBX_LLDPAD)
			return xasprintf("the profile leaves the %s of %s to %s",
					 change->setting->name, change->owner,
					 dcbx_owner_names[stated]);
	}
	return NULL;
}

/* Returns a refusal if the next run of the @earlier plan would undo a change to a shared link. */
static char *conflict(const struct roce_plan *plan, const struct roce_plan *earlier)
{
	__autofree_port struct roce_port after = roce_port_copy(&earlier->desired), again = {};
	struct roce_changes changes;
	char *why = NULL;

	if (!take_links(&after, &plan->desired))
		return NULL;
	again = roce_port_copy(&after);
	free(desired_set_all(&again, earlier->config));
	changes = plan_diff(&after, &again, true);
	if (changes.count)
		why = xasprintf("%s needs another value for the %s of %s", earlier->desired.device,
				changes.items->setting->name, changes.items->owner);
	plan_changes_free(&changes);
	return why;
}

static bool changes_a_link(const struct roce_plan *plan)
{
	for_each(change, &plan->changes)
		if (!change->setting->per_port)
			return true;
	return false;
}

/* Each RDMA device of a bond has all members as its links, including those that are spared. */
static char *spared_refusal(const struct roce_plan *plan, const struct strings *spared)
{
	for_each(change, &plan->changes)
		if (strings_have(spared, change->owner))
			return xasprintf("%s also belongs to a port that the profile leaves alone",
					 change->owner);
	return NULL;
}

/* While the driver forces another DSCP, no setting that apply writes would move the traffic. */
static char *forced_refusal(const struct roce_plan *plan)
{
	const struct roce_port *port = &plan->desired;
	u64 tos = roce_forced_tos(port);

	if (tos == NONE || dscp_of(tos) == plan->config->dscp)
		return NULL;
	return xasprintf("the driver forces ToS %llu, with DSCP %llu; change %s/" FORCED_TOS_FILE,
			 tos, dscp_of(tos), sysfs_devices, port->device, port->number);
}

static bool is_in_force(const struct roce_plan *plan)
{
	return !plan->refusal && !plan->skipped;
}

static void make_plan(const struct roce_host *host, const struct strings *spared,
		      struct roce_plan *plans, size_t index)
{
	__autofree_port struct roce_port start = roce_port_copy(&host->ports.items[index]);
	struct roce_plan *plan = &plans[index];
	__autofree char *missing = NULL;

	for (size_t i = 0; i < index; i++)
		if (is_in_force(&plans[i]))
			take_links(&start, &plans[i].desired);
	plan->desired = roce_port_copy(&start);
	missing = desired_set_all(&plan->desired, plan->config);
	plan->changes = plan_diff(&start, &plan->desired, true);

	plan->refusal = spared_refusal(plan, spared) ?: dcbx_refusal(host, plan) ?:
			forced_refusal(plan) ?: copy_string(missing);
	for (size_t i = 0; i < index && !plan->refusal && changes_a_link(plan); i++)
		plan->refusal = is_in_force(&plans[i]) ? conflict(plan, &plans[i]) : NULL;
}

struct roce_plan *plan_make_all(const struct roce_host *host, const struct roce_config *configs,
				const struct strings *spared)
{
	struct roce_plan *plans = xcalloc(host->ports.count, sizeof(*plans));

	for (size_t i = 0; i < host->ports.count; i++) {
		plans[i].config = &configs[i];
		plans[i].skipped = roce_config_check_only(&configs[i]);
		if (plans[i].skipped)
			plans[i].desired = roce_port_copy(&host->ports.items[i]);
		else
			make_plan(host, spared, plans, i);
	}
	return plans;
}

void plan_free_all(struct roce_plan *plans, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		roce_port_free(&plans[i].desired);
		plan_changes_free(&plans[i].changes);
		free(plans[i].refusal);
	}
	free(plans);
}
