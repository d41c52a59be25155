/* SPDX-License-Identifier: GPL-2.0 */
/* Which priorities the bytes of a netdev take. */
#ifndef FABCTL_HOST_TRAFFIC_H
#define FABCTL_HOST_TRAFFIC_H

#include "host/roce.h"

/* The totals so far */
struct roce_traffic traffic_begin(const char *netdev);
/* Turn them into what was counted since. */
void traffic_end(const char *netdev, struct roce_traffic *traffic);

#endif
