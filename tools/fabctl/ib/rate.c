// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a link's rate from PortInfo. Speeds are spread over three generations of fields, and
 * the newest valid one that is not 0 applies. FDR10 looks like QDR in all of them.
 */

#include <infiniband/mad.h>

#include "ib/node.h"

#define PORT_ACTIVE		4
#define CAP_EXTENDED_SPEEDS	0x4000
#define CAP_MASK2		0x8000
#define CAP2_EXTENDED_SPEEDS2	0x0800

/* libibmad in rdma-core 44 lacks these fields. The position of the last one is inferred. */
#define XDR_BYTE		56
#define XDR_ACTIVE		0x20
#define XDR_SUPPORTED		0x08
#define XDR_ENABLED		0x01

enum { SDR, DDR, QDR, FDR, EDR, HDR, NDR, XDR };

static const struct {
	char name[sizeof("SDR")];
	u32 lane_mbps;
} speeds[] = {
	[SDR] = { "SDR", 2000 }, [DDR] = { "DDR", 4000 }, [QDR] = { "QDR", 8000 },
	[FDR] = { "FDR", 13640 }, [EDR] = { "EDR", 25000 }, [HDR] = { "HDR", 50000 },
	[NDR] = { "NDR", 100000 }, [XDR] = { "XDR", 200000 },
};

/* Indexed by the bit number in a width field */
static const u8 lanes[] = { 1, 4, 8, 12, 2 };

static u32 field(const u8 *info, enum MAD_FIELDS id)
{
	return mad_get_field((u8 *)info, 0, id);
}

u8 ib_speed_fields(const u8 *port_info)
{
	u32 mask = field(port_info, IB_PORT_CAPMASK_F);

	if (mask & CAP_MASK2 && field(port_info, IB_PORT_CAPMASK2_F) & CAP2_EXTENDED_SPEEDS2)
		return 3;
	return mask & CAP_EXTENDED_SPEEDS ? 2 : 1;
}

static u8 speeds_in(const u8 *info, u8 fields, enum MAD_FIELDS first, enum MAD_FIELDS second,
		    u8 third)
{
	u8 mask = field(info, first) & (BIT(FDR) - 1);

	if (fields > 1)
		mask |= (field(info, second) << FDR) & (BIT(XDR) - 1);
	if (fields > 2 && info[XDR_BYTE] & third)
		mask |= BIT(XDR);
	return mask;
}

struct ib_link_info ib_link_info(const u8 *info, u8 fields)
{
	struct ib_rates active = {
		field(info, IB_PORT_LINK_WIDTH_ACTIVE_F),
		speeds_in(info, fields, IB_PORT_LINK_SPEED_ACTIVE_F,
			  IB_PORT_LINK_SPEED_EXT_ACTIVE_F, XDR_ACTIVE),
	};
	struct ib_rates supported = {
		field(info, IB_PORT_LINK_WIDTH_SUPPORTED_F),
		speeds_in(info, fields, IB_PORT_LINK_SPEED_SUPPORTED_F,
			  IB_PORT_LINK_SPEED_EXT_SUPPORTED_F, XDR_SUPPORTED),
	};
	struct ib_rates enabled = {
		supported.widths & field(info, IB_PORT_LINK_WIDTH_ENABLED_F),
		supported.speeds & speeds_in(info, fields, IB_PORT_LINK_SPEED_ENABLED_F,
					     IB_PORT_LINK_SPEED_EXT_ENABLED_F, XDR_ENABLED),
	};

	return (struct ib_link_info){ true, field(info, IB_PORT_STATE_F) == PORT_ACTIVE,
				      ib_best_rate(active, active), supported, enabled };
}

struct ib_rate ib_best_rate(struct ib_rates a, struct ib_rates b)
{
	struct ib_rate best = {};

	if (!(a.speeds & b.speeds))
		return best;
	for (size_t i = 0; i < ARRAY_SIZE(lanes); i++)
		if (a.widths & b.widths & BIT(i) && lanes[i] > best.lanes)
			best.lanes = lanes[i];
	for (size_t i = 0; i < ARRAY_SIZE(speeds); i++)
		if (a.speeds & b.speeds & BIT(i))
			best.speed = i;
	return best;
}

u32 ib_mbps(struct ib_rate rate)
{
	return rate.lanes * speeds[rate.speed].lane_mbps;
}

const char *ib_rate_name(char name[IB_RATE_SIZE], struct ib_rate rate)
{
	if (!rate.lanes)
		return "unknown";
	snprintf(name, IB_RATE_SIZE, "%uX %s", rate.lanes, speeds[rate.speed].name);
	return name;
}
