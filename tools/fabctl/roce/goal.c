// SPDX-License-Identifier: GPL-2.0
/* From a wish to the settings that fulfil it, and back. */

#include <string.h>

#include "roce/fix.h"
#include "roce/goal.h"

#define WITHOUT_TOS	". A profile with 'tos = keep' does without it"

struct maker {
	struct roce_port *port;
	const struct roce_wish *wish;
	char *missing;
};

static bool need(struct maker *maker, const char *what, const char *owner, const char *unknown)
{
	if (unknown && !maker->missing)
		maker->missing = xasprintf("the %s of %s cannot be read: %s", what, owner, unknown);
	return !unknown;
}

/* Copy @count numbers, if they are stated. */
static void take(struct maker *maker, const char *what, const struct roce_link *link,
		 const char *unknown, u64 *to, const u64 *from, size_t count)
{
	if (*from != NONE && need(maker, what, roce_link_name(link), unknown))
		memcpy(to, from, count * sizeof(*to));
}

static void state_queues(struct maker *maker, struct roce_link *link)
{
	const struct roce_wish *wish = maker->wish;
	struct roce_ets *ets = &link->ets;

	take(maker, "classes", link, ets->unknown, ets->class_of, wish->prio_tc, PRIORITIES);
	take(maker, "classes", link, ets->unknown, ets->share, wish->tc_share, PRIORITIES);
	for (int i = 0; i < PRIORITIES && *wish->tc_share != NONE && !ets->unknown; i++) {
		bool is_word = ets->share[i] >= SHARE_WORD(0);

		ets->scheduling[i] = is_word ? ets->share[i] - SHARE_WORD(0) : TC_ETS;
		ets->share[i] = is_word ? 0 : ets->share[i];
	}
	take(maker, "rate limits", link, link->rates.unknown, link->rates.mbits, wish->tc_rate,
	     PRIORITIES);
	take(maker, "buffers", link, link->buffers.unknown, link->buffers.buffer_of,
	     wish->prio_buffer, PRIORITIES);
	take(maker, "buffers", link, link->buffers.unknown, link->buffers.bytes, wish->buffer_size,
	     PRIORITIES);
}

/* On mlx5 an entry that is not wanted gets the usual priority, since deleting would give it 0. */
static void state_trust(struct maker *maker, struct roce_link *link)
{
	bool can_hide = roce_link_driven_by(link, DRIVER_MLX5);
	const struct roce_wish *wish = maker->wish;

	if ((wish->trust != WISH_PCP && wish->dscp_map.fills == NONE) ||
	    !need(maker, "trust", roce_link_name(link), link->app.unknown))
		return;
	for (u64 i = 0; i < DSCPS; i++) {
		if (wish->trust == WISH_PCP)
			link->app.dscp[i] = NONE;
		else if (wish->dscp_map.priority[i] != NONE)
			link->app.dscp[i] = wish->dscp_map.priority[i];
		else if (i != wish->dscp && (wish->dscp_map.fills || link->app.dscp[i] != NONE))
			link->app.dscp[i] = wish->dscp_map.fills || can_hide ? usual_priority(i) :
									       NONE;
	}
}

static void state_link(struct maker *maker, struct roce_link *link)
{
	const struct roce_wish *wish = maker->wish;

	state_trust(maker, link);
	state_queues(maker, link);
	take(maker, "PFC", link, link->pfc.unknown, &link->pfc.priorities, &wish->pfc, 1);
	take(maker, "cable length", link,
	     link->pfc.unknown ?: link->pfc.cable == NONE ? NOT_SHOWN : NULL, &link->pfc.cable,
	     &wish->cable, 1);
	take(maker, "watchdog", link, link->watchdog.unknown, &link->watchdog.milliseconds,
	     &wish->watchdog, 1);
	/* In mlx5's own bonding, one RDMA device stands for all members. */
	if (!link->device && maker->port->links.count > 1)
		return;
	take(maker, "CNP settings", link, link->cnp.unknown, &link->cnp.dscp, &wish->cnp_dscp, 1);
	take(maker, "CNP settings", link, link->cnp.unknown, &link->cnp.priority,
	     &wish->cnp_priority, 1);
	if (link->cnp.priority == CNP_SAME)
		link->cnp.priority = NONE;
}

