/* SPDX-License-Identifier: GPL-2.0 */
/* Which priorities the bytes of a netdev take. */
#ifndef FABCTL_KERNEL_TRAFFIC_H
#define FABCTL_KERNEL_TRAFFIC_H

#include "host/roce.h"

/* The totals so far */
struct roce_traffic traffic_read(u32 ifindex);
/* Turn the totals in @traffic into what was counted until @later. Unknown if a counter fell. */
void traffic_subtract(struct roce_traffic *traffic, const struct roce_traffic *later);

#endif
