// SPDX-License-Identifier: GPL-2.0
/*
 * What hosts that are set up alike have in common.
 *
 * Addresses, names of netdevs, GID indexes, counts and virtual functions differ from host to
 * host without meaning anything, and are left out. So is what merely follows from another
 * fact, such as the rate of a port that is down.
 */

#include <stdlib.h>
#include <string.h>

#include "fleet/facts.h"
#include "host/roce-saved.h"
#include "roce/path.h"
#include "roce/settings.h"

struct teller {
	fact_fn *fn;
	void *context;
	char *port;
	const struct roce_host *roce;
};

/* It takes the @value over, which may be NULL for no such fact. */
static void tell_joined(const struct teller *to, const char *attribute, const char *joint,
			const char *unknown, char *value)
{
	if (unknown || value)
		to->fn(&(struct fact){ to->port, attribute, joint, unknown ?: value, unknown },
		       to->context);
	free(value);
}

static void tell(const struct teller *to, const char *attribute, const char *unknown, char *value)
{
	tell_joined(to, attribute, "", unknown, value);
}

static void tell_text(const struct teller *to, const char *attribute, const char *text)
{
	tell(to, attribute, NULL, copy_string(text));
}

struct link_aspect {
	const char *attribute, *joint;
	/* Gives the words, or NULL if there is no such fact. */
	char *(*words)(const struct roce_place *at, const struct roce_host *host,
		       const char **unknown);
	int setting;		/* whose words it has otherwise */
};

static char *pfc_words(const struct roce_place *at, const struct roce_host *host,
		       const char **unknown)
{
	*unknown = at->link->pfc.unknown;
	return roce_priorities_text(at->link->pfc.priorities);
}

static char *pause_words(const struct roce_place *at, const struct roce_host *host,
			 const char **unknown)
{
	const struct roce_pause *pause = &at->link->pause;

	*unknown = pause->unknown;
	return xstrdup(pause->rx == pause->tx ? pause->rx ? "on" : "off" :
		       pause->rx ? "on for receiving" : "on for sending");
}

/* The NIC sets the bits for ECN itself. */
static char *dscp_words(const struct roce_place *at, const struct roce_host *host,
			const char **unknown)
{
	*unknown = at->port->cm.unknown;
	return xasprintf("%llu", dscp_of(at->port->cm.tos));
}

/* The addresses of the rules differ from host to host. */
static char *forced_words(const struct roce_place *at, const struct roce_host *host,
			  const char **unknown)
{
	const struct roce_forced *forced = at->port->forced_tos;
	char *text = NULL;
	u64 dscps = 0;

	*unknown = forced ? forced->unknown : NULL;
	if (!forced || forced->unknown)
		return NULL;
	if (forced->tos != NONE)
		return xasprintf("%llu", dscp_of(forced->tos));
	for_each(rule, &forced->rules)
		dscps |= BIT(dscp_of(rule->tos));
	for (int dscp = 0; dscp < DSCPS; dscp++)
		if (dscps & BIT(dscp))
			append(&text, "%s%d", text ? " or " : "", dscp);
	append(&text, text ? " by address" : "none");
	return text;
}

static char *sender_words(const struct roce_place *at, const struct roce_host *host,
			  const char **unknown)
{
	*unknown = at->link->dcqcn.unknown;
	return roce_priorities_text(at->link->dcqcn.sender);
}

static char *receiver_words(const struct roce_place *at, const struct roce_host *host,
			    const char **unknown)
{
	return at->link->dcqcn.unknown ? NULL : roce_priorities_text(at->link->dcqcn.receiver);
}

static char *dcbx_words(const struct roce_place *at, const struct roce_host *host,
			const char **unknown)
{
	*unknown = at->link->dcbx.unknown;
	return *unknown ? NULL : xstrdup(dcbx_owner_names[roce_dcbx_owner(host, at->link)]);
}

static char *edpm_words(const struct roce_place *at, const struct roce_host *host,
			const char **unknown)
{
	const struct roce_edpm *edpm = at->link->edpm;

	*unknown = edpm ? edpm->unknown : NULL;
	if (!edpm || edpm->unknown)
		return NULL;
	return xstrdup(edpm->off_reason ? "off" :
		       edpm->classes & BIT(edpm->roce_class) ? "on" : "on, and ignores PFC");
}

static char *address_words(const struct roce_place *at, const struct roce_host *host,
			   const char **unknown)
{
	*unknown = at->port->gids.unknown;
	if (!roce_port_is_up(at->port))
		return NULL;
	return xstrdup(!roce_has_address(at->port) ? "none" :
		       roce_is_on_vlan(at->port) ? "one on a VLAN" : "one");
}

/* It follows from the other facts, but for a VLAN's egress map. */
static char *vlan_words(const struct roce_place *at, const struct roce_host *host,
			const char **unknown)
{
	u64 priority;

	if (!roce_is_on_vlan(at->port) || roce_trust(at->link) != TRUST_PCP || at->port->cm.unknown)
		return NULL;
	priority = roce_path_of(at->port, at->link, at->port->cm.tos).priority;
	return priority == NONE ? NULL : xasprintf("%llu", priority);
}

