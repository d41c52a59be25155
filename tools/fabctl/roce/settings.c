// SPDX-License-Identifier: GPL-2.0
/* Each RoCE setting: its name, its text, and how to write it. */

#include <string.h>

#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "kernel/roce.h"
#include "roce/queues.h"
#include "roce/settings.h"

#define LARGEST_CELL	256	/* a NIC rounds a buffer's size down to whole cells */

#define IN_LINK(member)	.reading = offsetof(struct roce_link, member)
#define IN_PORT(member)	.reading = offsetof(struct roce_port, member), .per_port = true

char *roce_priorities_text(u64 priorities)
{
	char *text = NULL;

	if (!priorities || priorities == BIT(PRIORITIES) - 1)
		return xstrdup(priorities ? "all" : "none");
	for (int i = 0; i < PRIORITIES; i++)
		if (priorities & BIT(i))
			append_item(&text, priorities >> (i + 1) ? ", " : " and ", "%d", i);
	return text;
}

static char *priority_map_text(const u64 *map)
{
	char *text = xstrdup("priorities in");

	for (int i = 0; i < PRIORITIES; i++)
		append(&text, " %llu", map[i]);
	return text;
}

static bool is_mlx5(const struct roce_place *at)
{
	return roce_link_driven_by(at->link, DRIVER_MLX5);
}

/* Writes are untested on other NICs, so assume that they reset the link. */
static bool unless_mlx5(const struct roce_place *now, const struct roce_place *want)
{
	return !is_mlx5(now);
}

static bool always(const struct roce_place *now, const struct roce_place *want)
{
	return true;
}

static char *classes_text(const struct roce_place *at)
{
	const struct roce_ets *ets = &at->link->ets;
	char *text = priority_map_text(ets->prio_tc);
	u64 rest = ets->tsa[PRIORITIES - 1];
	bool named = false;

	for (int i = 0; i < PRIORITIES; i++) {
		if (ets->tsa[i] == rest && !ets->tc_bw[i])
			continue;
		append(&text, "%s %d", named ? "," : "; class", i);
		if (ets->tsa[i] == TC_ETS)
			append(&text, " has %llu%%", ets->tc_bw[i]);
		else
			append(&text, " is %s", tsa_names[ets->tsa[i]]);
		named = true;
	}
	append(&text, "%s %s", named ? ", any other" : "; all",
	       rest == TC_ETS ? "0%" : tsa_names[rest]);
	return text;
}

static char *write_classes(const struct roce_place *now, const struct roce_place *want)
{
	return dcb_write_ets(now->link->ifindex, &want->link->ets);
}

static char *rates_text(const struct roce_place *at)
{
	const u64 *mbits = at->link->rates.mbits;
	char *text = NULL;

	for (int i = 0; i < PRIORITIES; i++)
		if (mbits[i])
			append_item(&text, ", ", "%llu Mb/s for class %d", mbits[i], i);
	return text ?: xstrdup("none");
}

static char *write_rates(const struct roce_place *now, const struct roce_place *want)
{
	return dcb_write_rates(now->link->ifindex, &want->link->rates);
}

/* For a long list of DSCPs, the text has only those that differ from the default. */
static char *trust_text(const struct roce_place *at)
{
	const struct roce_app *app = &at->link->app;
	bool is_long = roce_dscp_entries(app) > DSCPS / 2;
	const char *lead = is_long ? " but" : ", listing";
	char *text;

	if (roce_trust(at->link) == TRUST_PCP)
		return xstrdup("VLAN priority");
	if (roce_trust(at->link) == TRUST_APP)
		return xasprintf("RoCE v2 on priority %llu", app->roce);

	text = xstrdup(is_long ? "DSCP, each on DSCP/8" : "DSCP");
	for (u64 i = 0; i < DSCPS; i++) {
		if (app->dscp[i] == (is_long ? default_priority(i) : NONE))
			continue;
		append(&text, app->dscp[i] == NONE ? "%s %llu:none" : "%s %llu:%llu", lead, i,
		       app->dscp[i]);
		lead = "";
	}
	if (app->roce != NONE)
		append(&text, "; RoCE v2 on priority %llu", app->roce);
	return text;
}

