// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a plan, reading it back, and undoing it. One write can change other settings too,
 * and a write that fails may have taken partial effect. So the port is read again after each
 * write, and nothing is concluded from what was sent.
 *
 * The names in a plan may belong to another NIC by now. Each write and each read therefore
 * finds the port again by its indexes.
 */

#include "kernel/netdev.h"
#include "kernel/port.h"
#include "kernel/roce-read.h"
#include "kernel/roce-workers.h"
#include "kernel/roce.h"
#include "roce/plan.h"
#include "roce/queues.h"

#define WRITE_SECONDS	600	/* so that a worker that makes progress is not interrupted */

struct work {
	const struct roce_plan *plan;
	struct roce_port before, now;
	struct roce_changes tried;	/* only the setting and the link of each */
};

static bool has_change(const struct roce_changes *changes, const struct roce_setting *setting,
		       size_t link)
{
	for_each(change, changes)
		if (change->setting == setting && change->link == link)
			return true;
	return false;
}

static char *mismatch(const struct roce_setting *setting, const struct roce_place *now,
		      const struct roce_place *want)
{
	__autofree char *actual = roce_setting_text(setting, now);
	__autofree char *expected = roce_setting_text(setting, want);

	return xasprintf("%s shows its %s as \"%s\", not \"%s\"", roce_setting_owner(setting, now),
			 setting->name, actual, expected);
}

/* A new MTU resets each member of a bond. On a virtual function it leaves the physical link up. */
static void note_resets(const struct roce_setting *setting, const struct roce_place *now,
			const struct roce_place *desired)
{
	if (!setting->resets_link || !setting->resets_link(now, desired))
		return;
	if (!setting->per_port) {
		link_reset_note(now->link->pci);
	} else if (now->port->is_virtual) {
		link_reset_note(now->port->pci);
	} else {
		for_each(link, &now->port->links)
			link_reset_note(link->pci);
	}
}

/* Writes the value that @port has for one setting. Returns NULL, or why that failed. */
static char *write_setting(struct work *work, const struct roce_setting *setting, size_t link,
			   const struct roce_port *port)
{
	struct roce_place now = roce_place(&work->now, link), want = roce_place(port, link);
	__autofree char *error = NULL;
	char *why;

	if (!roce_setting_differs(setting, &now, &want))
		return NULL;
	if (roce_setting_unknown(setting, &now))
		return mismatch(setting, &now, &want);

	why = roce_port_locate(&work->now);
	if (why)
		return why;

	if (!has_change(&work->tried, setting, link))
		list_add(&work->tried, setting, link);
	note_resets(setting, &now, &want);
	error = setting->write(&now, &want);
	note_resets(setting, &now, &want);
	roce_port_free(&work->now);
	why = roce_port_reread(port, &work->now);
	if (why)
		return why;

	now = roce_place(&work->now, link);
	if (error)
		return xasprintf("cannot write the %s of %s: %s", setting->name,
				 roce_setting_owner(setting, &now), error);
	return roce_setting_differs(setting, &now, &want) ? mismatch(setting, &now, &want) : NULL;
}

static const struct roce_setting * const buffers = &roce_settings[SETTING_BUFFERS];

/* A new PFC mask makes firmware move the buffers, so their desired state is computed again. */
static char *write_buffers(struct work *work)
{
	__autofree_port struct roce_port desired = roce_port_copy(&work->now);
	char *why = NULL;

	free(desired_set_stated(&desired, work->plan->config));
	for (size_t link = 0; link < desired.links.count && !why; link++)
		if (has_change(&work->plan->changes, buffers, link) ||
		    has_change(&work->tried, &roce_settings[SETTING_FLOW_CONTROL], link))
			why = write_setting(work, buffers, link, &desired);
	return why;
}

/*
 * The driver rejects PFC on a priority whose buffer the host has made too small. The desired
 * map may not suit the old priorities, so the new ones are first moved to a large buffer.
 */
static char *make_room(struct work *work, size_t link)
{
	__autofree_port struct roce_port parked = roce_port_copy(&work->now);
	u64 priorities = work->plan->desired.links.items[link].pfc.priorities;

	if (!has_change(&work->plan->changes, buffers, link) ||
	    !queue_park_priorities(&parked.links.items[link], priorities))
		return NULL;
	return *work->plan->config->prio_buffer == NONE ? write_buffers(work) :
	       write_setting(work, buffers, link, &parked);
}

static char *write_plan(struct work *work)
{
	const struct roce_plan *plan = work->plan;
	char *why = NULL;

	for_each(change, &plan->changes) {
		if (!why && change->setting == &roce_settings[SETTING_FLOW_CONTROL])
			why = make_room(work, change->link);
		if (!why && change->setting != buffers)
			why = write_setting(work, change->setting, change->link, &plan->desired);
	}
	return why ?: write_buffers(work);
}

/* The desired state is computed again, since settings that the config leaves open may change. */
static char *verify(const struct work *work)
{
	__autofree_changes struct roce_changes left = {};
	__autofree_port struct roce_port desired = roce_port_copy(&work->now);
	char *why = desired_set_all(&desired, work->plan->config);
	struct roce_place now, want;

	left = plan_diff(&work->now, &desired, true);
	if (why || !left.count)
		return why;
	now = roce_place(&work->now, left.items->link);
	want = roce_place(&desired, left.items->link);
	return mismatch(left.items->setting, &now, &want);
}

