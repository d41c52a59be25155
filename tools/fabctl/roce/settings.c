// SPDX-License-Identifier: GPL-2.0
/* The table of the settings that can be changed. */

#include <stdlib.h>
#include <string.h>

#include "host/roce-saved.h"
#include "kernel/cm.h"
#include "kernel/congestion.h"
#include "kernel/dcb.h"
#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "roce/queues.h"
#include "roce/settings.h"

#define LARGEST_CELL	256	/* a NIC cuts the size of a buffer to whole cells */

char *roce_priorities_text(u64 priorities)
{
	char *text = NULL;

	if (!priorities || priorities == BIT(PRIORITIES) - 1)
		return xstrdup(priorities ? "all" : "none");
	for (int i = 0; i < PRIORITIES; i++)
		if (priorities & BIT(i))
			append(&text, "%s%d",
			       !text		     ? "" :
			       priorities >> (i + 1) ? ", " :
						       " and ",
			       i);
	return text;
}

static void append_each(char **text, const u64 *numbers)
{
	for (int i = 0; i < PRIORITIES; i++)
		append(text, " %llu", numbers[i]);
}

static bool is_mlx5(const struct roce_place *at)
{
	return roce_link_driven_by(at->link, DRIVER_MLX5);
}

/* What a write does on other NICs has not been tried. */
static bool unless_mlx5(const struct roce_place *now, const struct roce_place *desired)
{
	return !is_mlx5(now);
}

static bool always(const struct roce_place *now, const struct roce_place *desired)
{
	return true;
}

static const char *classes_unknown(const struct roce_place *at)
{
	return at->link->ets.unknown;
}

static char *classes_words(const struct roce_place *at)
{
	const struct roce_ets *ets = &at->link->ets;
	char *text = xstrdup("priorities in");
	u64 rest = ets->tsa[PRIORITIES - 1];
	bool named = false;

	append_each(&text, ets->prio_tc);
	for (int i = 0; i < PRIORITIES; i++) {
		if (ets->tsa[i] == rest && !ets->tc_bw[i])
			continue;
		if (ets->tsa[i] == TC_ETS)
			append(&text, "%s %d has %llu%%", named ? "," : "; class", i,
			       ets->tc_bw[i]);
		else
			append(&text, "%s %d is %s", named ? "," : "; class", i,
			       tsa_names[ets->tsa[i]]);
		named = true;
	}
	append(&text, "%s %s", named ? ", any other" : "; all",
	       rest == TC_ETS ? "0%" : tsa_names[rest]);
	return text;
}

static char *write_classes(const struct roce_place *now, const struct roce_place *desired)
{
	return dcb_write_ets(now->link->ifindex, &desired->link->ets);
}

static const char *rates_unknown(const struct roce_place *at)
{
	return at->link->rates.unknown;
}

static char *rates_words(const struct roce_place *at)
{
	char *text = NULL;

	for (int i = 0; i < PRIORITIES; i++)
		if (at->link->rates.mbits[i])
			append(&text, "%s%llu Mb/s for class %d", text ? ", " : "",
			       at->link->rates.mbits[i], i);
	return text ?: xstrdup("none");
}

static char *write_rates(const struct roce_place *now, const struct roce_place *desired)
{
	return dcb_write_rates(now->link->ifindex, &desired->link->rates);
}

static const char *trust_unknown(const struct roce_place *at)
{
	return at->link->app.unknown;
}