static char *write_entry(u32 ifindex, bool deletes, u64 dscp, u64 old, u64 new)
{
	char *why = NULL;

	if (old != new && old != NONE && deletes)
		why = dcb_write_app(ifindex, false, dscp, old);
	if (old != new && new != NONE && !why)
		why = dcb_write_app(ifindex, true, dscp, new);
	return why;
}

/* On mlx5 a new entry replaces the old one, and deleting one sends its DSCP to priority 0. */
static char *write_trust(const struct roce_place *now, const struct roce_place *want)
{
	const struct roce_app *old = &now->link->app, *new = &want->link->app;
	bool deletes = !is_mlx5(now) || !roce_dscp_entries(new);
	char *why = write_entry(now->link->ifindex, true, NONE, old->roce, new->roce);

	for (u64 i = 0; i < DSCPS && !why; i++)
		why = write_entry(now->link->ifindex, deletes, i, old->dscp[i], new->dscp[i]);
	return why;
}

static const char *trust_hidden(const struct roce_place *before)
{
	return is_mlx5(before) && roce_dscp_entries(&before->link->app) < DSCPS ?
	       "the priorities of the DSCPs that had no entry" : NULL;
}

static char *watchdog_text(const struct roce_place *at)
{
	u64 milliseconds = at->link->watchdog.milliseconds;

	return milliseconds ? xasprintf("%llu ms", milliseconds) : xstrdup("off");
}

static char *write_watchdog(const struct roce_place *now, const struct roce_place *want)
{
	return ethtool_write_watchdog(now->link->ifindex, &want->link->watchdog);
}

static char *cnp_text(const struct roce_place *at)
{
	const struct roce_cnp *cnp = &at->link->cnp;

	return xasprintf(cnp->priority == NONE ? "DSCP %llu, the data's priority" :
			 "DSCP %llu, priority %llu", cnp->dscp, cnp->priority);
}

static char *write_cnp(const struct roce_place *now, const struct roce_place *want)
{
	return congestion_write_cnp(now->link, &want->link->cnp);
}

static char *tos_text(const struct roce_place *at)
{
	return xasprintf("%llu", at->port->cm.tos);
}

static char *write_tos(const struct roce_place *now, const struct roce_place *want)
{
	return cm_write_tos(now->port, want->port->cm.tos);
}

static char *version_text(const struct roce_place *at)
{
	return xasprintf("RoCE %s", roce_version_names[at->port->cm.version]);
}

static char *write_version(const struct roce_place *now, const struct roce_place *want)
{
	return cm_write_version(now->port, want->port->cm.version);
}

static const char *cable_unknown(const struct roce_place *at)
{
	return at->link->pfc.unknown ?: at->link->pfc.cable == NONE ? NOT_SHOWN : NULL;
}

static char *cable_text(const struct roce_place *at)
{
	return xasprintf("%llu m", at->link->pfc.cable);
}

static char *write_cable(const struct roce_place *now, const struct roce_place *want)
{
	struct roce_pfc pfc = now->link->pfc;

	pfc.cable = want->link->pfc.cable;
	return dcb_write_pfc(now->link->ifindex, &pfc);
}

static const struct roce_interface *own_interface(const struct roce_place *at)
{
	return roce_port_interface(at->port, at->port->netdev);
}

static const char *mtu_unknown(const struct roce_place *at)
{
	return own_interface(at) ? NULL : ELSEWHERE;
}

static char *mtu_text(const struct roce_place *at)
{
	u64 mtu = own_interface(at)->mtu;

	return xasprintf("%llu (%llu for RoCE)", mtu, roce_mtu(mtu));
}

static char *write_mtu(const struct roce_place *now, const struct roce_place *want)
{
	return netdev_write_mtu(own_interface(now)->ifindex, own_interface(want)->mtu);
}