char *goal_stated(struct roce_port *port, const struct roce_wish *wish)
{
	struct roce_interface *own = (struct roce_interface *)roce_port_interface(port,
										  port->netdev);
	struct maker maker = { port, wish };

	for_each(link, &port->links)
		state_link(&maker, link);
	if (wish->tos < TOS_KEEP && need(&maker, "default ToS", port->device, port->cm.unknown))
		port->cm.tos = wish->tos;
	if (wish->cm_version != NONE && need(&maker, "CM version", port->device, port->cm.unknown))
		port->cm.version = wish->cm_version;
	/* A container sets the MTU of its own virtual function. */
	if (wish->mtu != NONE && own)
		own->mtu = wish->mtu;
	else if (wish->mtu != NONE && !port->is_virtual)
		need(&maker, "MTU", port->device, ELSEWHERE);
	return maker.missing;
}

/* mlx5 hides the priority of a DSCP that has no entry, so there each gets one. */
static void make_trust(struct maker *maker, struct roce_link *link,
		       const struct roce_target *target)
{
	const struct roce_wish *wish = maker->wish;
	struct roce_app *app = &link->app;

	if (wish->trust == WISH_KEEP || wish->trust == WISH_PCP ||
	    !need(maker, "trust", roce_link_name(link), app->unknown))
		return;
	if (app->roce != NONE)
		app->roce = target->priority;
	if (roce_link_driven_by(link, DRIVER_QEDE))
		return;
	app->dscp[target->dscp] = target->priority;
	if (wish->dscp_map.fills != NONE || !roce_link_driven_by(link, DRIVER_MLX5))
		return;
	for (u64 i = 0; i < DSCPS; i++)
		if (app->dscp[i] == NONE)
			app->dscp[i] = usual_priority(i);
}

static void make_flow_control(struct maker *maker, struct roce_link *link,
			      const struct roce_target *target)
{
	enum flow_control flow = target->flow_control;

	if (flow == FLOW_KEEP || !need(maker, "PFC", roce_link_name(link), link->pfc.unknown))
		return;
	if (flow == FLOW_PFC)
		link->pfc.priorities |= BIT(target->priority);
	else if (flow == FLOW_NONE)
		link->pfc.priorities &= ~BIT(target->priority);
	else if (need(maker, "global pause", roce_link_name(link), link->pause.unknown))
		link->pfc.priorities = 0;
	link->pause.rx = flow == FLOW_PAUSE || flow == FLOW_PAUSE_RX;
	link->pause.tx = flow == FLOW_PAUSE || flow == FLOW_PAUSE_TX;
}

/* Buffers are left to firmware, which gives them up for good at the first write. */
static void mend_link(const struct maker *maker, struct roce_link *link,
		      const struct roce_target *target)
{
	const struct roce_wish *wish = maker->wish;
	bool pauses = has_pfc(link, target->priority) || has_pause(link);
	bool may_remap = wish->dscp_map.fills == NONE && wish->trust != WISH_KEEP;
	struct roce_link trial = *link;

	if (target->flow_control == FLOW_KEEP)
		return;
	if (pauses && wish->watchdog == NONE && !link->watchdog.milliseconds)
		link->watchdog.milliseconds = USUAL_WATCHDOG;
	if (!has_pfc(link, target->priority))
		return;

	if (!link->ets.unknown && *wish->prio_tc == NONE && *wish->tc_share == NONE &&
	    link->dcbx.owner == DCBX_HOST && mend_classes(&trial, target->priority))
		link->ets = trial.ets;
	if (!link->cnp.unknown && wish->cnp_dscp == NONE && wish->cnp_priority == NONE &&
	    may_use_dcqcn(wish) && mend_cnp(maker->port, &trial, target, may_remap)) {
		link->app = trial.app;
		link->cnp = trial.cnp;
	}
}

char *goal_whole(struct roce_port *port, const struct roce_wish *wish)
{
	struct roce_target target = target_of(port, wish);
	struct maker maker = { port, wish, goal_stated(port, wish) };

	for_each(link, &port->links) {
		make_flow_control(&maker, link, &target);
		make_trust(&maker, link, &target);
		mend_link(&maker, link, &target);
	}
	if (wish->tos == NONE && !port->cm.unknown)
		port->cm.tos = target.tos;
	else if (wish->tos == NONE && forced_tos(port) == NONE && !maker.missing)
		maker.missing = xasprintf("the default ToS of %s cannot be read: %s%s",
					  port->device, port->cm.unknown, WITHOUT_TOS);
	if (wish->cm_version == NONE && wish->tos != TOS_KEEP)
		port->cm.version = ROCE_V2;
	return maker.missing;
}

