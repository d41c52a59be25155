// SPDX-License-Identifier: GPL-2.0
/* From a config to the settings that satisfy it, and back. */

#include <string.h>

#include "roce/plan.h"
#include "roce/queues.h"

#define WITHOUT_TOS	". With 'tos = keep' in the profile, it is not needed"

struct maker {
	struct roce_port *port;
	const struct roce_config *config;
	char *missing;		/* names the first setting that is needed and unknown */
};

/* Returns true if the setting is known. @link is NULL for a setting of the port. */
static bool need(struct maker *maker, enum roce_setting_id id, const struct roce_link *link)
{
	const struct roce_setting *setting = &roce_settings[id];
	struct roce_place at = { maker->port, link };
	const char *unknown = roce_setting_unknown(setting, &at);

	if (unknown && !maker->missing)
		maker->missing = xasprintf("the %s of %s cannot be read: %s", setting->name,
					   roce_setting_owner(setting, &at), unknown);
	return !unknown;
}

/* Copies the number, or the array of numbers, @from to @to if the config states it. */
#define take(maker, id, link, to, from) \
	take_numbers(maker, id, link, (u64 *)&(to), (const u64 *)&(from), sizeof(to))

static void take_numbers(struct maker *maker, enum roce_setting_id id, const struct roce_link *link,
			 u64 *to, const u64 *from, size_t size)
{
	if (*from != NONE && need(maker, id, link))
		memcpy(to, from, size);
}

static void state_queues(struct maker *maker, struct roce_link *link)
{
	const struct roce_config *config = maker->config;
	struct roce_ets *ets = &link->ets;

	take(maker, SETTING_CLASSES, link, ets->prio_tc, config->prio_tc);
	take(maker, SETTING_CLASSES, link, ets->tc_bw, config->tc_share);
	for (int i = 0; i < PRIORITIES && *config->tc_share != NONE && !ets->unknown; i++) {
		bool is_word = ets->tc_bw[i] >= SHARE_WORD(0);

		ets->tsa[i] = is_word ? ets->tc_bw[i] - SHARE_WORD(0) : TC_ETS;
		ets->tc_bw[i] = is_word ? 0 : ets->tc_bw[i];
	}
	take(maker, SETTING_RATES, link, link->rates.mbits, config->tc_rate);
	take(maker, SETTING_BUFFERS, link, link->buffers.prio_buffer, config->prio_buffer);
	take(maker, SETTING_BUFFERS, link, link->buffers.buffer_size, config->buffer_size);
}

/* On mlx5 a surplus entry gets the default priority, since deleting it would give priority 0. */
static void state_trust(struct maker *maker, struct roce_link *link)
{
	bool is_mlx5 = roce_link_driven_by(link, DRIVER_MLX5);
	const struct roce_config *config = maker->config;
	u64 fills = config->dscp_map.fills;

	if ((config->trust != CONFIG_PCP && fills == NONE) || !need(maker, SETTING_TRUST, link))
		return;
	for (u64 i = 0; i < DSCPS; i++) {
		if (config->trust == CONFIG_PCP)
			link->app.dscp[i] = NONE;
		else if (config->dscp_map.priority[i] != NONE)
			link->app.dscp[i] = config->dscp_map.priority[i];
		else if (i != config->dscp && (fills || link->app.dscp[i] != NONE))
			link->app.dscp[i] = fills || is_mlx5 ? default_priority(i) : NONE;
	}
}

static void state_link(struct maker *maker, struct roce_link *link)
{
	const struct roce_config *config = maker->config;

	state_trust(maker, link);
	state_queues(maker, link);
	take(maker, SETTING_PFC, link, link->pfc.priorities, config->pfc);
	take(maker, SETTING_CABLE, link, link->pfc.cable, config->cable);
	take(maker, SETTING_WATCHDOG, link, link->watchdog.milliseconds, config->watchdog);
	/* In mlx5's own bonding, one RDMA device stands for all members. */
	if (!link->device && maker->port->links.count > 1)
		return;
	take(maker, SETTING_CNP, link, link->cnp.dscp, config->cnp_dscp);
	take(maker, SETTING_CNP, link, link->cnp.priority, config->cnp_priority);
	if (link->cnp.priority == CNP_SAME)
		link->cnp.priority = NONE;
}

