// SPDX-License-Identifier: GPL-2.0
/* Which of a host's ports are sampled. */

#include <string.h>

#include "kernel/port.h"
#include "sample/round.h"

static bool is_named(const struct sampler *sampler, const struct port *port,
		     const struct strings *patterns)
{
	return (!sampler->number || sampler->number == port->number) &&
	       port_is_selected(port, patterns);
}

const char *sampler_unmatched(const struct sampler *sampler)
{
	for_each(pattern, &sampler->chosen) {
		bool found = sampler->state.has_matched;

		for_each(port, &sampler->sample.ports)
			found = found || is_named(sampler, port, &(struct strings){ pattern, 1 });
		if (!found)
			return *pattern;
	}
	return NULL;
}

/* As "a/1-2, b/1" */
static void note_present(struct sampler *sampler)
{
	const struct ports *ports = &sampler->sample.ports;
	char **text = &sampler->state.present;

	free(*text);
	*text = NULL;
	for (size_t i = 0; i < ports->count && (sampler->chosen.count || sampler->number); i++) {
		const struct port *port = &ports->items[i];

		if (i + 1 == ports->count || strcmp(port[1].device, port->device) != 0)
			append(text, "%s%s/%s%llu", *text ? ", " : "", port->device,
			       port->number > 1 ? "1-" : "", port->number);
	}
}

static bool is_chosen(const struct port *port, void *sampler)
{
	return is_named(sampler, port, &((struct sampler *)sampler)->chosen);
}

void sampler_select_saved(struct sampler *sampler)
{
	note_present(sampler);
	ports_filter(&sampler->sample.ports, is_chosen, sampler);
}

/* An earlier sample may have taken an NVSwitch's port for an ordinary one. It has not gone. */
static bool carries_traffic(const struct port *port, void *nvswitch_addresses)
{
	return !port->is_auxiliary && !(port->pci && strings_have(nvswitch_addresses, port->pci));
}

static void drop_auxiliary(struct round *round)
{
	__autofree_strings struct strings addresses = {};

	for_each(port, round->ports)
		if (port->manages_nvswitch)
			strings_addf(&addresses, "%s", port->pci);
	ports_filter(round->ports, carries_traffic, &addresses);
	ports_filter(&round->before, carries_traffic, &addresses);
}

/* A port that was chosen once is followed under any name. */
static bool is_wanted(const struct port *port, void *context)
{
	struct round *round = context;
	struct sampler *sampler = round->sampler;
	bool by_function = port->is_virtual && sampler->functions;
	__autofree_strings struct strings names = {};

	if (by_function ? sampler->functions->count && port_is_selected(port, sampler->functions) :
			  is_chosen(port, sampler) || port_before(&round->before, port))
		return true;
	if (by_function)
		names = port_all_names(port);
	for_each(name, &names)
		strings_addf(&sampler->skipped, "%s", *name);
	strings_addf(&round->spared, "%s", port->device);
	return false;
}

/* The settings of a device are read if any one of its ports is. */
static void unspare_chosen(struct round *round)
{
	size_t count = 0;

	for_each(device, &round->spared) {
		bool is_read = false;

		for_each(port, round->ports)
			is_read |= !strcmp(port->device, *device);
		if (is_read)
			free((char *)*device);
		else
			round->spared.items[count++] = *device;
	}
	round->spared.count = count;
}

void round_select(struct round *round)
{
	struct sampler *sampler = round->sampler;

	if (sampler->depth <= DEPTH_COUNTERS || sampler->finds_nvswitches)
		nvswitch_mark(round->ports);
	if (sampler->depth == DEPTH_DIAGNOSIS)
		drop_auxiliary(round);
	note_present(sampler);
	ports_filter(round->ports, is_wanted, round);
	unspare_chosen(round);
}
