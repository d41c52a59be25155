/* SPDX-License-Identifier: GPL-2.0 */
/* What a node holds or should hold, and where the two differ. */
#ifndef FABCTL_IB_STATE_H
#define FABCTL_IB_STATE_H

#include "ib/fields.h"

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

/* A set of attributes of one node */
#define IB_THE_SETTING		1U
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
		       struct ib_override **overrides, size_t *count);

/* The highest port in the victim mask, or 0 if that is empty or not selected */
unsigned int ib_last_victim_port(const u8 *setting);

#endif
