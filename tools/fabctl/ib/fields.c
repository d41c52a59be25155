// SPDX-License-Identifier: GPL-2.0
/* The fields of the switch and CA congestion settings. libibmad knows their positions. */

#include "ib/state.h"

#define FIRST_SL_AT	4
#define SL_SIZE		8

#define SWITCH(id)	IB_SWITCH, IB_CC_SWITCH_CONGESTION_SETTING_##id##_F
#define ADAPTER(id)	IB_ADAPTER, IB_CC_CA_CONGESTION_SETTING_##id##_F
#define PER_SL(id)	IB_PER_SL, IB_CC_CA_CONGESTION_ENTRY_##id##_F

const struct ib_cc_field ib_fields[] = {
	{ "control_map", SWITCH(CONTROL_MAP), IB_HEX, 0x1f, IB_NEVER },
	{ "victim_mask", SWITCH(VICTIM_MASK), IB_PORT_MASK, 0, 0 },
	{ "credit_mask", SWITCH(CREDIT_MASK), IB_PORT_MASK, 0, 1 },
	{ "threshold", SWITCH(THRESHOLD), IB_DECIMAL, 15, 2 },
	{ "packet_size", SWITCH(PACKET_SIZE), IB_DECIMAL, 255, 2 },
	{ "credit_starvation_threshold", SWITCH(CS_THRESHOLD), IB_DECIMAL, 15, 3 },
	{ "credit_starvation_return_delay", SWITCH(CS_RETURN_DELAY), IB_DELAY, 0, 3 },
	{ "marking_rate", SWITCH(MARKING_RATE), IB_DECIMAL, 65535, 4 },

	{ "port_control", ADAPTER(PORT_CONTROL), IB_HEX, 1, IB_ALWAYS },
	{ "control_map", ADAPTER(CONTROL_MAP), IB_HEX, 0xffff, IB_NEVER },

	{ "ccti_timer", PER_SL(CCTI_TIMER), IB_DECIMAL, 65535, IB_BY_SL },
	{ "ccti_increase", PER_SL(CCTI_INCREASE), IB_DECIMAL, 255, IB_BY_SL },
	{ "trigger_threshold", PER_SL(TRIGGER_THRESHOLD), IB_DECIMAL, 255, IB_BY_SL },
	{ "ccti_min", PER_SL(CCTI_MIN), IB_DECIMAL, 255, IB_BY_SL },
	{}
};

static const struct ib_cc_field *first_of(enum ib_part part)
{
	const struct ib_cc_field *field = ib_fields;

	while (field->part != part)
		field++;
	return field;
}

bool ib_field_next(struct ib_field_ref *ref, bool is_switch)
{
	if (!ref->field) {
		ref->field = first_of(is_switch ? IB_SWITCH : IB_ADAPTER);
		return true;
	}
	ref->field++;
	if (is_switch)
		return ref->field->part == IB_SWITCH;
	if (ref->field->name)
		return true;
	ref->field = first_of(IB_PER_SL);
	return ++ref->sl < IB_SLS;
}

const char *ib_option_prefix(const struct ib_cc_field *field)
{
	return field->part == IB_SWITCH ? "cc_sw_cong_setting_" : "cc_ca_cong_setting_";
}

/* libibmad does not accept a const pointer, even for reading. */
static u8 *base_of(struct ib_field_ref ref, const u8 *setting)
{
	size_t offset = ref.field->part == IB_PER_SL ? FIRST_SL_AT + SL_SIZE * ref.sl : 0;

	return (u8 *)setting + offset;
}

u32 ib_field_get(struct ib_field_ref ref, const u8 *setting)
{
	return mad_get_field(base_of(ref, setting), 0, ref.field->id);
}

void ib_field_set(struct ib_field_ref ref, u8 *setting, u32 value)
{
	mad_set_field(base_of(ref, setting), 0, ref.field->id, value);
}

bool ib_field_same(struct ib_field_ref ref, const u8 *a, const u8 *b)
{
	u32 values[2][IB_MASK_SIZE / sizeof(u32)] = {};

	mad_decode_field(base_of(ref, a), ref.field->id, values[0]);
	mad_decode_field(base_of(ref, b), ref.field->id, values[1]);
	return !memcmp(values[0], values[1], IB_MASK_SIZE);
}

bool ib_field_is_zero(struct ib_field_ref ref, const u8 *setting)
{
	static const u8 zeros[IB_SETTING_SIZE];

	return ib_field_same(ref, setting, zeros);
}

static enum MAD_FIELDS control_map(struct ib_field_ref ref)
{
	return ref.field->part == IB_SWITCH ? IB_CC_SWITCH_CONGESTION_SETTING_CONTROL_MAP_F :
						IB_CC_CA_CONGESTION_SETTING_CONTROL_MAP_F;
}

static u32 selecting_bit(struct ib_field_ref ref)
{
	int selector = ref.field->selector;

	if (selector == IB_BY_SL)
		return 1U << ref.sl;
	return selector < 0 ? 0 : 1U << selector;
}

bool ib_field_selected(struct ib_field_ref ref, const u8 *setting)
{
	return ref.field->selector == IB_ALWAYS ||
	       mad_get_field((u8 *)setting, 0, control_map(ref)) & selecting_bit(ref);
}

void ib_field_select(struct ib_field_ref ref, u8 *setting)
{
	mad_set_field(setting, 0, control_map(ref),
		      mad_get_field(setting, 0, control_map(ref)) | selecting_bit(ref));
}

bool ib_parse_mask(const char *text, u8 mask[IB_MASK_SIZE])
{
	const char *digits = text + (strncasecmp(text, "0x", 2) ? 0 : 2);
	size_t count = strspn(digits, "0123456789abcdefABCDEF");

	if (!count || count > (size_t)2 * IB_MASK_SIZE || digits[count])
		return false;
	memset(mask, 0, IB_MASK_SIZE);
	for (size_t i = 0; i < count; i++) {
		char digit[] = { digits[count - 1 - i], '\0' };

		mask[IB_MASK_SIZE - 1 - i / 2] |= strtoul(digit, NULL, 16) << 4 * (i % 2);
	}
	return true;
}

struct value ib_delay_value(u16 delay)
{
	return value_string("%u:%u", delay >> IB_SHIFT_AT, delay & IB_MAX_MULTIPLIER);
}

static struct value mask_value(struct ib_field_ref ref, const u8 *setting)
{
	char digits[2 * IB_MASK_SIZE + 1];
	u8 mask[IB_MASK_SIZE];
	size_t zeros;

	mad_get_array(base_of(ref, setting), 0, ref.field->id, mask);
	for (size_t i = 0; i < IB_MASK_SIZE; i++)
		sprintf(digits + 2 * i, "%02x", mask[i]);
	zeros = strspn(digits, "0");
	return value_string("0x%s", digits[zeros] ? digits + zeros : "0");
}

struct value ib_field_value(struct ib_field_ref ref, const u8 *setting)
{
	switch (ref.field->form) {
	case IB_HEX:
		return value_hex(ib_field_get(ref, setting), 1);
	case IB_PORT_MASK:
		return mask_value(ref, setting);
	case IB_DELAY:
		return ib_delay_value(ib_field_get(ref, setting));
	default:
		return value_number(ib_field_get(ref, setting));
	}
}