static void describe_trust(struct roce_wish *wish, const struct roce_link *link)
{
	bool full = dscp_entries(&link->app) == DSCPS;

	if (trust_of(link) != TRUST_DSCP) {
		wish->trust = trust_of(link) == TRUST_PCP ? WISH_PCP : WISH_KEEP;
		return;
	}
	wish->dscp_map.fills = full;
	for (u64 i = 0; i < DSCPS; i++)
		if (!full || link->app.dscp[i] != usual_priority(i))
			wish->dscp_map.priority[i] = link->app.dscp[i];
}

static void describe_flow_control(struct roce_wish *wish, const struct roce_link *link)
{
	if (link->pfc.unknown || (has_pause(link) && link->pfc.priorities)) {
		wish->flow_control = FLOW_KEEP;
		return;
	}
	if (has_pause(link))
		wish->flow_control = !link->pause.tx ? FLOW_PAUSE_RX :
				     !link->pause.rx ? FLOW_PAUSE_TX : FLOW_PAUSE;
	else
		wish->flow_control = has_pfc(link, wish->priority) ? FLOW_PFC : FLOW_NONE;
	wish->pfc = link->pfc.priorities;
	wish->cable = link->pfc.cable;
}

/* Some drivers show shares that no write would be allowed to set. */
static void describe_queues(struct roce_wish *wish, const struct roce_link *link)
{
	const struct roce_ets *ets = &link->ets;
	bool any = false;
	u64 sum = 0;

	for (int i = 0; i < PRIORITIES; i++) {
		any |= ets->scheduling[i] == TC_ETS;
		sum += ets->scheduling[i] == TC_ETS ? ets->share[i] : 0;
	}
	for (int i = 0; i < PRIORITIES; i++) {
		if (!ets->unknown)
			wish->prio_tc[i] = ets->class_of[i];
		if (!ets->unknown && (!any || sum == 100))
			wish->tc_share[i] = ets->scheduling[i] == TC_ETS ? ets->share[i] :
					    SHARE_WORD(ets->scheduling[i]);
		if (!link->rates.unknown)
			wish->tc_rate[i] = link->rates.mbits[i];
		if (!link->buffers.unknown) {
			wish->prio_buffer[i] = link->buffers.buffer_of[i];
			wish->buffer_size[i] = link->buffers.bytes[i];
		}
	}
}

/* The lossless path if the link has one, and otherwise the one that the ToS takes */
static void describe_path(struct roce_wish *wish, const struct roce_port *port,
			  const struct roce_link *link)
{
	struct roce_target target = target_of(port, wish);
	struct roce_path path = path_of(port, link, target.tos);

	if (trust_is_in_doubt(link))
		path.priority = target.priority;
	if (!has_pfc(link, path.priority) && effective_tos(port) != NONE)
		path = path_of(port, link, effective_tos(port));
	wish->dscp = dscp_of(path.tos);
	wish->priority = path.priority == NONE ? usual_priority(wish->dscp) : path.priority;
}

struct roce_wish wish_of(const struct roce_host *host, const struct roce_port *port,
			 const struct roce_link *link)
{
	const struct roce_interface *own = roce_port_interface(port, port->netdev);
	struct roce_wish wish = roce_wish_empty();
	struct roce_target target = target_of(port, &wish);
	struct roce_link known = link_as_known(port, link, &wish, &target);

	describe_path(&wish, port, &known);
	describe_trust(&wish, &known);
	describe_flow_control(&wish, link);
	describe_queues(&wish, link);
	wish.tos = port->cm.unknown ? TOS_KEEP : port->cm.tos;
	wish.cm_version = port->cm.unknown ? NONE : port->cm.version;
	wish.mtu = own ? own->mtu : NONE;
	if (!link->watchdog.unknown)
		wish.watchdog = link->watchdog.milliseconds;
	if (!link->cnp.unknown) {
		wish.cnp_dscp = link->cnp.dscp;
		wish.cnp_priority = link->cnp.priority == NONE ? CNP_SAME : link->cnp.priority;
	}
	if (!link->dcqcn.unknown)
		wish.dcqcn = link->dcqcn.receiver && link->dcqcn.sender & BIT(wish.priority);
	if (dcbx_owner_of(host, link) != DCBX_HOST)
		wish.dcbx = dcbx_owner_of(host, link);
	return wish;
}