static char *flow_text(const struct roce_place *at)
{
	__autofree char *priorities = roce_priorities_text(at->link->pfc.priorities);
	const struct roce_link *link = at->link;
	char *text = NULL;

	if (link->pfc.priorities)
		append(&text, "PFC on %s", priorities);
	if (roce_has_pause(link))
		append_item(&text, ", and ", "global pause%s",
			    !link->pause.tx ? " (rx only)" : !link->pause.rx ? " (tx only)" : "");
	return text ?: xstrdup("none");
}

static bool pfc_differs(const struct roce_place *now, const struct roce_place *want)
{
	return now->link->pfc.priorities != want->link->pfc.priorities;
}

static char *write_pfc(const struct roce_place *now, const struct roce_place *want)
{
	return pfc_differs(now, want) ? dcb_write_pfc(now->link->ifindex, &want->link->pfc) : NULL;
}

static char *write_pause(const struct roce_place *now, const struct roce_place *want)
{
	const struct roce_pause *old = &now->link->pause, *new = &want->link->pause;

	if (old->unknown || (old->rx == new->rx && old->tx == new->tx))
		return NULL;
	return ethtool_write_pause(now->link->ifindex, new);
}

/* PFC and global pause exclude each other, so the one in use is turned off first. */
static char *write_flow(const struct roce_place *now, const struct roce_place *want)
{
	if (roce_has_pause(want->link))
		return write_pfc(now, want) ?: write_pause(now, want);
	return write_pause(now, want) ?: write_pfc(now, want);
}

static bool flow_resets_link(const struct roce_place *now, const struct roce_place *want)
{
	return pfc_differs(now, want) || !is_mlx5(now);
}

static char *buffers_text(const struct roce_place *at)
{
	const struct roce_buffers *buffers = &at->link->buffers;
	char *text = priority_map_text(buffers->prio_buffer);
	int count = PRIORITIES;

	append(&text, "; bytes");
	while (count > 1 && !buffers->buffer_size[count - 1])
		count--;
	for (int i = 0; i < count; i++)
		append(&text, " %llu", buffers->buffer_size[i]);
	return text;
}

static bool buffers_match(const struct roce_place *now, const struct roce_place *want)
{
	const struct roce_buffers *a = &now->link->buffers, *b = &want->link->buffers;

	for (int i = 0; i < PRIORITIES; i++)
		if (a->prio_buffer[i] != b->prio_buffer[i] ||
		    a->buffer_size[i] > b->buffer_size[i] ||
		    a->buffer_size[i] + LARGEST_CELL <= b->buffer_size[i])
			return false;
	return true;
}

static char *write_buffers(const struct roce_place *now, const struct roce_place *want)
{
	struct roce_buffers stages[MAX_BUFFER_STAGES];
	size_t count = queue_buffer_stages(now->link, &want->link->buffers, stages);
	char *why = NULL;

	for (size_t i = 0; i < count && !why; i++)
		why = dcb_write_buffers(now->link->ifindex, &stages[i]);
	return why;
}

static const char *buffers_hidden(const struct roce_place *before)
{
	return "firmware's ownership of the buffers";
}

static char *pfc_text(const struct roce_place *at)
{
	return roce_priorities_text(at->link->pfc.priorities);
}

static char *pause_text(const struct roce_place *at)
{
	const struct roce_pause *pause = &at->link->pause;

	return xasprintf("rx %s, tx %s", pause->rx ? "on" : "off", pause->tx ? "on" : "off");
}

static char *pause_summary(const struct roce_place *at)
{
	const struct roce_pause *pause = &at->link->pause;

	return xstrdup(pause->rx == pause->tx ? pause->rx ? "on" : "off" :
		       pause->rx ? "on for receiving" : "on for sending");
}

/* The ECN bits of the ToS do not matter, since the NIC sets them itself. */
static char *default_dscp_text(const struct roce_place *at)
{
	return xasprintf("%llu", dscp_of(at->port->cm.tos));
}