static const struct link_aspect link_aspects[] = {
	{ "PFC", " on", pfc_words },
	{ "global pause", "", pause_words },
	{ "trust", " in", NULL, SETTING_TRUST },
	{ "default DSCP", "", dscp_words },
	{ "forced DSCP", "", forced_words },
	{ "VLAN priority", "", vlan_words },
	{ "MTU", "", NULL, SETTING_MTU },
	{ "routable address", "", address_words },
	{ "CM version", "", NULL, SETTING_CM_VERSION },
	{ "DCQCN's sender", " on", sender_words },
	{ "DCQCN's receiver", " on", receiver_words },
	{ "CNPs", " with", NULL, SETTING_CNP },
	{ "DCBX", " run by", dcbx_words },
	{ "EDPM", "", edpm_words },
	{ "classes", " with", NULL, SETTING_CLASSES },
	{ "rate limits", "", NULL, SETTING_RATES },
	{ "buffers", " with", NULL, SETTING_BUFFERS },
	{ "cable length", "", NULL, SETTING_CABLE },
	{ "watchdog", "", NULL, SETTING_WATCHDOG },
	{}
};

static char *words_at(const struct teller *to, const struct link_aspect *attribute,
		      const struct roce_place *at, const char **unknown)
{
	const struct roce_setting *setting = &roce_settings[attribute->setting];

	if (attribute->words)
		return attribute->words(at, to->roce, unknown);
	*unknown = setting->unknown(at);
	return *unknown ? NULL : setting->words(at);
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The members of a bond have one value if they agree, whatever their order. */
static void tell_of_links(const struct teller *to, const struct roce_port *port,
			  const struct link_aspect *attribute)
{
	const char *unknown = NULL;
	struct strings values = {};
	char *text = NULL;

	for_each(link, &port->links) {
		const char *why = NULL;
		char *words = words_at(to, attribute, &(struct roce_place){ port, link }, &why);

		if (words && !why && !strings_have(&values, words))
			strings_add(&values, words);
		else
			free(words);
		unknown = why ?: unknown;
	}
	if (values.count)
		qsort(values.items, values.count, sizeof(*values.items), by_text);
	for_each(value, &values)
		append(&text, "%s%s", text ? " or " : "", *value);
	tell_joined(to, attribute->attribute, attribute->joint, text ? NULL : unknown, text);
	strings_free(&values);
}

static void tell_settings(const struct teller *to, const struct roce_port *port)
{
	const struct roce_link *link = port->links.items;

	tell(to, "physical links", NULL, xasprintf("%zu", port->links.count));
	for (const struct link_aspect *attribute = link_aspects; attribute->attribute; attribute++)
		tell_of_links(to, port, attribute);
	for_each(parameter, &link->tuning)
		tell(to, parameter->name, NULL, xasprintf("%llu", parameter->value));
}

static void tell_link(const struct teller *to, const struct port *port)
{
	const struct port_link *link = &port->link;
	bool is_waiting = link_is_waiting(link);
	size_t down = 0;

	tell_text(to, "link layer", link_layer_names[port->layer]);
	tell(to, "state", port->hung ? NULL : link->unknown,
	     xstrdup(port->hung ? "hung" : link_is_up(link) ? "up" :
		     is_waiting ? link_state_names[link->state] : "down"));
	for_each(lower, &link->lowers)
		down += !lower->up;
	if (link_is_up(link) && link->lowers.count > 1)
		tell(to, "members down", NULL, xasprintf("%zu", down));
	if (link_is_up(link))
		tell(to, "rate", port->rate.unknown, xasprintf("%g Gb/s", port->rate.mbits / 1e3));
}

static void tell_nic(const struct teller *to, const struct port *port)
{
	const struct bus_link *narrowest = bus_narrowest(&port->bus);

	if (port->pci && !port->hung)
		tell_joined(to, "PCIe", " at", narrowest ? NULL : port->bus.unknown ?: NOT_SHOWN,
			    narrowest ? bus_text(narrowest->now) : NULL);
	if (port->pci && !port->bus.unknown) {
		tell(to, "ACS", port->bus.acs_known ? NULL : NEEDS_ROOT,
		     xstrdup(port->bus.acs ? "on" : "off"));
		tell_text(to, "IOMMU", port->bus.translated ? "translating" : "not translating");
	}
	tell_text(to, "card", port->model);
	tell_text(to, "board", port->board ?: "unnamed");
	tell_text(to, "firmware", port->firmware ?: "unnamed");
	tell_text(to, "driver", port->driver);
	if (port->driver)
		tell_text(to, "driver version", port->driver_version ?: "the kernel's");
	tell_text(to, "verbs device", port->has_verbs ? "present" : "missing");
}

static void turn_to(struct teller *to, const char *device, u64 number)
{
	free(to->port);
	to->port = number == 1 ? xstrdup(device) : xasprintf("%s/%llu", device, number);
	tell_text(to, ATTRIBUTE_PORT, "present");
}

void facts_of(const struct host_sample *sample, fact_fn *fn, void *context)
{
	struct teller to = { fn, context, NULL, &sample->roce };

	for_each(port, &sample->ports) {
		const struct roce_port *settings = sample_settings(sample, port);

		if (port->is_virtual || port->gone)
			continue;
		turn_to(&to, port->device, port->number);
		tell_link(&to, port);
		if (port->layer == LAYER_ETHERNET && !port->hung)
			tell(&to, "RoCE", sample->roce.unknown, xstrdup(settings ? "on" : "off"));
		if (settings)
			tell_settings(&to, settings);
		tell_nic(&to, port);
	}
	for_each(port, &sample->roce.ports) {
		if (!sample->ports.unknown || port->is_virtual)
			continue;
		turn_to(&to, port->device, port->number);
		tell_text(&to, "state", roce_port_is_up(port) ? "up" : "down");
		tell_settings(&to, port);
	}
	free(to.port);
	to.port = "";
	tell_text(&to, "kernel", sample->host.kernel);
}
