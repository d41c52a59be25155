// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a plan, reading it back, and undoing it. One write can change other
 * settings too, and one that fails may have been taken in part. So the port is
 * read again after each, and nothing is concluded from what was sent.
 *
 * The names in a plan may be another NIC's by now. Each write and each reading
 * finds the port again by its indexes.
 */

#include <stdlib.h>

#include "host/roce-saved.h"
#include "kernel/link-resets.h"
#include "kernel/netdev.h"
#include "kernel/roce-ports.h"
#include "kernel/roce-read.h"
#include "kernel/roce-workers.h"
#include "roce/apply.h"
#include "roce/desired.h"
#include "roce/queues.h"

#define WRITE_SECONDS	600	/* a writer that makes progress is not to be cut short */

struct work {
	const struct roce_plan *plan;
	struct roce_port before, now;
	struct roce_changes tried;	/* without their words */
};

static struct roce_place place(const struct roce_port *port, size_t link)
{
	return (struct roce_place){ port, &port->links.items[link] };
}

static bool has_change(const struct roce_changes *changes, const struct roce_setting *setting,
		       size_t link)
{
	for_each(change, changes)
		if (change->setting == setting && change->link == link)
			return true;
	return false;
}

static char *mismatch(const struct roce_setting *setting, const struct roce_place *now,
		      const struct roce_place *desired)
{
	char *found = roce_setting_text(setting, now), *wanted = roce_setting_text(setting, desired);
	char *text = xasprintf("%s shows its %s as \"%s\", not \"%s\"", roce_setting_owner(setting, now),
			       setting->name, found, wanted);

	free(found);
	free(wanted);
	return text;
}

/* The MTU of a bond is that of each member, while a virtual function's leaves the link up. */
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

static char *write_setting(const struct roce_setting *setting, const struct roce_place *now,
			   const struct roce_place *desired)
{
	char *why;

	note_resets(setting, now, desired);
	why = setting->write(now, desired);
	note_resets(setting, now, desired);
	return why;
}

/* Make one setting as it is in @port. Gives NULL, or why that failed. */
static char *bring(struct work *work, const struct roce_setting *setting, size_t link,
		   const struct roce_port *port)
{
	struct roce_place now = place(&work->now, link), desired = place(port, link);
	char *cause, *why;

	if (!roce_setting_differs(setting, &now, &desired))
		return NULL;
	if (roce_setting_unknown(setting, &now))
		return mismatch(setting, &now, &desired);

	why = roce_port_locate(&work->now);
	if (why)
		return why;

	if (!has_change(&work->tried, setting, link))
		list_add(&work->tried, setting, link);
	cause = write_setting(setting, &now, &desired);
	record_free(&roce_port_record, &work->now);
	why = roce_port_reread(port, &work->now);
	now = place(&work->now, link);

	if (!why && cause)
		why = xasprintf("cannot write the %s of %s: %s", setting->name,
				roce_setting_owner(setting, &now), cause);
	else if (!why && roce_setting_differs(setting, &now, &desired))
		why = mismatch(setting, &now, &desired);
	free(cause);
	return why;
}

static bool is_buffers(const struct roce_setting *setting)
{
	return setting == &roce_settings[SETTING_BUFFERS];
}

/* A new PFC mask makes firmware move the buffers, so their goal is made anew. */
static char *write_buffers(struct work *work)
{
	const struct roce_setting *setting = &roce_settings[SETTING_BUFFERS];
	struct roce_port desired;
	char *why = NULL;

	record_copy(&roce_port_record, &desired, &work->now);
	free(desired_set_stated(&desired, work->plan->config));
	for (size_t link = 0; link < desired.links.count && !why; link++)
		if (has_change(&work->plan->changes, setting, link) ||
		    has_change(&work->tried, &roce_settings[SETTING_FLOW_CONTROL], link))
			why = bring(work, setting, link, &desired);
	record_free(&roce_port_record, &desired);
	return why;
}

/*
 * The driver fails a new PFC priority whose buffer the host has made too small.
 * The wanted map may not suit the old priorities, so the new ones wait in a large buffer.
 */
static char *make_room(struct work *work, size_t index)
{
	const struct roce_setting *setting = &roce_settings[SETTING_BUFFERS];
	struct roce_port parked;
	char *why = NULL;

	if (!has_change(&work->plan->changes, setting, index))
		return NULL;
	record_copy(&roce_port_record, &parked, &work->now);
	if (queue_park_priorities(&parked.links.items[index],
				  work->plan->desired.links.items[index].pfc.priorities))
		why = *work->plan->config->prio_buffer == NONE ? write_buffers(work) :
							       bring(work, setting, index, &parked);
	record_free(&roce_port_record, &parked);
	return why;
}