char *desired_set_stated(struct roce_port *port, const struct roce_config *config)
{
	struct roce_interface *own = (void *)roce_port_interface(port, port->netdev);
	struct maker maker = { port, config };

	for_each(link, &port->links)
		state_link(&maker, link);
	if (config->tos != TOS_KEEP)
		take(&maker, SETTING_TOS, NULL, port->cm.tos, config->tos);
	take(&maker, SETTING_CM_VERSION, NULL, port->cm.version, config->cm_version);
	/* A container sets the MTU of its own virtual function. */
	if (config->mtu != NONE && own)
		own->mtu = config->mtu;
	else if (config->mtu != NONE && !port->is_virtual)
		need(&maker, SETTING_MTU, NULL);
	return maker.missing;
}

/* mlx5 hides the priority of a DSCP that has no entry, so on mlx5 every DSCP gets an entry. */
static void make_trust(struct maker *maker, struct roce_link *link,
		       const struct roce_target *target)
{
	const struct roce_config *config = maker->config;
	struct roce_app *app = &link->app;

	if (config->trust == CONFIG_KEEP || config->trust == CONFIG_PCP ||
	    !need(maker, SETTING_TRUST, link))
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

	if (flow == FLOW_KEEP || !need(maker, SETTING_PFC, link))
		return;
	if (flow == FLOW_PFC)
		link->pfc.priorities |= BIT(target->priority);
	else if (flow == FLOW_NONE)
		link->pfc.priorities &= ~BIT(target->priority);
	else if (need(maker, SETTING_PAUSE, link))
		link->pfc.priorities = 0;
	link->pause.rx = flow == FLOW_PAUSE || flow == FLOW_PAUSE_RX;
	link->pause.tx = flow == FLOW_PAUSE || flow == FLOW_PAUSE_TX;
}

/* The buffers are left to firmware, which stops managing them for good at the first write. */
static void fix_link(const struct maker *maker, struct roce_link *link,
		     const struct roce_target *target)
{
	const struct roce_config *config = maker->config;
	bool pauses = roce_has_pfc(link, target->priority) || roce_has_pause(link);
	bool may_remap = config->dscp_map.fills == NONE && config->trust != CONFIG_KEEP;
	struct roce_link fixed = *link;

	if (target->flow_control == FLOW_KEEP)
		return;
	if (pauses && config->watchdog == NONE && !link->watchdog.milliseconds)
		link->watchdog.milliseconds = DEFAULT_WATCHDOG;
	if (!roce_has_pfc(link, target->priority))
		return;

	if (!link->ets.unknown && *config->prio_tc == NONE && *config->tc_share == NONE &&
	    link->dcbx.owner == DCBX_HOST && queue_fix_classes(&fixed, target->priority))
		link->ets = fixed.ets;
	if (!link->cnp.unknown && config->cnp_dscp == NONE && config->cnp_priority == NONE &&
	    may_use_dcqcn(config) && queue_fix_cnp(maker->port, &fixed, target, may_remap)) {
		link->app = fixed.app;
		link->cnp = fixed.cnp;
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
	else if (config->tos == NONE && roce_forced_tos(port) == NONE && !maker.missing &&
		 !need(&maker, SETTING_TOS, NULL))
		append(&maker.missing, WITHOUT_TOS);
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

/* Some drivers show shares that would be rejected in a write. Those are omitted. */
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

/* Describes the lossless path if the link has one, or else the path that the ToS takes. */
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
	struct roce_link known = roce_link_as_found(port, link);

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
