/* SPDX-License-Identifier: GPL-2.0 */
/* The width and the speed of a link. */
#ifndef FABCTL_IB_RATE_H
#define FABCTL_IB_RATE_H

#include "lib/util.h"

struct ib_rate {
	u8 lanes;		/* 0 if the rate is unknown */
	u8 speed;		/* from 0 for SDR */
};

/* A bit for each width, as PortInfo has them, and one for each speed */
struct ib_rates {
	u8 widths, speeds;
};

/* What one end says of its link */
struct ib_link_info {
	bool told;		/* or else the rest is not set */
	bool active;
	struct ib_rate rate;
	struct ib_rates supported, enabled;
};

/* How many generations of speed fields are valid, by a switch's port 0 or an adapter's port */
u8 ib_speed_fields(const u8 *port_info);
struct ib_link_info ib_link_info(const u8 *port_info, u8 speed_fields);

/* The fastest that both have */
struct ib_rate ib_best_rate(struct ib_rates a, struct ib_rates b);

/* Of data, which is less than the signalling rate. It is 0 for an unknown rate. */
u32 ib_mbps(struct ib_rate rate);

static inline double ib_gbps(struct ib_rate rate)
{
	return ib_mbps(rate) / 1000.0;
}

#define IB_RATE_SIZE	sizeof("255X XDR")

/* As "4X HDR", for which @name is the room */
const char *ib_rate_name(char name[IB_RATE_SIZE], struct ib_rate rate);

#endif
