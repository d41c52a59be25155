/* SPDX-License-Identifier: GPL-2.0 */
/* What the CableInfo records of a port say of its cable. */
#ifndef FABCTL_OPA_CABLE_H
#define FABCTL_OPA_CABLE_H

#include "lib/value.h"
#include "opa/mad.h"

struct opa_cable {
	u32 lid, port;
	struct value fields;	/* to be freed */
};

/* Fill in the @cable, if record @index of a reply of such records and the next describe one. */
bool opa_decode_cable(const struct opa_reply *reply, size_t index, struct opa_cable *cable);

#endif
