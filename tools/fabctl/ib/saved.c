// SPDX-License-Identifier: GPL-2.0
/* Turning a snapshot back into states. A value must fit its field, or it would be truncated. */

#include <sys/param.h>

#include "ib/sweep.h"

int ib_snapshot_read(struct snapshot *snapshot, const char *path, char **why)
{
	int status = document_load(&snapshot_format, path, snapshot, why);

	if (!status && strcmp(snapshot->fabric, "ib") != 0)
		return fail_why(why, STATUS_USAGE,
				"%s is a snapshot of an '%s' fabric, and not of InfiniBand",
				path, snapshot->fabric);
	return status;
}

static const struct value *member(const struct value *object, const char *key)
{
	static const struct value none;

	return value_member(object, key) ?: &none;
}

static bool take_delay(const struct value *value, u16 *delay)
{
	__autofree char *copy = xstrdup(value->type == VALUE_STRING ? value->text : "");
	char *rest = copy;
	const char *first = strsep(&rest, ":");
	u64 shift, multiplier;
	bool good = rest && parse_u64(first, 10, &shift) && shift <= IB_MAX_SHIFT &&
		    parse_u64(rest, 10, &multiplier) && multiplier <= IB_MAX_MULTIPLIER;

	if (good)
		*delay = shift << IB_SHIFT_AT | multiplier;
	return good;
}

static bool take_field(struct ib_field_ref ref, const struct value *value, u8 *setting)
{
	u8 mask[IB_MASK_SIZE];
	u16 delay;

	switch (ref.field->form) {
	case IB_PORT_MASK:
		if (value->type != VALUE_STRING || !ib_parse_mask(value->text, mask))
			return false;
		mad_set_array(setting, 0, ref.field->id, mask);
		return true;
	case IB_DELAY:
		if (!take_delay(value, &delay))
			return false;
		ib_field_set(ref, setting, delay);
		return true;
	default:
		if (value->type != VALUE_NUMBER)
			return false;
		ib_field_set(ref, setting, value->number);
		return ib_field_get(ref, setting) == value->number;
	}
}

/* This function and the next return the key that is missing or malformed, or NULL. */
static const char *take_setting(const struct value *settings, bool is_switch, u8 *setting)
{
	const struct value *sls = member(settings, "sl");
	struct ib_field_ref ref = {};

	if (!is_switch && (!value_is_array(sls) || sls->count != IB_SLS))
		return "sl";
	while (ib_field_next(&ref, is_switch)) {
		const struct value *owner = ref.field->part == IB_PER_SL ? &sls->items[ref.sl] :
									   settings;

		if (!take_field(ref, member(owner, ref.field->name), setting))
			return ref.field->name;
	}
	return NULL;
}

static const char *take_table(const struct value *settings, struct ib_state *state)
{
	const struct value *limit = member(settings, "ccti_limit"), *cct = member(settings, "cct");

	if (limit->type != VALUE_NUMBER || limit->number > UINT16_MAX)
		return "ccti_limit";
	if (!value_is_array(cct) || !cct->count || cct->count > IB_MAX_BLOCKS * IB_BLOCK_ENTRIES)
		return "cct";
	state->limit = limit->number;
	state->blocks = howmany(cct->count, IB_BLOCK_ENTRIES);
	state->table = xcalloc(state->blocks, IB_BLOCK_ENTRIES * sizeof(u16));
	for (u32 i = 0; i < cct->count; i++)
		if (!take_delay(&cct->items[i], &state->table[i]))
			return "cct";
	return ib_entries(state) == cct->count ? NULL : "cct";
}

/* An adapter is in two groups, setting and table, and gets an entry from each. */
static const char *take_group(struct ib_saved *saved, const struct survey_group *group)
{
	bool is_switch = !strcmp(group->kind, IB_SWITCH_KIND);
	bool is_table = !strcmp(group->kind, IB_TABLE_KIND);
	struct ib_state state = { .exact = true };
	const char *bad;

	if (!is_switch && !is_table && strcmp(group->kind, IB_ADAPTER_KIND) != 0)
		return "kind";
	bad = is_table ? take_table(&group->settings, &state) :
			 take_setting(&group->settings, is_switch, state.setting);
	list_add(&saved->tables, state.table);
	for_each(node, &group->members) {
		if (is_switch != !node->id.port)
			return "port";
		list_add(saved, node->id, state, !is_table, is_table);
	}
	return bad;
}

static int settings_first(const void *left, const void *right)
{
	const struct ib_saved_node *a = left, *b = right;

	return identity_order(a, b) ?: ORDER(a->has_table, b->has_table);
}

/* Merges each adapter's two entries. Returns a node with too few or too many, or NULL. */
static const struct ib_saved_node *join_tables(struct ib_saved *saved)
{
	const struct ib_saved_node *end = saved->items + saved->count;
	size_t count = 0;

	for (struct ib_saved_node *node = saved->items; node < end; node++) {
		struct ib_saved_node joined = *node;

		if (!node->has_setting ||
		    (count && !identity_order(node, &saved->items[count - 1])))
			return node;
		if (node->id.port) {
			if (node + 1 == end || !node[1].has_table || identity_order(node, node + 1))
				return node;
			node++;
			memcpy(node->state.setting, joined.state.setting, IB_SETTING_SIZE);
			joined.state = node->state;
		}
		saved->items[count++] = joined;
	}
	saved->count = count;
	return NULL;
}

int ib_saved_take(struct ib_saved *saved, const struct survey *survey, const char *path, char **why)
{
	const struct ib_saved_node *odd;

	*saved = (struct ib_saved){};
	for (size_t i = 0; i < survey->count; i++) {
		const char *bad = take_group(saved, survey->groups[i]);

		if (bad)
			return fail_why(why, STATUS_USAGE,
					"%s is damaged: a \"%s\" of the %s settings is missing or out of range",
					path, bad, survey->groups[i]->kind);
	}
	if (!saved->count)
		return fail_why(why, STATUS_USAGE, "%s holds the settings of no node", path);
	list_sort(saved, settings_first);
	odd = join_tables(saved);
	if (odd)
		return fail_why(why, STATUS_USAGE,
				"%s is damaged: \"%s\" has too few or too many settings", path,
				odd->id.name);
	return STATUS_OK;
}

void ib_saved_free(struct ib_saved *saved)
{
	for_each(table, &saved->tables)
		free(*table);
	free(saved->tables.items);
	free(saved->items);
}

const struct ib_state *ib_saved_state(const struct ib_saved *saved, const struct ib_node *node)
{
	const struct ib_saved_node *found = list_find(saved, &node->id, identity_order);

	return found && !node->is_gap ? &found->state : NULL;
}
