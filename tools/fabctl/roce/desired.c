// SPDX-License-Identifier: GPL-2.0
/* From a wish to the settings that fulfil it, and back. */

#include <string.h>

#include "roce/desired.h"
#include "roce/queues.h"

#define WITHOUT_TOS	". A profile with 'tos = keep' does without it"

struct maker {
	struct roce_port *port;
	const struct roce_config *config;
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
	const struct roce_config *config = maker->config;
	struct roce_ets *ets = &link->ets;

	take(maker, "classes", link, ets->unknown, ets->prio_tc, config->prio_tc, PRIORITIES);
	take(maker, "classes", link, ets->unknown, ets->tc_bw, config->tc_share, PRIORITIES);
	for (int i = 0; i < PRIORITIES && *config->tc_share != NONE && !ets->unknown; i++) {
		bool is_word = ets->tc_bw[i] >= SHARE_WORD(0);

		ets->tsa[i] = is_word ? ets->tc_bw[i] - SHARE_WORD(0) : TC_ETS;
		ets->tc_bw[i] = is_word ? 0 : ets->tc_bw[i];
	}
	take(maker, "rate limits", link, link->rates.unknown, link->rates.mbits, config->tc_rate,
	     PRIORITIES);
	take(maker, "buffers", link, link->buffers.unknown, link->buffers.prio_buffer,
	     config->prio_buffer, PRIORITIES);
	take(maker, "buffers", link, link->buffers.unknown, link->buffers.buffer_size,
	     config->buffer_size,
	     PRIORITIES);
}

/* On mlx5 an entry that is not wanted gets the usual priority, since deleting would give it 0. */
static void state_trust(struct maker *maker, struct roce_link *link)
{
	bool can_hide = roce_link_driven_by(link, DRIVER_MLX5);
	const struct roce_config *config = maker->config;

	if ((config->trust != CONFIG_PCP && config->dscp_map.fills == NONE) ||
	    !need(maker, "trust", roce_link_name(link), link->app.unknown))
		return;
	for (u64 i = 0; i < DSCPS; i++) {
		if (config->trust == CONFIG_PCP)
			link->app.dscp[i] = NONE;
		else if (config->dscp_map.priority[i] != NONE)
			link->app.dscp[i] = config->dscp_map.priority[i];
		else if (i != config->dscp && (config->dscp_map.fills || link->app.dscp[i] != NONE))
			link->app.dscp[i] = config->dscp_map.fills ||
					  can_hide ? default_priority(i) :
									       NONE;
	}
}

static void state_link(struct maker *maker, struct roce_link *link)
{
	const struct roce_config *config = maker->config;

	state_trust(maker, link);
	state_queues(maker, link);
	take(maker, "PFC", link, link->pfc.unknown, &link->pfc.priorities, &config->pfc, 1);
	take(maker, "cable length", link,
	     link->pfc.unknown ?: link->pfc.cable == NONE ? NOT_SHOWN : NULL, &link->pfc.cable,
	     &config->cable, 1);
	take(maker, "watchdog", link, link->watchdog.unknown, &link->watchdog.milliseconds,
	     &config->watchdog, 1);
	/* In mlx5's own bonding, one RDMA device stands for all members. */
	if (!link->device && maker->port->links.count > 1)
		return;
	take(maker, "CNP settings", link, link->cnp.unknown, &link->cnp.dscp, &config->cnp_dscp, 1);
	take(maker, "CNP settings", link, link->cnp.unknown, &link->cnp.priority,
	     &config->cnp_priority, 1);
	if (link->cnp.priority == CNP_SAME)
		link->cnp.priority = NONE;
}

