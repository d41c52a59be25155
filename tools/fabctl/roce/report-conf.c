// SPDX-License-Identifier: GPL-2.0
/* Printing the ports' settings as a profile. */

#include <string.h>

#include "lib/complain.h"
#include "lib/print.h"
#include "roce/plan.h"
#include "roce/report.h"

/* A profile has one config for all members of a bond. It is taken from the named one, if any. */
static const struct roce_link *named_link(const struct roce_job *job, const struct roce_port *port)
{
	for_each(operand, &job->operands)
		for_each(link, &port->links)
			if (same_string(link->netdev, *operand))
				return link;
	return NULL;
}

/* For the settings in which the members of a bond may differ */
static void omit_if_different(u64 *numbers, const u64 *others, size_t count)
{
	if (memcmp(numbers, others, count * sizeof(*numbers)) != 0)
		memset(numbers, 0xff, count * sizeof(*numbers));
}

static struct roce_config port_config(const struct roce_job *job, const struct roce_port *port)
{
	const struct roce_link *named = named_link(job, port), *first = port->links.items;
	struct roce_config config = roce_config_of(&job->host, port, named ?: first), other;

	if (port->cm.unknown)
		complain("the default ToS of %s is left out: %s", port->device, port->cm.unknown);
	if (first->pfc.unknown)
		complain("the PFC of %s is left out: %s", roce_link_name(first),
			 first->pfc.unknown);
	if (config.trust == CONFIG_KEEP && roce_trust(named ?: first) == TRUST_PCP)
		complain("the trust of %s is left out: %s", roce_link_name(named ?: first),
			 TRUST_IN_DOUBT);
	for_each(link, &port->links) {
		__autofree char *differs = NULL;

		other = roce_config_of(&job->host, port, link);
		omit_if_different(&config.cable, &other.cable, 1);
		omit_if_different(config.prio_buffer, other.prio_buffer, PRIORITIES);
		omit_if_different(config.buffer_size, other.buffer_size, PRIORITIES);
		differs = roce_config_merge(&other, &config, false);
		if (differs && !named)
			complain("%s differs from %s, whose settings are printed",
				 roce_link_name(link), roce_link_name(first));
	}
	return config;
}

static void print_config(const struct roce_config *config)
{
	__autofree_strings struct strings lines = roce_config_lines(config);

	if (config->flow_control == FLOW_NONE)
		print_line("# RoCE has no PFC here, and this profile states that as intended.");
	for_each(line, &lines)
		print_line("%s", *line);
}

/* A profile without sections also fits other hosts, but it then covers all of their ports. */
void roce_print_conf(const struct roce_job *job)
{
	const struct roce_host *host = &job->host;
	__autofree struct roce_config *configs = xcalloc(host->ports.count, sizeof(*configs));
	bool alike = job->whole;

	for (size_t i = 0; i < host->ports.count; i++) {
		configs[i] = port_config(job, &host->ports.items[i]);
		alike &= !memcmp(&configs[i], configs, sizeof(*configs));
	}
	for (size_t i = 0; i < (alike ? 1 : host->ports.count); i++) {
		if (i)
			print_newline();
		if (!alike)
			print_line("[%s/%llu]", host->ports.items[i].device,
				   host->ports.items[i].number);
		print_config(&configs[i]);
	}
}
