/* SPDX-License-Identifier: GPL-2.0 */
/* A node's congestion control state, its fields, and where two states differ. */
#ifndef FABCTL_IB_STATE_H
#define FABCTL_IB_STATE_H

#include <infiniband/mad.h>

#include "lib/value.h"

#define IB_SLS			16
#define IB_SETTING_SIZE		132	/* of an adapter's, which is the larger */
#define IB_MASK_SIZE		32

/* A delay is a shift of 2 bits above a multiplier of 14. */
#define IB_SHIFT_AT		14
#define IB_MAX_SHIFT		3
#define IB_MAX_MULTIPLIER	0x3fff

enum ib_part { IB_SWITCH, IB_ADAPTER, IB_PER_SL };

enum ib_form { IB_DECIMAL, IB_HEX, IB_PORT_MASK, IB_DELAY };

/* For @selector, which is otherwise a bit of the control map */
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

/* A field of one setting. @sl is 0 unless the field is one of each SL. */
struct ib_field_ref {
	const struct ib_cc_field *field;
	unsigned int sl;
};

/* From a reference of zeros, step through those of a switch or of an adapter. */
bool ib_field_next(struct ib_field_ref *ref, bool is_switch);

const char *ib_option_prefix(const struct ib_cc_field *field);

u32 ib_field_get(struct ib_field_ref ref, const u8 *setting);
void ib_field_set(struct ib_field_ref ref, u8 *setting, u32 value);
bool ib_field_same(struct ib_field_ref ref, const u8 *a, const u8 *b);
bool ib_field_is_zero(struct ib_field_ref ref, const u8 *setting);

/* Does the setting's own control map say that this field counts? */
bool ib_field_selected(struct ib_field_ref ref, const u8 *setting);
/* Make it say so. */
void ib_field_select(struct ib_field_ref ref, u8 *setting);

/* A port mask, which is hexadecimal even without "0x" */
bool ib_parse_mask(const char *text, u8 mask[IB_MASK_SIZE]);

/* Text shows these as opensm.conf takes them. */
struct value ib_field_value(struct ib_field_ref ref, const u8 *setting);
struct value ib_delay_value(u16 delay);

#define IB_BLOCK_ENTRIES	64

struct ib_state {
	u8 setting[IB_SETTING_SIZE];
	/* Adapters only */
	u16 limit;		/* the last index of the table that is in use */
	u16 blocks;
	u16 *table;		/* @blocks whole blocks of delays */
	bool exact;		/* every field is wanted, and not only those that are selected */
};

/* What a whole fabric should hold */
struct ib_config {
	bool enabled;
	struct ib_state switches, adapters;
};

/* What a survey calls the parts of a state */
#define IB_SWITCH_KIND	"switch"
#define IB_ADAPTER_KIND	"adapter"
#define IB_TABLE_KIND	"table"

#define IB_BLOCK_PORTS		32

/* A value that one port of a switch has in place of the switch's. It has no padding. */
struct ib_override {
	u16 port;
	u16 field;		/* its index in ib_fields[] */
	u32 value;
};

struct ib_overrides {
	struct ib_override *items;
	size_t count;
};

/* A set of attributes of one node */
#define IB_SETTING		1U
#define IB_BLOCK(number)	(2U << (number))
#define IB_MAX_BLOCKS		30	/* that such a set has room for */

/* The entries that are in use and were read */
size_t ib_entries(const struct ib_state *state);

/* The attributes in which @found is not as @wanted */
u32 ib_differing(const struct ib_state *wanted, const struct ib_state *found, bool is_switch);

/* All attributes that @wanted has */
u32 ib_attributes(const struct ib_state *wanted);

/* From a @ref of zeros, step through the wanted fields that differ. */
bool ib_next_differing_field(struct ib_field_ref *ref, const struct ib_state *wanted,
			     const struct ib_state *found, bool is_switch);
/* Raise @index to that of an entry that differs, if there is one. */
bool ib_next_differing_entry(size_t *index, const struct ib_state *wanted,
			     const struct ib_state *found);

/* The @setting to send: as @wanted, but it also selects each field that has to change. */
void ib_setting_to_send(u8 *setting, const struct ib_state *wanted, const struct ib_state *found,
			bool is_switch);

/* Add those of @port, from its @block of SwitchPortCongestionSetting, that are not as wanted. */
void ib_find_overrides(unsigned int port, const u8 *block, const u8 *wanted, const u8 *found,
		       struct ib_overrides *overrides);

/* The highest port in the victim mask, or 0 if that is empty or not selected */
unsigned int ib_last_victim_port(const u8 *setting);

#endif