char *desired_set_stated(struct roce_port *port, const struct roce_config *config)
{
	struct roce_interface *own = (struct roce_interface *)roce_port_interface(port,
										  port->netdev);
	struct maker maker = { port, config };

	for_each(link, &port->links)
		state_link(&maker, link);
	if (config->tos < TOS_KEEP && need(&maker, "default ToS", port->device, port->cm.unknown))
		port->cm.tos = config->tos;
	if (config->cm_version != NONE &&
	    need(&maker, "CM version", port->device, port->cm.unknown))
		port->cm.version = config->cm_version;
	/* A container sets the MTU of its own virtual function. */
	if (config->mtu != NONE && own)
		own->mtu = config->mtu;
	else if (config->mtu != NONE && !port->is_virtual)
		need(&maker, "MTU", port->device, ELSEWHERE);
	return maker.missing;
}

/* mlx5 hides the priority of a DSCP that has no entry, so there each gets one. */
static void make_trust(struct maker *maker, struct roce_link *link,
		       const struct roce_target *target)
{
	const struct roce_config *config = maker->config;
	struct roce_app *app = &link->app;

	if (config->trust == CONFIG_KEEP || config->trust == CONFIG_PCP ||
	    !need(maker, "trust", roce_link_name(link), app->unknown))
		return;
	if (app->roce != NONE)
		app->roce = target->priority;
	if (roce_link_driven_by(link, DRIVER_QEDE))
		return;
	app->dscp[target->dscp] = target->priority;
	if (config->dscp_map.fills != NONE || !roce_link_driven_by(link, DRIVER_MLX5))
		return;
	for (u64 i = 0; i < DSCPS; i++)
		if (app->dscp[i] == NONE)
			app->dscp[i] = default_priority(i);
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
static void fix_link(const struct maker *maker, struct roce_link *link,
		     const struct roce_target *target)
{
	const struct roce_config *config = maker->config;
	bool pauses = roce_has_pfc(link, target->priority) || roce_has_pause(link);
	bool may_remap = config->dscp_map.fills == NONE && config->trust != CONFIG_KEEP;
	struct roce_link trial = *link;

	if (target->flow_control == FLOW_KEEP)
		return;
	if (pauses && config->watchdog == NONE && !link->watchdog.milliseconds)
		link->watchdog.milliseconds = DEFAULT_WATCHDOG;
	if (!roce_has_pfc(link, target->priority))
		return;

	if (!link->ets.unknown && *config->prio_tc == NONE && *config->tc_share == NONE &&
	    link->dcbx.owner == DCBX_HOST && queue_fix_classes(&trial, target->priority))
		link->ets = trial.ets;
	if (!link->cnp.unknown && config->cnp_dscp == NONE && config->cnp_priority == NONE &&
	    may_use_dcqcn(config) && queue_fix_cnp(maker->port, &trial, target, may_remap)) {
		link->app = trial.app;
		link->cnp = trial.cnp;
	}
}

char *desired_set_all(struct roce_port *port, const struct roce_config *config)
{
	struct roce_target target = roce_target_of(port, config);
	struct maker maker = { port, config, desired_set_stated(port, config) };

	for_each(link, &port->links) {
		make_flow_control(&maker, link, &target);
		make_trust(&maker, link, &target);
		fix_link(&maker, link, &target);
	}
	if (config->tos == NONE && !port->cm.unknown)
		port->cm.tos = target.tos;
	else if (config->tos == NONE && roce_forced_tos(port) == NONE && !maker.missing)
		maker.missing = xasprintf("the default ToS of %s cannot be read: %s%s",
					  port->device, port->cm.unknown, WITHOUT_TOS);
	if (config->cm_version == NONE && config->tos != TOS_KEEP)
		port->cm.version = ROCE_V2;
	return maker.missing;
}

static void describe_trust(struct roce_config *config, const struct roce_link *link)
{
	bool full = roce_dscp_entries(&link->app) == DSCPS;

	if (roce_trust(link) != TRUST_DSCP) {
		config->trust = roce_trust(link) == TRUST_PCP ? CONFIG_PCP : CONFIG_KEEP;
		return;
	}
	config->dscp_map.fills = full;
	for (u64 i = 0; i < DSCPS; i++)
		if (!full || link->app.dscp[i] != default_priority(i))
			config->dscp_map.priority[i] = link->app.dscp[i];
}

static void describe_flow_control(struct roce_config *config, const struct roce_link *link)
{
	if (link->pfc.unknown || (roce_has_pause(link) && link->pfc.priorities)) {
		config->flow_control = FLOW_KEEP;
		return;
	}
	if (roce_has_pause(link))
		config->flow_control = !link->pause.tx ? FLOW_PAUSE_RX :
				     !link->pause.rx ? FLOW_PAUSE_TX : FLOW_PAUSE;
	else
		config->flow_control = roce_has_pfc(link, config->priority) ? FLOW_PFC : FLOW_NONE;
	config->pfc = link->pfc.priorities;
	config->cable = link->pfc.cable;
}

/* Some drivers show shares that no write would be allowed to set. */
static void describe_queues(struct roce_config *config, const struct roce_link *link)
{
	const struct roce_ets *ets = &link->ets;
	bool any = false;
	u64 sum = 0;

	for (int i = 0; i < PRIORITIES; i++) {
		any |= ets->tsa[i] == TC_ETS;
		sum += ets->tsa[i] == TC_ETS ? ets->tc_bw[i] : 0;
	}
	for (int i = 0; i < PRIORITIES; i++) {
		if (!ets->unknown)
			config->prio_tc[i] = ets->prio_tc[i];
		if (!ets->unknown && (!any || sum == 100))
			config->tc_share[i] = ets->tsa[i] == TC_ETS ? ets->tc_bw[i] :
					    SHARE_WORD(ets->tsa[i]);
		if (!link->rates.unknown)
			config->tc_rate[i] = link->rates.mbits[i];
		if (!link->buffers.unknown) {
			config->prio_buffer[i] = link->buffers.prio_buffer[i];
			config->buffer_size[i] = link->buffers.buffer_size[i];
		}
	}
}

/* The lossless path if the link has one, and otherwise the one that the ToS takes */
static void describe_path(struct roce_config *config, const struct roce_port *port,
			  const struct roce_link *link)
{
	struct roce_target target = roce_target_of(port, config);
	struct roce_path path = roce_path_of(port, link, target.tos);

	if (roce_trust_in_doubt(link))
		path.priority = target.priority;
	if (!roce_has_pfc(link, path.priority) && roce_effective_tos(port) != NONE)
		path = roce_path_of(port, link, roce_effective_tos(port));
	config->dscp = dscp_of(path.tos);
	config->priority = path.priority == NONE ? default_priority(config->dscp) : path.priority;
}

struct roce_config roce_config_of(const struct roce_host *host, const struct roce_port *port,
				  const struct roce_link *link)
{
	const struct roce_interface *own = roce_port_interface(port, port->netdev);
	struct roce_config config = roce_config_empty();
	struct roce_target target = roce_target_of(port, &config);
	struct roce_link known = roce_link_as_known(port, link, &config, &target);

	describe_path(&config, port, &known);
	describe_trust(&config, &known);
	describe_flow_control(&config, link);
	describe_queues(&config, link);
	config.tos = port->cm.unknown ? TOS_KEEP : port->cm.tos;
	config.cm_version = port->cm.unknown ? NONE : port->cm.version;
	config.mtu = own ? own->mtu : NONE;
	if (!link->watchdog.unknown)
		config.watchdog = link->watchdog.milliseconds;
	if (!link->cnp.unknown) {
		config.cnp_dscp = link->cnp.dscp;
		config.cnp_priority = link->cnp.priority == NONE ? CNP_SAME : link->cnp.priority;
	}
	if (!link->dcqcn.unknown)
		config.dcqcn = link->dcqcn.receiver && link->dcqcn.sender & BIT(config.priority);
	if (roce_dcbx_owner(host, link) != DCBX_HOST)
		config.dcbx = roce_dcbx_owner(host, link);
	return config;
}
