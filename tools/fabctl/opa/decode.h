/* SPDX-License-Identifier: GPL-2.0 */
/* Records as values. */
#ifndef FABCTL_OPA_DECODE_H
#define FABCTL_OPA_DECODE_H

#include "lib/value.h"
#include "opa/mad.h"

/* The fields of one, from a reply that has been parsed */
void opa_decode_record(const struct opa_reply *reply, const u8 *record, struct value_sink *sink);

/* The layout must not depend on a control value. */
struct value opa_decode_fields(const struct opa_field *layout, const u8 *data);
struct value opa_decode_number(struct opa_field_ref ref, const u8 *record);

#endif
