// SPDX-License-Identifier: GPL-2.0
/* Tracking changes between the rounds of --watch. A new name or LID is not a change. */

#include "ib/rules.h"

static int by_identity(const void *left, const void *right)
{
	const struct ib_history_node *a = left, *b = right;

	return identity_order(&a->id, &b->id) ?: ORDER(a->is_gap, b->is_gap);
}

static u64 digest_text(u64 sum, const char *text)
{
	return digest(sum, text ?: "", strlen(text ?: "") + 1);
}

static u64 digest_state(const struct ib_state *state)
{
	u64 sum = digest(0, state->setting, sizeof(state->setting));

	sum = digest(sum, &state->limit, sizeof(state->limit));
	return digest(sum, state->table, ib_entries(state) * sizeof(*state->table));
}

/* A node that rejects a value is rewritten in every round, which does not count as a repair. */
static bool was_repaired(const struct ib_sweep *sweep, size_t index)
{
	const struct ib_agent *agent = &sweep->agents[index];
	enum ib_result result = ib_result_of(sweep, index);

	return result == IB_WRITTEN ||
	       (result == IB_DRIFT && agent->written &&
		digest_state(&agent->before) != digest_state(&agent->found));
}

static u64 problem_digest(const struct ib_sweep *sweep, size_t index)
{
	const struct ib_agent *agent = &sweep->agents[index];

	switch (ib_result_of(sweep, index)) {
	case IB_FAILED:
		return digest_text(0, sweep->fabric->nodes.items[index].cause);
	case IB_DRIFT:
		return digest(digest_state(&agent->found), agent->overrides.items,
			      agent->overrides.count * sizeof(struct ib_override));
	default:
		return 0;
	}
}

/* Returns whether the node has changed. Only the first @known entries are sorted. */
static bool add_node(struct ib_history *history, size_t known, const struct ib_sweep *sweep,
		     size_t index)
{
	const struct ib_node *node = &sweep->fabric->nodes.items[index];
	struct ib_history_node now = { node->id, node->is_gap, problem_digest(sweep, index),
				       history->round };
	struct ib_history_node *entry = NULL;
	bool changed;

	if (known)
		entry = bsearch(&now, history->items, known, sizeof(now), by_identity);
	if (!entry)
		entry = list_add(history);
	changed = entry->round + 1 != now.round || entry->problem != now.problem;
	now.id.name = xstrdup(now.id.name);
	free((char *)entry->id.name);
	*entry = now;
	return changed || was_repaired(sweep, index);
}

static u64 digest_notes(const struct ib_verdict *verdict)
{
	u64 sum = digest(0, &verdict->counts[IB_PASSED_OVER], sizeof(*verdict->counts));

	for_each(finding, &verdict->not_covered)
		sum = digest_text(sum, finding->message);
	return sum;
}

bool ib_history_add(struct ib_history *history, const struct ib_sweep *sweep,
		    const struct ib_verdict *verdict)
{
	size_t known = history->count, count = sweep->fabric->nodes.count;
	u64 notes = digest_notes(verdict);
	bool changed = notes != history->notes;

	history->round++;
	history->notes = notes;
	history->notes_changed = changed;
	history->changed = xreallocarray(history->changed, count, sizeof(bool));
	for (size_t i = 0; i < count; i++) {
		history->changed[i] = add_node(history, known, sweep, i);
		changed |= history->changed[i];
	}
	for (size_t i = 0; i < known; i++)
		changed |= history->items[i].round + 1 == history->round;
	list_sort(history, by_identity);
	return changed;
}

void ib_history_free(struct ib_history *history)
{
	for_each(entry, history)
		free((char *)entry->id.name);
	free(history->items);
	free(history->changed);
}
