// SPDX-License-Identifier: GPL-2.0
/* The role of each port: is it for jobs, or for logins, storage or guests? */

#include <sys/param.h>

#include "doctor/health.h"

/* The ports for jobs that share a model and a link layer */
struct kind {
	size_t count;
	u64 mbits;		/* the best rate that any of them has had, or 0 */
};

/* A port with the default route is a rail if it resembles the rails and there are too few. */
static bool is_rail(const struct host_sample *sample, const struct health_demand *demand,
		    const struct port *own)
{
	size_t like = 0, others = 0;

	for_each(port, &sample->ports) {
		if (port->is_virtual || port->link.default_route ||
		    !same_string(port->model, own->model))
			continue;
		others++;
		like += !port->rate.unknown && port->rate.mbits == own->rate.mbits;
	}
	return demand->ports != NONE && like && others < demand->ports;
}

static enum role role_of(const struct host_sample *sample, const struct health_demand *demand,
			 size_t index)
{
	const struct port *port = &sample->ports.items[index];

	if (!port_is_selected(port, &demand->chosen) ||
	    (demand->excluded.count && port_is_selected(port, &demand->excluded)) ||
	    demand->configs[index].ignore == CONFIG_YES)
		return ROLE_EXCLUDED;
	if (demand->chosen.count)
		return ROLE_JOBS;
	if (port->is_virtual)
		return ROLE_VIRTUAL;
	return port->link.default_route && !is_rail(sample, demand, port) ? ROLE_MANAGEMENT :
									    ROLE_JOBS;
}

static bool shares_a_nic_with_management(const struct host_sample *sample, const struct port *own)
{
	for_each(port, &sample->ports)
		if (ports_share_nic(port, own) && port->link.default_route)
			return true;
	return false;
}

/* A job cannot use a spare port. But with --ports, a spare port is what the check must find. */
static bool could_carry_jobs(const struct host_sample *sample, const struct health_demand *demand,
			     const struct port *port)
{
	struct signal_values values = port_signals(port);

	if (demand->ports != NONE && !shares_a_nic_with_management(sample, port))
		return true;
	return !port->roce_off &&
	       (port->link.unknown || port->link.state > LINK_DOWN || link_was_up(port, &values));
}

/* Management ports, and then virtual functions, carry the jobs of a host that has no others. */
static enum role role_for_jobs(const struct host_sample *sample, const struct health_demand *demand)
{
	enum role best = ROLE_VIRTUAL;

	for (size_t i = 0; i < sample->ports.count; i++) {
		enum role role = role_of(sample, demand, i);

		if (role > best && could_carry_jobs(sample, demand, &sample->ports.items[i]))
			best = role;
	}
	return best;
}

bool health_jobs_use_vfs(const struct host_sample *sample, const struct health_demand *demand)
{
	return !demand->chosen.count && role_for_jobs(sample, demand) == ROLE_VIRTUAL;
}

static struct kind kind_of(const struct ports *ports, const enum role *roles,
			   const struct port *own)
{
	struct kind kind = {};

	for_each(port, ports) {
		if (roles[port - ports->items] < ROLE_SLOWER || port->layer != own->layer ||
		    !same_string(port->model, own->model))
			continue;
		kind.count++;
		kind.mbits = MAX(kind.mbits, port->best_mbits);
	}
	return kind;
}

/*
 * The rails are the fastest kind of which there are enough ports, or else the most numerous.
 * A slower kind must not make up for a rail that is down, unless it has the stated rate.
 */
static void demote_slower(const struct ports *ports, const struct health_demand *demand,
			  enum role *roles)
{
	struct kind rails = {};

	for_each(port, ports) {
		struct kind kind = kind_of(ports, roles, port);

		kind.count = MIN(kind.count, demand->ports);
		if (kind.mbits &&
		    (ORDER(kind.count, rails.count) ?: ORDER(kind.mbits, rails.mbits)) > 0)
			rails = kind;
	}
	for (size_t i = 0; i < ports->count; i++) {
		u64 mbits = kind_of(ports, roles, &ports->items[i]).mbits;

		if (roles[i] == ROLE_JOBS && mbits &&
		    mbits < MIN(rails.mbits, demand->mbits ?: NONE))
			roles[i] = ROLE_SLOWER;
	}
}

enum role *health_roles(const struct host_sample *sample, const struct health_demand *demand)
{
	enum role *roles = xcalloc(sample->ports.count, sizeof(*roles));
	enum role least = role_for_jobs(sample, demand);

	for (size_t i = 0; i < sample->ports.count; i++) {
		roles[i] = role_of(sample, demand, i);
		if (roles[i] >= least)
			roles[i] = ROLE_JOBS;
	}
	if (demand->ports != NONE && !demand->chosen.count)
		demote_slower(&sample->ports, demand, roles);
	return roles;
}
