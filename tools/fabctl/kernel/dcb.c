// SPDX-License-Identifier: GPL-2.0
/*
 * Data center bridging, over dcbnl. dcbnl has two traps: a getter that fails only omits its
 * attribute, and a write that fails is acknowledged, with the error in a byte of the reply.
 */

#include <errno.h>
#include <linux/dcbnl.h>
#include <linux/rtnetlink.h>
#include <string.h>
#include <sys/param.h>

#include "kernel/netdev.h"
#include "kernel/netlink.h"
#include "kernel/roce.h"

#define ROCE_V2_UDP_PORT	4791
#define KBITS_IN_MBIT		1000

#define NO_DCB		"the driver has no DCB for this netdev, as on a virtual function"
#define NO_ROOM		"a buffer with PFC would be too small; see buffer-size in the profile"

/* A struct that the kernel has omitted stays zero. */
struct ieee {
	u32 ifindex;
	int error;
	u64 present;		/* a bit for each attribute */
	struct ieee_ets ets;
	struct ieee_maxrate maxrate;
	struct ieee_pfc pfc, peer_pfc;
	struct dcbnl_buffer buffer;
	struct roce_app app, peer_app;
	u64 dcbx;
};

/* dcbnl takes only a name, so the name is looked up again for each request. */
static struct nlmsghdr *dcb_request(struct netlink *nl, u16 type, u8 command, u32 ifindex)
{
	struct nlmsghdr *request = netlink_request(nl, type, 0);
	struct dcbmsg *header = mnl_nlmsg_put_extra_header(request, sizeof(*header));
	char name[IFNAMSIZ];

	header->cmd = command;
	mnl_attr_put_strz(request, DCB_ATTR_IFNAME, netdev_name(ifindex, name));
	return request;
}

static const struct nlattr *find(const struct nlmsghdr *message, u16 type)
{
	return netlink_find(message, sizeof(struct dcbmsg), type, MNL_TYPE_UNSPEC);
}

/* If two entries match the same traffic, drivers take the higher priority. */
void dcb_app_add(struct roce_app *app, u8 selector, u16 protocol, u8 priority)
{
	u64 *entry = NULL;

	if (selector == IEEE_8021QAZ_APP_SEL_DSCP && protocol < DSCPS)
		entry = &app->dscp[protocol];
	else if ((selector == IEEE_8021QAZ_APP_SEL_DGRAM || selector == IEEE_8021QAZ_APP_SEL_ANY) &&
		 protocol == ROCE_V2_UDP_PORT)
		entry = &app->roce;
	if (entry && priority < PRIORITIES && (*entry == NONE || *entry < priority))
		*entry = priority;
}

/* Only qede has the peer's table, and it gives each port number there the selector of CEE. */
static struct roce_app parse_app(const struct nlattr *nest, u16 type)
{
	const struct nlattr *table = netlink_find_nested(nest, type, MNL_TYPE_NESTED), *attr;
	struct roce_app app = roce_app_empty();

	if (!table)
		return app;
	mnl_attr_for_each_nested(attr, table) {
		const struct dcb_app *entry = mnl_attr_get_payload(attr);

		if (mnl_attr_get_type(attr) == DCB_ATTR_IEEE_APP &&
		    mnl_attr_get_payload_len(attr) >= sizeof(*entry))
			dcb_app_add(&app, type == DCB_ATTR_IEEE_PEER_APP ?
				    IEEE_8021QAZ_APP_SEL_ANY : entry->selector,
				    entry->protocol, entry->priority);
	}
	return app;
}

static u64 take_struct(const struct nlattr *nest, u16 type, void *data, size_t size)
{
	const struct nlattr *attr = netlink_find_nested(nest, type, MNL_TYPE_UNSPEC);

	if (!attr || mnl_attr_get_payload_len(attr) < size)
		return 0;
	memcpy(data, mnl_attr_get_payload(attr), size);
	return BIT(type);
}