static char *write_plan(struct work *work)
{
	char *why = NULL;

	for_each(change, &work->plan->changes) {
		if (!why && change->setting == &roce_settings[SETTING_FLOW_CONTROL])
			why = make_room(work, change->link);
		if (!why && !is_buffers(change->setting))
			why = bring(work, change->setting, change->link, &work->plan->desired);
	}
	return why ?: write_buffers(work);
}

/* Against a goal made anew, so that what the wish leaves open may have changed meanwhile */
static char *verify(const struct work *work)
{
	struct roce_changes left;
	struct roce_port desired;
	char *why;

	record_copy(&roce_port_record, &desired, &work->now);
	why = desired_set_all(&desired, work->plan->config);
	left = plan_diff(&work->now, &desired, true);
	if (!why && left.count) {
		struct roce_place now = place(&work->now, left.items->link);
		struct roce_place wanted = place(&desired, left.items->link);

		why = mismatch(left.items->setting, &now, &wanted);
	}
	plan_changes_free(&left);
	record_free(&roce_port_record, &desired);
	return why;
}

static void name_hidden(const struct work *work, struct strings *lost)
{
	for_each(change, &work->tried) {
		struct roce_place before = place(&work->before, change->link);
		const char *what = change->setting->hidden ? change->setting->hidden(&before) :
							     NULL;

		if (what)
			strings_addf(lost, "%s on %s, which the driver hides", what,
				     roce_setting_owner(change->setting, &before));
	}
}

/* A lower MTU has pulled those of the VLANs down, and a higher one does not lift them. */
static void undo_vlan_mtus(const struct work *work, struct strings *lost)
{
	if (!has_change(&work->tried, &roce_settings[SETTING_MTU], 0))
		return;
	for (size_t i = 0; i < work->before.interfaces.count; i++) {
		const struct roce_interface *before = &work->before.interfaces.items[i];
		char *why;

		if (work->now.interfaces.items[i].mtu == before->mtu ||
		    same_string(before->name, work->before.netdev))
			continue;
		why = netdev_write_mtu(before->ifindex, before->mtu);
		if (why)
			strings_addf(lost, "the MTU of %s, which was %llu: %s", before->name,
				     before->mtu, why);
		free(why);
	}
}

/* Deleting the entries would send every DSCP to priority 0, if the NIC had been trusting DSCP. */
static bool must_stay(const struct work *work, const struct roce_change *change)
{
	const struct roce_config *config = work->plan->config;
	struct roce_target target = roce_target_of(&work->before, config);
	struct roce_link known = roce_link_as_known(&work->before,
						    &work->before.links.items[change->link], config,
						    &target);

	return change->setting == &roce_settings[SETTING_TRUST] && roce_trust_in_doubt(&known);
}

/* The last write is undone first. Buffers wait for the PFC that they belong to. */
static void undo(struct work *work, struct strings *lost)
{
	struct roce_changes left;
	bool buffers = false;
	char *gone;

	for (size_t i = work->tried.count; i--;) {
		struct roce_change change = work->tried.items[i];

		if (!is_buffers(change.setting) && !must_stay(work, &change))
			free(bring(work, change.setting, change.link, &work->before));
	}
	for (size_t i = 0; i < work->tried.count; i++) {
		struct roce_change change = work->tried.items[i];

		if (is_buffers(change.setting))
			free(bring(work, change.setting, change.link, &work->before));
		buffers |= is_buffers(change.setting);
	}

	gone = roce_port_locate(&work->now);
	if (gone) {
		for_each(change, &work->tried)
			strings_addf(lost, "the %s: %s", change->setting->name, gone);
		free(gone);
		return;
	}
	undo_vlan_mtus(work, lost);

	left = plan_diff(&work->now, &work->before, buffers);
	for_each(change, &left)
		strings_addf(lost, "the %s of %s: now \"%s\", before \"%s\"", change->setting->name,
			     change->owner, change->from, change->to);
	plan_changes_free(&left);
	name_hidden(work, lost);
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

	record_copy(&roce_port_record, &work.now, &work.before);
	outcome->failure = write_plan(&work) ?: verify(&work);
	outcome->written = work.tried.count;
	if (outcome->failure)
		undo(&work, &outcome->lost);
	plan_changes_free(&work.tried);
	record_free(&roce_port_record, &work.now);
}

/* A worker that is given up on writes nothing more, and nobody knows how far it got. */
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
	record_free(&roce_port_record, &work.before);
	return attempt.outcome;
}

void plan_outcome_free(struct roce_outcome *outcome)
{
	record_free(&outcome_record, outcome);
}
