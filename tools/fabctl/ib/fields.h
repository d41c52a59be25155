/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of the two congestion settings. libibmad knows where each one lies. */
#ifndef FABCTL_IB_FIELDS_H
#define FABCTL_IB_FIELDS_H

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
bool ib_next_field(struct ib_field_ref *ref, bool is_switch);

const char *ib_option_prefix(const struct ib_cc_field *field);

u32 ib_get(struct ib_field_ref ref, const u8 *setting);
void ib_set(struct ib_field_ref ref, u8 *setting, u32 value);
bool ib_same(struct ib_field_ref ref, const u8 *a, const u8 *b);
bool ib_is_zero(struct ib_field_ref ref, const u8 *setting);

/* Does the setting's own control map say that this field counts? */
bool ib_selected(struct ib_field_ref ref, const u8 *setting);
/* Make it say so. */
void ib_select(struct ib_field_ref ref, u8 *setting);

/* A port mask, which is hexadecimal even without "0x" */
bool ib_parse_mask(const char *text, u8 mask[IB_MASK_SIZE]);

/* Text shows these as opensm.conf takes them. */
struct value ib_field_value(struct ib_field_ref ref, const u8 *setting);
struct value ib_delay_value(u16 delay);

#endif
