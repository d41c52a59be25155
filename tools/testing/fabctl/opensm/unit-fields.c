// SPDX-License-Identifier: GPL-2.0
/* Seeded random settings, printed as opensm.conf lines, parse back to the same bytes. */

#include "opensm/config.h"
#include "unit.h"

#define ROUNDS	200

static void randomize(u8 *setting, bool is_switch)
{
	struct ib_field_ref ref = {};
	u8 noise[IB_SETTING_SIZE];

	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = random();
	while (ib_next_field(&ref, is_switch)) {
		ib_copy(ref, setting, noise);
		if (ref.field->max)
			ib_set(ref, setting, ib_get(ref, setting) & ref.field->max);
	}
}

static void print_options(const u8 *setting, bool is_switch)
{
	struct ib_field_ref ref = {};

	while (ib_next_field(&ref, is_switch)) {
		print_format(NULL, "%s", "%s%s ", ib_option_prefix(ref.field), ref.field->name);
		print_uint(NULL, ref.field->part == IB_PER_SL ? "%s " : NO_TEXT, ref.sl);
		ib_print_field(NULL, "%s\n", ref, setting);
	}
}

/* A change to one field is a difference exactly if the control map selects it. */
static void check_selection(const struct ib_state *wanted, bool is_switch)
{
	struct ib_field_ref ref = {};

	while (ib_next_field(&ref, is_switch)) {
		struct ib_state found = *wanted;
		u8 inverse[IB_SETTING_SIZE];

		for (size_t i = 0; i < sizeof(inverse); i++)
			inverse[i] = ~wanted->setting[i];
		ib_copy(ref, found.setting, inverse);
		CHECK_EQ(ib_differing(wanted, &found, is_switch),
			 ib_selected(ref, wanted->setting) ? IB_THE_SETTING : 0);
	}
}

static void check_round(bool is_switch)
{
	u8 setting[IB_SETTING_SIZE] = {};
	const struct ib_state *parsed;
	struct ib_config config;

	randomize(setting, is_switch);
	capture_begin(false);
	print_options(setting, is_switch);
	capture_end();

	ib_config_parse(&config, captured.text);
	parsed = is_switch ? &config.switches : &config.adapters;
	CHECK_EQ(config.problems.count, 0);
	CHECK(!memcmp(parsed->setting, setting, sizeof(setting)));
	check_selection(parsed, is_switch);
	ib_config_free(&config);
}

int main(void)
{
	srandom(1);
	for (int i = 0; i < ROUNDS; i++)
		check_round(i % 2);
	return 0;
}