static void list_hidden(const struct work *work, struct strings *lost)
{
	for_each(change, &work->tried) {
		const struct roce_setting *setting = change->setting;
		struct roce_place at = roce_place(&work->before, change->link);

		if (setting->hidden && setting->hidden(&at))
			strings_addf(lost, "%s on %s, which the driver hides", setting->hidden(&at),
				     roce_setting_owner(setting, &at));
	}
}

/* Lowering an MTU also lowers those of the VLANs, but raising it does not raise theirs. */
static void undo_vlan_mtus(const struct work *work, struct strings *lost)
{
	if (!has_change(&work->tried, &roce_settings[SETTING_MTU], 0))
		return;
	for (size_t i = 0; i < work->before.interfaces.count; i++) {
		const struct roce_interface *before = &work->before.interfaces.items[i];
		__autofree char *why = NULL;

		if (work->now.interfaces.items[i].mtu == before->mtu ||
		    same_string(before->name, work->before.netdev))
			continue;
		why = netdev_write_mtu(before->ifindex, before->mtu);
		if (why)
			strings_addf(lost, "the MTU of %s, which was %llu: %s", before->name,
				     before->mtu, why);
	}
}

/* If the NIC did trust DSCP before, deleting the entries would map every DSCP to priority 0. */
static bool must_stay(const struct work *work, const struct roce_change *change)
{
	const struct roce_config *config = work->plan->config;
	struct roce_target target = roce_target_of(&work->before, config);
	struct roce_link known = roce_link_as_known(&work->before,
						    &work->before.links.items[change->link], config,
						    &target);

	return change->setting == &roce_settings[SETTING_TRUST] && roce_trust_in_doubt(&known);
}

/* Undoes the last write first. The buffers come last, after the PFC that they depend on. */
static void undo(struct work *work, struct strings *lost)
{
	__autofree_changes struct roce_changes left = {};
	__autofree char *gone = NULL;
	bool wrote_buffers = false;

	for (size_t i = work->tried.count; i--;) {
		struct roce_change change = work->tried.items[i];

		if (change.setting != buffers && !must_stay(work, &change))
			free(write_setting(work, change.setting, change.link, &work->before));
	}
	for (size_t i = 0; i < work->tried.count; i++) {
		if (work->tried.items[i].setting != buffers)
			continue;
		free(write_setting(work, buffers, work->tried.items[i].link, &work->before));
		wrote_buffers = true;
	}

	gone = roce_port_locate(&work->now);
	if (gone) {
		for_each(change, &work->tried)
			strings_addf(lost, "the %s: %s", change->setting->name, gone);
		return;
	}
	undo_vlan_mtus(work, lost);

	left = plan_diff(&work->now, &work->before, wrote_buffers);
	for_each(change, &left)
		strings_addf(lost, "the %s of %s: now \"%s\", before \"%s\"", change->setting->name,
			     change->owner, change->from, change->to);
	list_hidden(work, lost);
}

struct attempt {
	char *unknown;
	struct roce_outcome outcome;
};

static const struct record outcome_record = PLAIN(roce_outcome,
	{ "refusal", OF(roce_outcome, refusal), MEMBER_STRING },
	{ "failure", OF(roce_outcome, failure), MEMBER_STRING },
	{ "lost", OF(roce_outcome, lost), MEMBER_LIST, .record = &name_record });

static const struct record attempt_record = READING(attempt,
	{ "outcome", OF(attempt, outcome), MEMBER_RECORD, .record = &outcome_record });

static void carry_out(void *subject, const void *context)
{
	struct roce_outcome *outcome = &((struct attempt *)subject)->outcome;
	struct work work = *(const struct work *)context;

	work.now = roce_port_copy(&work.before);
	outcome->failure = write_plan(&work) ?: verify(&work);
	outcome->written = work.tried.count;
	if (outcome->failure)
		undo(&work, &outcome->lost);
	plan_changes_free(&work.tried);
	roce_port_free(&work.now);
}

/* A worker that has timed out writes nothing more, but how far it got is unknown. */
static void abandon(const struct roce_plan *plan, const char *why, struct roce_outcome *outcome)
{
	outcome->failure = xasprintf("the writes did not finish: %s", why);
	for_each(change, &plan->changes)
		strings_addf(&outcome->lost, "perhaps the %s of %s, which was \"%s\"",
			     change->setting->name, change->owner, change->from);
}

struct roce_outcome plan_apply(const struct roce_plan *plan)
{
	static const struct worker_step steps[] = {
		{ &attempt_record, 0, carry_out, WAITS_FOR_APPLY }, {}
	};
	struct attempt attempt = {};
	struct work work = { plan };
	struct worker worker = { &attempt, steps, &work, roce_port_nic(&plan->desired) };

	attempt.outcome.refusal = roce_port_reread_guarded(&plan->desired, &work.before);
	if (!attempt.outcome.refusal)
		roce_worker_run(worker, ROCE_APPLY_TIMEOUT, WRITE_SECONDS);
	if (attempt.unknown)
		abandon(plan, attempt.unknown, &attempt.outcome);
	free(attempt.unknown);
	roce_port_free(&work.before);
	return attempt.outcome;
}

void plan_outcome_free(struct roce_outcome *outcome)
{
	record_free(&outcome_record, outcome);
}