/* A long list is told by its exceptions. */
static char *trust_words(const struct roce_place *at)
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
static char *write_trust(const struct roce_place *now, const struct roce_place *desired)
{
	const struct roce_app *old = &now->link->app, *new = &desired->link->app;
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

static const char *watchdog_unknown(const struct roce_place *at)
{
	return at->link->watchdog.unknown;
}

static char *watchdog_words(const struct roce_place *at)
{
	u64 milliseconds = at->link->watchdog.milliseconds;

	return milliseconds ? xasprintf("%llu ms", milliseconds) : xstrdup("off");
}

static char *write_watchdog(const struct roce_place *now, const struct roce_place *desired)
{
	return ethtool_write_watchdog(now->link->ifindex, &desired->link->watchdog);
}

static const char *cnp_unknown(const struct roce_place *at)
{
	return at->link->cnp.unknown;
}

static char *cnp_words(const struct roce_place *at)
{
	const struct roce_cnp *cnp = &at->link->cnp;

	return xasprintf(cnp->priority == NONE ? "DSCP %llu, the data's priority" :
			 "DSCP %llu, priority %llu", cnp->dscp, cnp->priority);
}

static char *write_cnp(const struct roce_place *now, const struct roce_place *desired)
{
	return congestion_write_cnp(now->link, &desired->link->cnp);
}

static const char *cm_unknown(const struct roce_place *at)
{
	return at->port->cm.unknown;
}

static char *tos_words(const struct roce_place *at)
{
	return xasprintf("%llu", at->port->cm.tos);
}

static char *write_tos(const struct roce_place *now, const struct roce_place *desired)
{
	return cm_write_tos(now->port, desired->port->cm.tos);
}

static char *version_words(const struct roce_place *at)
{
	return xasprintf("RoCE %s", roce_version_names[at->port->cm.version]);
}

static char *write_version(const struct roce_place *now, const struct roce_place *desired)
{
	return cm_write_version(now->port, desired->port->cm.version);
}

static const char *cable_unknown(const struct roce_place *at)
{
	return at->link->pfc.unknown ?: at->link->pfc.cable == NONE ? NOT_SHOWN : NULL;
}

static char *cable_words(const struct roce_place *at)
{
	return xasprintf("%llu m", at->link->pfc.cable);
}

static char *write_cable(const struct roce_place *now, const struct roce_place *desired)
{
	return dcb_write_pfc(now->link->ifindex, &(struct roce_pfc){
		NULL, now->link->pfc.priorities, desired->link->pfc.cable
	});
}

static const struct roce_interface *own_interface(const struct roce_place *at)
{
	return roce_port_interface(at->port, at->port->netdev);
}

static const char *mtu_unknown(const struct roce_place *at)
{
	return own_interface(at) ? NULL : ELSEWHERE;
}

static char *mtu_words(const struct roce_place *at)
{
	u64 mtu = own_interface(at)->mtu;

	return xasprintf("%llu (%llu for RoCE)", mtu, roce_mtu(mtu));
}

static char *write_mtu(const struct roce_place *now, const struct roce_place *desired)
{
	return netdev_write_mtu(own_interface(now)->ifindex, own_interface(desired)->mtu);
}

static const char *flow_unknown(const struct roce_place *at)
{
	return at->link->pfc.unknown;
}

static char *flow_words(const struct roce_place *at)
{
	const struct roce_link *link = at->link;
	char *priorities = roce_priorities_text(link->pfc.priorities), *text = NULL;

	if (link->pfc.priorities)
		append(&text, "PFC on %s", priorities);
	if (roce_has_pause(link))
		append(&text, "%sglobal pause%s", text ? ", and " : "",
		       !link->pause.tx ? " (rx only)" : !link->pause.rx ? " (tx only)" : "");
	free(priorities);
	return text ?: xstrdup("none");
}

static bool pfc_differs(const struct roce_place *now, const struct roce_place *desired)
{
	return now->link->pfc.priorities != desired->link->pfc.priorities;
}

static char *write_pfc(const struct roce_place *now, const struct roce_place *desired)
{
	return pfc_differs(now, desired) ? dcb_write_pfc(now->link->ifindex,
							 &desired->link->pfc) : NULL;
}

static char *write_pause(const struct roce_place *now, const struct roce_place *desired)
{
	const struct roce_pause *old = &now->link->pause, *new = &desired->link->pause;

	if (old->unknown || (old->rx == new->rx && old->tx == new->tx))
		return NULL;
	return ethtool_write_pause(now->link->ifindex, new);
}

/* The two exclude each other, so the old one goes first. */
static char *write_flow(const struct roce_place *now, const struct roce_place *desired)
{
	if (roce_has_pause(desired->link))
		return write_pfc(now, desired) ?: write_pause(now, desired);
	return write_pause(now, desired) ?: write_pfc(now, desired);
}

static bool flow_takes_link_down(const struct roce_place *now, const struct roce_place *desired)
{
	return pfc_differs(now, desired) || !is_mlx5(now);
}

static const char *buffers_unknown(const struct roce_place *at)
{
	return at->link->buffers.unknown;
}

static char *buffers_words(const struct roce_place *at)
{
	const struct roce_buffers *buffers = &at->link->buffers;
	char *text = xstrdup("priorities in");
	int count = PRIORITIES;

	append_each(&text, buffers->prio_buffer);
	append(&text, "; bytes");
	while (count > 1 && !buffers->buffer_size[count - 1])
		count--;
	for (int i = 0; i < count; i++)
		append(&text, " %llu", buffers->buffer_size[i]);
	return text;
}

static bool buffers_are_near(const struct roce_place *now, const struct roce_place *desired)
{
	const struct roce_buffers *a = &now->link->buffers, *b = &desired->link->buffers;

	for (int i = 0; i < PRIORITIES; i++)
		if (a->prio_buffer[i] != b->prio_buffer[i] ||
		    a->buffer_size[i] > b->buffer_size[i] ||
		    a->buffer_size[i] + LARGEST_CELL <= b->buffer_size[i])
			return false;
	return true;
}

static char *write_buffers(const struct roce_place *now, const struct roce_place *desired)
{
	struct roce_buffers stages[MAX_BUFFER_STAGES];
	size_t count = queue_buffer_stages(now->link, &desired->link->buffers, stages);
	char *why = NULL;

	for (size_t i = 0; i < count && !why; i++)
		why = dcb_write_buffers(now->link->ifindex, &stages[i]);
	return why;
}

static const char *buffers_hidden(const struct roce_place *before)
{
	return "firmware's ownership of the buffers";
}

const struct roce_setting roce_settings[] = {
	[SETTING_CLASSES] = {
		"classes", false, true, classes_unknown, classes_words, write_classes,
		.takes_link_down = unless_mlx5,
	},
	[SETTING_RATES] = {
		"rate limits", false, true, rates_unknown, rates_words, write_rates,
		.takes_link_down = unless_mlx5,
	},
	[SETTING_TRUST] = {
		"trust", false, true, trust_unknown, trust_words, write_trust,
		.takes_link_down = unless_mlx5, .hidden = trust_hidden,
	},
	[SETTING_WATCHDOG] = {
		"watchdog", false, false, watchdog_unknown, watchdog_words, write_watchdog,
	},
	[SETTING_CNP] = { "CNPs", false, false, cnp_unknown, cnp_words, write_cnp },
	[SETTING_TOS] = { "default ToS", true, false, cm_unknown, tos_words, write_tos },
	[SETTING_CM_VERSION] = {
		"CM version", true, false, cm_unknown, version_words, write_version,
	},
	[SETTING_CABLE] = { "cable", false, true, cable_unknown, cable_words, write_cable },
	[SETTING_MTU] = {
		"MTU", true, false, mtu_unknown, mtu_words, write_mtu, .takes_link_down = always,
	},
	[SETTING_FLOW_CONTROL] = {
		"flow control", false, true, flow_unknown, flow_words, write_flow,
		.takes_link_down = flow_takes_link_down,
	},
	[SETTING_BUFFERS] = {
		"buffers", false, true, buffers_unknown, buffers_words, write_buffers,
		buffers_are_near, unless_mlx5, buffers_hidden,
	},
};

bool setting_differs(const struct roce_setting *setting, const struct roce_place *now,
		     const struct roce_place *desired)
{
	char *old, *new;
	bool differs;

	if (setting->unknown(desired))
		return false;
	if (setting->unknown(now))
		return true;
	if (setting->is_near)
		return !setting->is_near(now, desired);
	old = setting->words(now);
	new = setting->words(desired);
	differs = strcmp(old, new);
	free(old);
	free(new);
	return differs;
}

char *setting_text(const struct roce_setting *setting, const struct roce_place *at)
{
	const char *unknown = setting->unknown(at);

	return unknown ? xasprintf("unknown: %s", unknown) : setting->words(at);
}

const char *setting_owner(const struct roce_setting *setting, const struct roce_place *at)
{
	if (setting == &roce_settings[SETTING_MTU] && at->port->netdev)
		return at->port->netdev;
	return setting->per_port ? at->port->device : roce_link_name(at->link);
}