static const char *forced_unknown(const struct roce_place *at)
{
	return at->port->forced_tos ? at->port->forced_tos->unknown : NULL;
}

/* The addresses of the rules are omitted, since they differ from host to host. */
static char *forced_dscp_text(const struct roce_place *at)
{
	const struct roce_forced *forced = at->port->forced_tos;
	char *text = NULL;
	u64 dscps = 0;

	if (!forced)
		return NULL;
	if (forced->tos != NONE)
		return xasprintf("%llu", dscp_of(forced->tos));
	for_each(rule, &forced->rules)
		dscps |= BIT(dscp_of(rule->tos));
	for (int dscp = 0; dscp < DSCPS; dscp++)
		if (dscps & BIT(dscp))
			append_item(&text, " or ", "%d", dscp);
	append(&text, text ? " by address" : "none");
	return text;
}

/* Elsewhere the priority follows from the other settings. Here a VLAN's egress map decides. */
static char *vlan_priority_text(const struct roce_place *at)
{
	u64 priority;

	if (!roce_is_on_vlan(at->port) || roce_trust(at->link) != TRUST_PCP || at->port->cm.unknown)
		return NULL;
	priority = roce_path_of(at->port, at->link, at->port->cm.tos).priority;
	return priority == NONE ? NULL : xasprintf("%llu", priority);
}

static char *address_text(const struct roce_place *at)
{
	if (!roce_port_is_up(at->port))
		return NULL;
	return xstrdup(!roce_has_address(at->port) ? "none" :
		       roce_is_on_vlan(at->port) ? "one on a VLAN" : "one");
}

static char *sender_text(const struct roce_place *at)
{
	return roce_priorities_text(at->link->dcqcn.sender);
}

/* If DCQCN is unknown, only the sender's row reports that. */
static char *receiver_text(const struct roce_place *at)
{
	return at->link->dcqcn.unknown ? NULL : roce_priorities_text(at->link->dcqcn.receiver);
}

static char *dcqcn_text(const struct roce_place *at)
{
	__autofree char *sender = sender_text(at), *receiver = receiver_text(at);

	return xasprintf("sender on %s, receiver on %s", sender, receiver);
}

static char *tuning_text(const struct roce_place *at)
{
	char *text = NULL;

	for_each(parameter, &at->link->tuning)
		append_item(&text, " ", "%s=%llu", parameter->name, parameter->value);
	return text;
}

static char *dcbx_text(const struct roce_place *at)
{
	return xstrdup(dcbx_owner_names[roce_dcbx_owner(at->host, at->link)]);
}

static const char *edpm_unknown(const struct roce_place *at)
{
	return at->link->edpm ? at->link->edpm->unknown : NULL;
}

static char *edpm_text(const struct roce_place *at)
{
	const struct roce_edpm *edpm = at->link->edpm;
	__autofree char *classes = edpm ? roce_priorities_text(edpm->classes) : NULL;

	if (!edpm)
		return NULL;
	return edpm->off_reason ? xasprintf("off: %s", edpm->off_reason) :
				  xasprintf("on, and honours PFC in class %s", classes);
}

static char *edpm_summary(const struct roce_place *at)
{
	const struct roce_edpm *edpm = at->link->edpm;

	if (!edpm)
		return NULL;
	return xstrdup(edpm->off_reason ? "off" :
		       edpm->classes & BIT(edpm->roce_class) ? "on" : "on, and ignores PFC");
}

