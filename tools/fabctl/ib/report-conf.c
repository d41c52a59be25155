// SPDX-License-Identifier: GPL-2.0
/* A node's state as the lines of an opensm.conf that restore it. */

#include <string.h>

#include "ib/report.h"
#include "lib/print.h"

static void print_and_free(const char *format, struct value value)
{
	print_value(NULL, format, &value);
	value_free(&value);
}

static bool sl_is_unused(const u8 *setting, unsigned int sl)
{
	for (const struct ib_cc_field *field = ib_fields; field->name; field++)
		if (field->part == IB_PER_SL &&
		    !ib_is_zero((struct ib_field_ref){ field, sl }, setting))
			return false;
	return true;
}

/* The control map selects every field, or a zero would leave a later value in place. */
void opensm_print_setting(const u8 *found, bool is_switch)
{
	struct ib_field_ref ref = {};
	u8 setting[IB_SETTING_SIZE];

	memcpy(setting, found, sizeof(setting));
	while (ib_next_field(&ref, is_switch)) {
		const struct ib_cc_field *field = ref.field;

		if (field->selector == IB_NEVER)
			ib_set(ref, setting, field->max);
		else if (field->form == IB_HEX)
			ib_set(ref, setting, ib_get(ref, setting) & field->max);
		if (field->part == IB_PER_SL && sl_is_unused(setting, ref.sl))
			continue;
		print_string(NULL, "%s", ib_option_prefix(field));
		print_string(NULL, "%s ", field->name);
		if (field->part == IB_PER_SL)
			print_uint(NULL, "%s ", ref.sl);
		print_and_free("%s\n", ib_field_value(ref, setting));
	}
}

void opensm_print_table(const struct ib_state *found)
{
	for (size_t i = 0; i < ib_entries(found); i++)
		print_and_free(i ? ",%s" : "cc_cct %s", ib_delay_value(found->table[i]));
	print_newline();
}
