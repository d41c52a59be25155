/* SPDX-License-Identifier: GPL-2.0 */
/* What the CableInfo records of a port say of its cable. */
#ifndef FABCTL_OPA_CABLE_H
#define FABCTL_OPA_CABLE_H

#include "opa/mad.h"

/* The array "cables", of a reply of such records that has been parsed */
void opa_show_cables(const struct opa_reply *reply);

#endif