/* The names and attributes appear in JSON, so they must not change. */
const struct roce_setting roce_settings[] = {
	[SETTING_CLASSES] = { "classes", classes_text, IN_LINK(ets), .joint = " with",
		.write = write_classes, .resets_link = unless_mlx5, .is_dcb = true },
	[SETTING_RATES] = { "rate limits", rates_text, IN_LINK(rates),
		.write = write_rates, .resets_link = unless_mlx5, .is_dcb = true },
	[SETTING_TRUST] = { "trust", trust_text, IN_LINK(app), .joint = " in", .write = write_trust,
		.resets_link = unless_mlx5, .hidden = trust_hidden, .is_dcb = true },
	[SETTING_WATCHDOG] = { "watchdog", watchdog_text, IN_LINK(watchdog),
		.write = write_watchdog },
	[SETTING_CNP] = { "CNPs", cnp_text, IN_LINK(cnp), .joint = " with", .write = write_cnp },
	[SETTING_TOS] = { "default ToS", tos_text, IN_PORT(cm), .write = write_tos },
	[SETTING_CM_VERSION] = { "CM version", version_text, IN_PORT(cm), .write = write_version },
	[SETTING_CABLE] = { "cable", cable_text, .unknown = cable_unknown,
		.attribute = "cable length", .write = write_cable, .is_dcb = true },
	[SETTING_MTU] = { "MTU", mtu_text, .per_port = true, .unknown = mtu_unknown,
		.write = write_mtu, .resets_link = always },
	[SETTING_FLOW_CONTROL] = { "flow control", flow_text, IN_LINK(pfc),
		.write = write_flow, .resets_link = flow_resets_link, .is_dcb = true },
	[SETTING_BUFFERS] = { "buffers", buffers_text, IN_LINK(buffers), .joint = " with",
		.write = write_buffers, .matches = buffers_match, .resets_link = unless_mlx5,
		.hidden = buffers_hidden, .is_dcb = true },

	[SETTING_PFC] = { "PFC", pfc_text, IN_LINK(pfc), .joint = " on" },
	[SETTING_PAUSE] = { "global pause", pause_text, IN_LINK(pause), .summary = pause_summary },
	[SETTING_DEFAULT_DSCP] = { "default DSCP", default_dscp_text, IN_PORT(cm) },
	[SETTING_FORCED_DSCP] = { "forced DSCP", forced_dscp_text, .unknown = forced_unknown },
	[SETTING_VLAN_PRIORITY] = { "VLAN priority", vlan_priority_text },
	[SETTING_ADDRESS] = { "routable address", address_text, IN_PORT(gids) },
	[SETTING_DCQCN] = { "DCQCN", dcqcn_text, IN_LINK(dcqcn) },
	[SETTING_SENDER] = { "DCQCN's sender", sender_text, IN_LINK(dcqcn), .joint = " on" },
	[SETTING_RECEIVER] = { "DCQCN's receiver", receiver_text, .joint = " on" },
	[SETTING_TUNING] = { "tuning", tuning_text },
	[SETTING_DCBX] = { "DCBX owner", dcbx_text, IN_LINK(dcbx),
		.attribute = "DCBX", .joint = " run by" },
	[SETTING_EDPM] = { "EDPM", edpm_text, .unknown = edpm_unknown, .summary = edpm_summary },
};

const char *roce_setting_unknown(const struct roce_setting *setting, const struct roce_place *at)
{
	const char *holder = setting->per_port ? (const char *)at->port : (const char *)at->link;

	if (setting->unknown)
		return setting->unknown(at);
	return setting->reading ? *(char *const *)(holder + setting->reading) : NULL;
}

char *roce_setting_text(const struct roce_setting *setting, const struct roce_place *at)
{
	const char *unknown = roce_setting_unknown(setting, at);

	return unknown ? xasprintf("unknown: %s", unknown) : setting->text(at);
}

const char *roce_setting_owner(const struct roce_setting *setting, const struct roce_place *at)
{
	if (setting == &roce_settings[SETTING_MTU] && at->port->netdev)
		return at->port->netdev;
	return setting->per_port ? at->port->device : roce_link_name(at->link);
}

bool roce_setting_differs(const struct roce_setting *setting, const struct roce_place *now,
			  const struct roce_place *want)
{
	__autofree char *old = NULL, *new = NULL;

	if (roce_setting_unknown(setting, want))
		return false;
	if (roce_setting_unknown(setting, now))
		return true;
	if (setting->matches)
		return !setting->matches(now, want);
	old = setting->text(now);
	new = setting->text(want);
	return strcmp(old, new);
}
