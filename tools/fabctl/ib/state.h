/* SPDX-License-Identifier: GPL-2.0 */
/* A node's congestion control state, its fields, and where two states differ. */
#ifndef FABCTL_IB_STATE_H
#define FABCTL_IB_STATE_H

#include <infiniband/mad.h>

#include "lib/value.h"

#define IB_SLS			16
#define IB_SETTING_SIZE		132	/* of an adapter; a switch's is smaller */
#define IB_MASK_SIZE		32

/* A delay is a 2-bit shift above a 14-bit multiplier. */
#define IB_SHIFT_AT		14
#define IB_MAX_SHIFT		3
#define IB_MAX_MULTIPLIER	0x3fff

enum ib_part { IB_SWITCH, IB_ADAPTER, IB_PER_SL };

enum ib_form { IB_DECIMAL, IB_HEX, IB_PORT_MASK, IB_DELAY };

/* Special values of @selector, which is otherwise a bit number in the control map */
#define IB_ALWAYS	(-1)
#define IB_NEVER	(-2)	/* the control map itself */
#define IB_BY_SL	(-3)

struct ib_cc_field {
	const char *name;	/* in opensm.conf it follows ib_option_prefix() */
	enum ib_part part;
	enum MAD_FIELDS id;
	enum ib_form form;
	u32 max;
	int selector;
};

#define IB_FIELDS	14

/* Ends with an empty entry */
extern const struct ib_cc_field ib_fields[IB_FIELDS + 1];

/* A field of one setting. @sl is 0 unless the field exists once per SL. */
struct ib_field_ref {
	const struct ib_cc_field *field;
	unsigned int sl;
};

/* Steps a zeroed @ref through the fields of a switch or adapter. Returns false at the end. */
bool ib_field_next(struct ib_field_ref *ref, bool is_switch);

const char *ib_option_prefix(const struct ib_cc_field *field);

u32 ib_field_get(struct ib_field_ref ref, const u8 *setting);
void ib_field_set(struct ib_field_ref ref, u8 *setting, u32 value);
bool ib_field_same(struct ib_field_ref ref, const u8 *a, const u8 *b);
bool ib_field_is_zero(struct ib_field_ref ref, const u8 *setting);

/* Returns whether the setting's own control map selects the field. */
bool ib_field_selected(struct ib_field_ref ref, const u8 *setting);
/* Sets the field's bit in the control map. */
void ib_field_select(struct ib_field_ref ref, u8 *setting);

/* Parses a port mask, which is hexadecimal even without "0x". */
bool ib_parse_mask(const char *text, u8 mask[IB_MASK_SIZE]);

/* The text form of these values is what opensm.conf accepts. */
struct value ib_field_value(struct ib_field_ref ref, const u8 *setting);
struct value ib_delay_value(u16 delay);

#define IB_BLOCK_ENTRIES	64

struct ib_state {
	u8 setting[IB_SETTING_SIZE];
	/* Adapters only */
	u16 limit;		/* the last index of the table that is in use */
	u16 blocks;
	u16 *table;		/* @blocks whole blocks of delays */
	bool exact;		/* compare all fields, and not only the selected ones */
};

/* The desired state of a whole fabric */
struct ib_config {
	bool enabled;
	struct ib_state switches, adapters;
};

/* The kinds of settings in a survey */
#define IB_SWITCH_KIND	"switch"
#define IB_ADAPTER_KIND	"adapter"
#define IB_TABLE_KIND	"table"

#define IB_BLOCK_PORTS		32

/* A port's own value, which overrides the switch's. This is digested, so it has no padding. */
struct ib_override {
	u16 port;
	u16 field;		/* its index in ib_fields[] */
	u32 value;
};

struct ib_overrides {
	struct ib_override *items;
	size_t count;
};

/* Bits in a mask of one node's attributes */
#define IB_SETTING		1U
#define IB_BLOCK(number)	(2U << (number))
#define IB_MAX_BLOCKS		30	/* as many as the mask can hold */

/* Returns the number of table entries that are in use and were read. */
size_t ib_entries(const struct ib_state *state);

/* Returns the mask of the attributes in which @found differs from @wanted. */
u32 ib_differing(const struct ib_state *wanted, const struct ib_state *found, bool is_switch);

/* Returns the mask of all attributes that @wanted has. */
u32 ib_attributes(const struct ib_state *wanted);

/* Steps a zeroed @ref through the wanted fields that differ. Returns false at the end. */
bool ib_next_differing_field(struct ib_field_ref *ref, const struct ib_state *wanted,
			     const struct ib_state *found, bool is_switch);
/* Advances @index to the next table entry that differs. Returns false if there is none. */
bool ib_next_differing_entry(size_t *index, const struct ib_state *wanted,
			     const struct ib_state *found);

/* Fills @setting with @wanted, and also selects each field that has to change. */
void ib_setting_to_send(u8 *setting, const struct ib_state *wanted, const struct ib_state *found,
			bool is_switch);

/* Adds the overrides of @port that differ from @wanted. @block is SwitchPortCongestionSetting. */
void ib_find_overrides(unsigned int port, const u8 *block, const u8 *wanted, const u8 *found,
		       struct ib_overrides *overrides);

/* Returns the highest port in the victim mask, or 0 if the mask is empty or not selected. */
unsigned int ib_last_victim_port(const u8 *setting);

#endif