static int parse_ieee(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *nest = find(message, DCB_ATTR_IEEE);
	struct ieee *ieee = context;

	if (!nest)
		return -EBADMSG;
	ieee->present =
		take_struct(nest, DCB_ATTR_IEEE_ETS, &ieee->ets, sizeof(ieee->ets)) |
		take_struct(nest, DCB_ATTR_IEEE_MAXRATE, &ieee->maxrate, sizeof(ieee->maxrate)) |
		take_struct(nest, DCB_ATTR_IEEE_PFC, &ieee->pfc, sizeof(ieee->pfc)) |
		take_struct(nest, DCB_ATTR_IEEE_PEER_PFC, &ieee->peer_pfc, sizeof(ieee->peer_pfc)) |
		take_struct(nest, DCB_ATTR_DCB_BUFFER, &ieee->buffer, sizeof(ieee->buffer));
	ieee->app = parse_app(nest, DCB_ATTR_IEEE_APP_TABLE);
	ieee->peer_app = parse_app(nest, DCB_ATTR_IEEE_PEER_APP);
	ieee->dcbx = netlink_number(find(message, DCB_ATTR_DCBX));
	return 0;
}

static int get_ieee(struct netlink *nl, void *context)
{
	struct ieee *ieee = context;

	dcb_request(nl, RTM_GETDCB, DCB_CMD_IEEE_GET, ieee->ifindex);
	ieee->error = netlink_exchange(nl, parse_ieee, ieee);
	return ieee->error;
}

static char *fetch(u32 ifindex, struct ieee *ieee)
{
	*ieee = (struct ieee){ ifindex };
	return netlink_with(NETLINK_ROUTE, get_ieee, ieee);
}

static char *unless_present(const struct ieee *ieee, u16 type, const char *why)
{
	return ieee->present & BIT(type) ? NULL : xstrdup(why ?: NOT_SHOWN);
}

static const u8 kernel_tsa[] = {
	[TC_STRICT] = IEEE_8021QAZ_TSA_STRICT,
	[TC_SHAPED] = IEEE_8021QAZ_TSA_CB_SHAPER,
	[TC_VENDOR] = IEEE_8021QAZ_TSA_VENDOR,
	[TC_ETS] = IEEE_8021QAZ_TSA_ETS,
};

static u64 tsa_from_kernel(u8 tsa)
{
	const u8 *found = memchr(kernel_tsa, tsa, sizeof(kernel_tsa));

	return found ? found - kernel_tsa : TC_VENDOR;
}

/* For a class that does not use ETS, drivers report a share of either 0 or 100. */
static void take_queues(struct roce_link *link, const struct ieee *ieee)
{
	link->ets.ets_cap = MIN(ieee->ets.ets_cap ?: PRIORITIES, PRIORITIES);
	link->buffers.total_size = ieee->buffer.total_size;
	for (int i = 0; i < PRIORITIES; i++) {
		link->ets.prio_tc[i] = ieee->ets.prio_tc[i] % PRIORITIES;
		link->ets.tsa[i] = tsa_from_kernel(ieee->ets.tc_tsa[i]);
		link->ets.tc_bw[i] = link->ets.tsa[i] == TC_ETS ? ieee->ets.tc_tx_bw[i] : 0;
		link->rates.mbits[i] = howmany(ieee->maxrate.tc_maxrate[i], KBITS_IN_MBIT);
		link->buffers.prio_buffer[i] = ieee->buffer.prio2buffer[i] % PRIORITIES;
		link->buffers.buffer_size[i] = ieee->buffer.buffer_size[i];
	}
}

void dcb_read(struct roce_link *link)
{
	__autofree char *error = NULL;
	struct ieee ieee;
	const char *why;

	error = fetch(link->ifindex, &ieee);
	why = ieee.error == -EOPNOTSUPP ? NO_DCB : error;
	take_queues(link, &ieee);
	link->app = ieee.app;
	link->pfc.priorities = ieee.pfc.pfc_en;
	link->pfc.cable = roce_link_driven_by(link, DRIVER_MLX5) && ieee.pfc.delay ?
			  ieee.pfc.delay : NONE;
	/* mlx5 and qede never report LLD_MANAGED. They only omit HOST. */
	link->dcbx.owner = ieee.dcbx & DCB_CAP_DCBX_HOST ? DCBX_HOST : DCBX_FIRMWARE;

	link->app.unknown = copy_string(why);
	link->dcbx.unknown = why || ieee.dcbx == NONE ? xstrdup(why ?: NOT_SHOWN) : NULL;
	link->ets.unknown = unless_present(&ieee, DCB_ATTR_IEEE_ETS, why);
	link->rates.unknown = unless_present(&ieee, DCB_ATTR_IEEE_MAXRATE, why);
	link->pfc.unknown = unless_present(&ieee, DCB_ATTR_IEEE_PFC, why);
	link->buffers.unknown = unless_present(&ieee, DCB_ATTR_DCB_BUFFER, why);

	/* Without a peer, qede returns zeros. */
	if (ieee.peer_pfc.pfc_cap || ieee.peer_pfc.pfc_en) {
		link->peer = xcalloc(1, sizeof(*link->peer));
		link->peer->pfc = ieee.peer_pfc.pfc_en;
		link->peer->app = ieee.peer_app;
	}
}

