// SPDX-License-Identifier: GPL-2.0
/* Seeded random settings, printed as opensm.conf lines, parse back to the same bytes. */

#include "ib/opensm/conf.h"
#include "ib/report.h"
#include "unit.h"

#define ROUNDS	200

static void copy_field(struct ib_field_ref ref, u8 *to, const u8 *from)
{
	u8 mask[IB_MASK_SIZE];

	if (ref.field->form != IB_PORT_MASK) {
		ib_field_set(ref, to, ib_field_get(ref, from));
		return;
	}
	mad_get_array((u8 *)from, 0, ref.field->id, mask);
	mad_set_array(to, 0, ref.field->id, mask);
}

static void randomize(u8 *setting, bool is_switch)
{
	struct ib_field_ref ref = {};
	u8 noise[IB_SETTING_SIZE];

	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = random();
	while (ib_field_next(&ref, is_switch)) {
		copy_field(ref, setting, noise);
		if (ref.field->max)
			ib_field_set(ref, setting, ib_field_get(ref, setting) & ref.field->max);
	}
}

/* The lines that are printed select every field. */
static void copy_control_map(u8 *to, const u8 *from, bool is_switch)
{
	struct ib_field_ref ref = {};

	while (ib_field_next(&ref, is_switch))
		CHECK(ref.field->selector == IB_NEVER || ib_field_selected(ref, to));
	for (ref = (struct ib_field_ref){}; ib_field_next(&ref, is_switch); )
		if (ref.field->selector == IB_NEVER)
			copy_field(ref, to, from);
}

/* A change to one field is a difference exactly if the control map selects it. */
static void check_selection(const struct ib_state *wanted, bool is_switch)
{
	struct ib_field_ref ref = {};

	while (ib_field_next(&ref, is_switch)) {
		struct ib_state found = *wanted;
		u8 inverse[IB_SETTING_SIZE];

		for (size_t i = 0; i < sizeof(inverse); i++)
			inverse[i] = ~wanted->setting[i];
		copy_field(ref, found.setting, inverse);
		CHECK_EQ(ib_differing(wanted, &found, is_switch),
			 ib_field_selected(ref, wanted->setting) ? IB_SETTING : 0);
	}
}

static void check_round(bool is_switch)
{
	u8 setting[IB_SETTING_SIZE] = {};
	struct ib_state *parsed;
	struct opensm_conf conf;

	randomize(setting, is_switch);
	capture_begin(false);
	opensm_print_setting(setting, is_switch);
	capture_end();

	opensm_parse(&conf, captured.text);
	parsed = is_switch ? &conf.wanted.switches : &conf.wanted.adapters;
	CHECK_EQ(conf.findings.count, 0);
	copy_control_map(parsed->setting, setting, is_switch);
	CHECK(!memcmp(parsed->setting, setting, sizeof(setting)));
	check_selection(parsed, is_switch);
	opensm_free(&conf);
}

int main(void)
{
	srandom(1);
	for (int i = 0; i < ROUNDS; i++)
		check_round(i % 2);
	return 0;
}
