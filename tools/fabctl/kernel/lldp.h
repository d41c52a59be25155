/* SPDX-License-Identifier: GPL-2.0 */
/* What the switch advertises. Nothing is sent. */
#ifndef FABCTL_KERNEL_LLDP_H
#define FABCTL_KERNEL_LLDP_H

#include "host/roce.h"

/* Set the link's peer, unless it has one. It ends once the switch has been heard. */
void lldp_listen(struct roce_link *link, double seconds);

/* What follows the Ethernet header. Fails if that is no whole LLDP message. */
bool lldp_parse(const u8 *data, size_t size, struct roce_peer *peer);

#endif
