/* SPDX-License-Identifier: GPL-2.0 */
/* Data center bridging, over dcbnl. */
#ifndef FABCTL_KERNEL_DCB_H
#define FABCTL_KERNEL_DCB_H

#include "host/roce.h"

#define NOT_NEGOTIATED	"firmware has no result of DCBX"

/* Fills the link's app, ets, rates, buffers, pfc and dcbx, and its peer if the driver has it. */
void dcb_read(struct roce_link *link);

/* For qede, whose APP table lists wishes and not what is in force. */
void dcb_read_negotiated_pfc(struct roce_link *link);
void dcb_read_negotiated_app(struct roce_link *link);

/* Each gives NULL, or why it failed. Part of a failed write may have been taken. */
char *dcb_write_ets(u32 ifindex, const struct roce_ets *ets);
char *dcb_write_rates(u32 ifindex, const struct roce_rates *rates);
char *dcb_write_pfc(u32 ifindex, const struct roce_pfc *pfc);
char *dcb_write_buffers(u32 ifindex, const struct roce_buffers *buffers);
/* An entry of the APP table. A @dscp of NONE stands for RoCE v2's own. */
char *dcb_write_app(u32 ifindex, bool add, u64 dscp, u64 priority);

/* Take one entry of an APP table, as dcbnl and LLDP have it. */
void dcb_app_add(struct roce_app *app, u8 selector, u16 protocol, u8 priority);

#endif