/* A request of the older CEE interface, which qede answers in every DCBX mode */
struct cee {
	u32 ifindex;
	u64 value;
};

static int parse_state(const struct nlmsghdr *message, void *state)
{
	*(u64 *)state = netlink_number(find(message, DCB_ATTR_STATE));
	return 0;
}

static int parse_cee_pfc(const struct nlmsghdr *message, void *priorities)
{
	const struct nlattr *nest = find(message, DCB_ATTR_PFC_CFG), *attr;

	for (int i = 0; i < PRIORITIES; i++) {
		attr = netlink_find_nested(nest, DCB_PFC_UP_ATTR_0 + i, MNL_TYPE_U8);
		if (!attr)
			return -EBADMSG;
		*(u64 *)priorities |= mnl_attr_get_u8(attr) ? BIT(i) : 0;
	}
	return 0;
}

/* While DCBX has no result, each priority would read as off. */
static int get_cee_pfc(struct netlink *nl, void *context)
{
	struct cee *cee = context;
	struct nlmsghdr *request;
	struct nlattr *nest;
	u64 state = 0;
	int error;

	dcb_request(nl, RTM_GETDCB, DCB_CMD_GSTATE, cee->ifindex);
	error = netlink_exchange(nl, parse_state, &state);
	if (error || state != 1)
		return error ?: -ENODATA;

	request = dcb_request(nl, RTM_GETDCB, DCB_CMD_PFC_GCFG, cee->ifindex);
	nest = mnl_attr_nest_start(request, DCB_ATTR_PFC_CFG);
	mnl_attr_put(request, DCB_PFC_UP_ATTR_ALL, 0, "");
	mnl_attr_nest_end(request, nest);
	return netlink_exchange(nl, parse_cee_pfc, &cee->value);
}

void dcb_read_negotiated_pfc(struct roce_link *link)
{
	struct cee cee = { link->ifindex };
	__autofree char *error = netlink_with(NETLINK_ROUTE, get_cee_pfc, &cee);

	free(link->pfc.unknown);
	link->pfc.unknown = error ? xstrdup(NOT_NEGOTIATED) : NULL;
	link->pfc.priorities = cee.value;
}

static int parse_cee_app(const struct nlmsghdr *message, void *priority)
{
	*(u64 *)priority = netlink_number(netlink_find_nested(find(message, DCB_ATTR_APP),
							      DCB_APP_ATTR_PRIORITY, MNL_TYPE_U8));
	return *(u64 *)priority < PRIORITIES ? 0 : -EBADMSG;
}

static int get_cee_app(struct netlink *nl, void *context)
{
	struct cee *cee = context;
	struct nlmsghdr *request = dcb_request(nl, RTM_GETDCB, DCB_CMD_GAPP, cee->ifindex);
	struct nlattr *nest = mnl_attr_nest_start(request, DCB_ATTR_APP);

	mnl_attr_put_u8(request, DCB_APP_ATTR_IDTYPE, DCB_APP_IDTYPE_PORTNUM);
	mnl_attr_put_u16(request, DCB_APP_ATTR_ID, ROCE_V2_UDP_PORT);
	mnl_attr_nest_end(request, nest);
	return netlink_exchange(nl, parse_cee_app, &cee->value);
}

void dcb_read_negotiated_app(struct roce_link *link)
{
	struct cee cee = { link->ifindex };
	__autofree char *error = netlink_with(NETLINK_ROUTE, get_cee_app, &cee);

	free(link->app.unknown);
	link->app = roce_app_empty();
	link->app.roce = cee.value;
	if (error)
		link->app.unknown = xstrdup(link->pfc.unknown ?: "DCBX has no entry for RoCE v2");
}

