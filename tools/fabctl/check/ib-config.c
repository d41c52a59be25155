// SPDX-License-Identifier: GPL-2.0
/* What a valid configuration will do that its author may not expect. */

#include "opensm/config.h"

#define warn(config, ...) ib_warn(&(struct ib_line){ &(config)->problems }, NULL, __VA_ARGS__)

/* Is that field selected and above 0, for any SL? */
static bool in_force(const u8 *setting, bool is_switch, enum MAD_FIELDS id)
{
	struct ib_field_ref ref = {};

	while (ib_next_field(&ref, is_switch))
		if (ref.field->id == id && ib_selected(ref, setting) && ib_get(ref, setting))
			return true;
	return false;
}

static bool has_delay(const struct ib_state *state)
{
	for (size_t i = 0; i < ib_entries(state); i++)
		if (state->table[i] & IB_MAX_MULTIPLIER)
			return true;
	return false;
}

const char *ib_config_off(const struct ib_config *config)
{
	if (!config->enabled)
		return "congestion_control is not TRUE";
	if (!in_force(config->switches.setting, true, IB_CC_SWITCH_CONGESTION_SETTING_THRESHOLD_F))
		return "switches get no threshold above 0";
	if (!in_force(config->adapters.setting, false, IB_CC_CA_CONGESTION_ENTRY_CCTI_INCREASE_F))
		return "no SL gets a ccti_increase above 0";
	return has_delay(&config->adapters) ? NULL : "cc_cct holds no delay";
}

static void warn_of_unselected(struct ib_config *config, const u8 *setting, bool is_switch)
{
	struct ib_field_ref ref = {};

	while (ib_next_field(&ref, is_switch)) {
		const struct ib_cc_field *field = ref.field;
		const char *prefix = ib_option_prefix(field);

		if (field->selector == IB_NEVER || ib_selected(ref, setting) ||
		    ib_is_zero(ref, setting))
			continue;
		warn(config, "%s%s has no effect without bit %u of %scontrol_map", prefix,
		     field->name, is_switch ? (unsigned int)field->selector : ref.sl, prefix);
	}
}

void ib_config_advise(struct ib_config *config)
{
	const char *off = ib_config_off(config);

	if (ib_errors(&config->problems, false))
		return;
	if (off)
		warn(config, "this does not turn congestion control on: %s", off);
	if (!config->enabled)
		return;
	if (!config->adapters.limit && !config->adapters.table[0])
		warn(config, "cc_cct is empty, so applying this wipes the table of every adapter");
	warn_of_unselected(config, config->switches.setting, true);
	warn_of_unselected(config, config->adapters.setting, false);
}
