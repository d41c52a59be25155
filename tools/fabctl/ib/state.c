// SPDX-License-Identifier: GPL-2.0
/* Comparing the state that a node has with the state that it should have. */

#include <sys/param.h>

#include "ib/state.h"

#define PORT_ELEMENT_SIZE	4
#define OF_SWITCH(id)		IB_CC_SWITCH_CONGESTION_SETTING_##id##_F
#define OF_PORT(id)		IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_##id##_F

static const struct {
	enum MAD_FIELDS of_switch, of_port;
} port_fields[] = {
	{ OF_SWITCH(THRESHOLD), OF_PORT(THRESHOLD) },
	{ OF_SWITCH(PACKET_SIZE), OF_PORT(PACKET_SIZE) },
	{ OF_SWITCH(MARKING_RATE), OF_PORT(CONG_PARM_MARKING_RATE) },
};

size_t ib_entries(const struct ib_state *state)
{
	return MIN((size_t)state->limit + 1, (size_t)state->blocks * IB_BLOCK_ENTRIES);
}

u32 ib_attributes(const struct ib_state *wanted)
{
	return IB_BLOCK(wanted->blocks) - 1;
}

bool ib_next_differing_field(struct ib_field_ref *ref, const struct ib_state *wanted,
			     const struct ib_state *found, bool is_switch)
{
	while (ib_field_next(ref, is_switch))
		if ((wanted->exact || ib_field_selected(*ref, wanted->setting)) &&
		    !ib_field_same(*ref, wanted->setting, found->setting))
			return true;
	return false;
}

void ib_setting_to_send(u8 *setting, const struct ib_state *wanted, const struct ib_state *found,
			bool is_switch)
{
	struct ib_field_ref ref = {};

	memcpy(setting, wanted->setting, IB_SETTING_SIZE);
	while (ib_next_differing_field(&ref, wanted, found, is_switch))
		ib_field_select(ref, setting);
}

/* Entries that only one side has are already reported as a different limit. */
bool ib_next_differing_entry(size_t *index, const struct ib_state *wanted,
			     const struct ib_state *found)
{
	size_t count = MIN(ib_entries(wanted), ib_entries(found));

	while (*index < count && wanted->table[*index] == found->table[*index])
		++*index;
	return *index < count;
}

u32 ib_differing(const struct ib_state *wanted, const struct ib_state *found, bool is_switch)
{
	struct ib_field_ref ref = {};
	u32 attributes = 0;

	if (ib_next_differing_field(&ref, wanted, found, is_switch))
		attributes = IB_SETTING;
	/* Every block carries the limit. */
	if (wanted->limit != found->limit || ib_entries(wanted) != ib_entries(found))
		return attributes | (ib_attributes(wanted) & ~IB_SETTING);
	for (size_t i = 0; ib_next_differing_entry(&i, wanted, found); i++)
		attributes |= IB_BLOCK(i / IB_BLOCK_ENTRIES);
	return attributes;
}

static struct ib_field_ref ref_of(enum MAD_FIELDS id)
{
	const struct ib_cc_field *field = ib_fields;

	while (field->id != id)
		field++;
	return (struct ib_field_ref){ field };
}

/* An element of control type 1 holds the credit starvation threshold, and is ignored. */
void ib_find_overrides(unsigned int port, const u8 *block, const u8 *wanted, const u8 *found,
		       struct ib_overrides *overrides)
{
	u8 *element = (u8 *)block + (size_t)(port % IB_BLOCK_PORTS) * PORT_ELEMENT_SIZE;

	if (!mad_get_field(element, 0, OF_PORT(VALID)) ||
	    mad_get_field(element, 0, OF_PORT(CONTROL_TYPE)))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(port_fields); i++) {
		struct ib_field_ref ref = ref_of(port_fields[i].of_switch);
		u32 value = mad_get_field(element, 0, port_fields[i].of_port);

		if (ib_field_selected(ref, wanted) && value != ib_field_get(ref, wanted) &&
		    value != ib_field_get(ref, found))
			list_add(overrides, port, ref.field - ib_fields, value);
	}
}

unsigned int ib_last_victim_port(const u8 *setting)
{
	unsigned int port = 8 * IB_MASK_SIZE - 1;
	u8 mask[IB_MASK_SIZE];

	if (!ib_field_selected(ref_of(OF_SWITCH(VICTIM_MASK)), setting))
		return 0;
	mad_get_array((u8 *)setting, 0, OF_SWITCH(VICTIM_MASK), mask);
	while (port && !(mask[IB_MASK_SIZE - 1 - port / 8] >> port % 8 & 1))
		port--;
	return port;
}