struct change {
	u32 ifindex;
	u8 command;
	u16 type;
	const void *data;
	size_t size;
	int error;
};

static int parse_result(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *result = find(message, DCB_ATTR_IEEE);

	if (!result || mnl_attr_validate(result, MNL_TYPE_U8))
		return -EBADMSG;
	return -abs((signed char)mnl_attr_get_u8(result));
}

static int set_ieee(struct netlink *nl, void *context)
{
	struct change *change = context;
	struct nlmsghdr *request = dcb_request(nl, RTM_SETDCB, change->command, change->ifindex);
	struct nlattr *nest = mnl_attr_nest_start(request, DCB_ATTR_IEEE), *table;

	if (change->type == DCB_ATTR_IEEE_APP_TABLE) {
		table = mnl_attr_nest_start(request, change->type);
		mnl_attr_put(request, DCB_ATTR_IEEE_APP, change->size, change->data);
		mnl_attr_nest_end(request, table);
	} else {
		mnl_attr_put(request, change->type, change->size, change->data);
	}
	mnl_attr_nest_end(request, nest);
	change->error = netlink_exchange(nl, parse_result, NULL);
	return change->error;
}

/* With ENOMEM, mlx5 means the NIC's buffers. */
static char *store(u32 ifindex, u16 type, const void *data, size_t size)
{
	struct change change = { ifindex, DCB_CMD_IEEE_SET, type, data, size };
	__autofree char *why = netlink_with(NETLINK_ROUTE, set_ieee, &change);

	return copy_string(change.error == -ENOMEM ? NO_ROOM : why);
}

/* This and dcb_write_pfc() read the struct first, to keep the members that they do not set. */
char *dcb_write_ets(u32 ifindex, const struct roce_ets *ets)
{
	struct ieee ieee;
	char *why = fetch(ifindex, &ieee);

	for (int i = 0; i < PRIORITIES; i++) {
		ieee.ets.prio_tc[i] = ets->prio_tc[i];
		ieee.ets.tc_tx_bw[i] = ets->tc_bw[i];
		ieee.ets.tc_tsa[i] = kernel_tsa[ets->tsa[i]];
	}
	return why ?: store(ifindex, DCB_ATTR_IEEE_ETS, &ieee.ets, sizeof(ieee.ets));
}

char *dcb_write_pfc(u32 ifindex, const struct roce_pfc *pfc)
{
	struct ieee ieee;
	char *why = fetch(ifindex, &ieee);

	ieee.pfc.pfc_en = pfc->priorities;
	if (pfc->cable != NONE)
		ieee.pfc.delay = pfc->cable;
	return why ?: store(ifindex, DCB_ATTR_IEEE_PFC, &ieee.pfc, sizeof(ieee.pfc));
}

char *dcb_write_rates(u32 ifindex, const struct roce_rates *rates)
{
	struct ieee_maxrate maxrate;

	for (int i = 0; i < PRIORITIES; i++)
		maxrate.tc_maxrate[i] = rates->mbits[i] * KBITS_IN_MBIT;
	return store(ifindex, DCB_ATTR_IEEE_MAXRATE, &maxrate, sizeof(maxrate));
}

char *dcb_write_buffers(u32 ifindex, const struct roce_buffers *buffers)
{
	struct dcbnl_buffer buffer = {};

	for (int i = 0; i < PRIORITIES; i++) {
		buffer.prio2buffer[i] = buffers->prio_buffer[i];
		buffer.buffer_size[i] = buffers->buffer_size[i];
	}
	return store(ifindex, DCB_ATTR_DCB_BUFFER, &buffer, sizeof(buffer));
}

char *dcb_write_app(u32 ifindex, bool add, u64 dscp, u64 priority)
{
	struct dcb_app entry = { IEEE_8021QAZ_APP_SEL_DSCP, priority, dscp };
	struct change change = {
		ifindex, add ? DCB_CMD_IEEE_SET : DCB_CMD_IEEE_DEL, DCB_ATTR_IEEE_APP_TABLE,
		&entry, sizeof(entry)
	};

	if (dscp == NONE)
		entry = (struct dcb_app){ IEEE_8021QAZ_APP_SEL_DGRAM, priority, ROCE_V2_UDP_PORT };
	return netlink_with(NETLINK_ROUTE, set_ieee, &change);
}
