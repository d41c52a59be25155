// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing the fabric, and selecting the nodes to work on.
 *
 * The options narrow down the local ports. Among the rest, the guid in opensm.conf selects the
 * port that has that GUID, or else the first that reaches it, as when the file was copied from
 * the subnet manager's host. Two ports share a fabric if discovery from one finds the other.
 */

#include <fnmatch.h>

#include "ib/fabric.h"

static int explore(struct ib_fabric *fabric, const struct local_port *local,
		   const struct ib_access *access, char **why)
{
	int status;

	*fabric = (struct ib_fabric){};
	status = ib_port_open(&fabric->port, local, access, why);
	if (status)
		return status;
	status = ib_discover(&fabric->port, &fabric->nodes, why);
	if (status)
		ib_port_close(&fabric->port);
	return status;
}

void ib_fabric_close(struct ib_fabric *fabric)
{
	strings_free(&fabric->warnings);
	ib_nodes_free(&fabric->nodes);
	ib_port_close(&fabric->port);
}

/* A virtual function shares its parent's fabric, but discovery never finds it there. */
static bool is_candidate(const struct local_port *port)
{
	return port->active && !port->is_function;
}

static int explore_towards_guid(struct ib_fabric *fabric, const struct local_ports *ports,
				const struct ib_access *access, char **why)
{
	__autofree char *errors = NULL;

	for (size_t i = 0; i < ports->count; i++) {
		__autofree char *error = NULL;

		if (i && !is_candidate(&ports->items[i]))
			continue;
		if (explore(fabric, &ports->items[i], access, &error)) {
			append(&errors, "; %s", error);
			continue;
		}
		if (ib_nodes_have_port(&fabric->nodes, access->guid))
			return STATUS_OK;
		ib_fabric_close(fabric);
	}
	if (ports->count == 1)
		*why = xasprintf("%s port %d does not reach", ports->items->id.ca,
				 ports->items->id.number);
	else
		*why = xstrdup("no port of this host has or reaches");
	append(why, " the configuration's guid 0x%016llx%s", access->guid, errors ?: "");
	return STATUS_NO_FABRIC;
}

static int check_one_fabric(struct ib_fabric *fabric, const struct local_ports *ports,
			    bool to_write,
			    char **why)
{
	const struct port_id *own = &ports->items->id;
	__autofree char *text = NULL;
	char *message = NULL;

	for (const struct local_port *p = ports->items + 1; p < ports->items + ports->count; p++)
		if (is_candidate(p) && !ib_nodes_have_port(&fabric->nodes, p->id.guid))
			append_item(&text, " or ", "%s port %d", p->id.ca, p->id.number);
	if (!text)
		return STATUS_OK;

	append(&message,
	       "%s port %d does not reach the fabric of %s; name one with -C and -P, or with guid in the configuration%s",
	       own->ca, own->number, text, to_write ? "; nothing was written" : "");
	if (to_write) {
		*why = message;
		ib_fabric_close(fabric);
		return STATUS_USAGE;
	}
	strings_add(&fabric->warnings, message);
	return STATUS_OK;
}

static bool is_named(const struct ib_target *target)
{
	return target->port.ca || target->port.number || target->port.guid;
}

void ib_target_pin(struct ib_target *target, const struct ib_fabric *fabric)
{
	target->was_open = true;
	if (is_named(target))
		target->port = (struct port_filter){ .guid = fabric->port.local.id.guid };
	else
		target->pinned = fabric->port.local.id.guid;
}

/* The pinned port may no longer be the first, and must still reach the configured guid. */
static int open_pinned(struct ib_fabric *fabric, struct local_ports *ports, u64 guid,
		       const struct ib_access *access, char **why)
{
	struct local_port *port = ports->items, first = *port;

	while (port < ports->items + ports->count && port->id.guid != guid)
		port++;
	if (port == ports->items + ports->count)
		return fail_why(why, STATUS_NO_FABRIC,
				"there is no InfiniBand port with the GUID 0x%016llx any more",
				guid);
	*ports->items = *port;
	*port = first;

	if (access->guid && access->guid != guid)
		return explore_towards_guid(fabric, &(struct local_ports){ ports->items, 1 },
					    access, why);
	return explore(fabric, ports->items, access, why) ?:
	       access->guid ? STATUS_OK : check_one_fabric(fabric, ports, false, why);
}

static int choose(struct ib_fabric *fabric, struct local_ports *ports,
		  const struct ib_target *target, const struct ib_access *access, char **why)
{
	int status;

	if (target->pinned)
		return open_pinned(fabric, ports, target->pinned, access, why);
	for (size_t i = 0; access->guid && i < ports->count; i++)
		if (ports->items[i].id.guid == access->guid)
			return explore(fabric, &ports->items[i], access, why);
	if (access->guid && !is_named(target))
		return explore_towards_guid(fabric, ports, access, why);

	status = explore(fabric, ports->items, access, why) ?:
		 check_one_fabric(fabric, ports, target->to_write, why);
	if (!status && access->guid && !ib_nodes_have_port(&fabric->nodes, access->guid))
		strings_addf(&fabric->warnings,
			     "the configuration's guid 0x%016llx is not on the fabric of the port that was named",
			     access->guid);
	return status;
}

/* By convention an adapter is named "HOST DEVICE", so the first word also matches. */
static bool has_name(const struct ib_node *node, const char *word)
{
	const char *name = node->id.name;
	__autofree char *first = xasprintf("%.*s", (int)strcspn(name, " "), name);
	size_t length = strlen(word);

	return (!strncasecmp(name, word, length) && (!name[length] || name[length] == ' ')) ||
	       !fnmatch(word, name, FNM_CASEFOLD) || !fnmatch(word, first, FNM_CASEFOLD);
}

/* A short word such as "a1" is a name, although it is also valid hexadecimal. */
static bool matches_name_or_guid(const struct ib_node *node, const char *word)
{
	u64 guid;

	if ((!strncasecmp(word, "0x", 2) || strlen(word) >= 16) && parse_guid(word, &guid) &&
	    (guid == node->id.guid || guid == node->port_guid))
		return true;
	return has_name(node, word);
}

/* A node that did not identify itself is matched by the port before it, as in "leaf2/7". */
static bool matches(const struct ib_node *node, const char *word)
{
	const char *slash = strrchr(word, '/');
	__autofree char *before = NULL;
	u64 port;

	if (!node->is_gap)
		return matches_name_or_guid(node, word);
	if (!slash || !parse_u64(slash + 1, 10, &port) || port != node->id.port)
		return false;
	before = xasprintf("%.*s", (int)(slash - word), word);
	return matches_name_or_guid(node, before);
}

static void skip_matching(struct ib_fabric *fabric, const char *word)
{
	bool found = false;

	for_each(node, &fabric->nodes) {
		if (!matches(node, word))
			continue;
		node->skip = IB_SKIP_EXCLUDED;
		found = true;
	}
	if (!found)
		strings_addf(&fabric->warnings, "--exclude '%s' matches no node", word);
}

static bool any_word_matches(const struct strings *words, const struct ib_node *node)
{
	for_each(word, words)
		if (matches(node, *word))
			return true;
	return false;
}

bool ib_target_excludes(const struct ib_target *target, const struct identity *id)
{
	return any_word_matches(&target->excluded, &(struct ib_node){ *id, .port_guid = id->guid });
}

bool ib_target_includes(const struct ib_target *target, const struct identity *id)
{
	struct ib_node node = { *id, .port_guid = id->guid };

	return !ib_target_excludes(target, id) &&
	       (!target->only.count || any_word_matches(&target->only, &node));
}

static bool matches_any_node(const char *word, const struct ib_nodes *nodes)
{
	for_each(node, nodes)
		if (matches(node, word))
			return true;
	return false;
}

/* A word that matches nothing is an error, or a typo would silently shrink a trial run. */
static int skip_unnamed(struct ib_fabric *fabric, const struct ib_target *target, char **why)
{
	for_each(word, &target->only) {
		if (matches_any_node(*word, &fabric->nodes))
			continue;
		if (!target->was_open)
			return fail_why(why, STATUS_USAGE, "--only '%s' matches no node%s", *word,
					target->to_write ? "; nothing was written" : "");
		strings_addf(&fabric->warnings, "--only '%s' matches no node", *word);
	}
	for_each(node, &fabric->nodes)
		if (target->only.count && !node->skip && !any_word_matches(&target->only, node))
			node->skip = IB_SKIP_NOT_NAMED;
	return STATUS_OK;
}

static int check_any_left(const struct ib_fabric *fabric, const struct ib_target *target,
			  char **why)
{
	for_each(node, &fabric->nodes)
		if (!node->skip)
			return STATUS_OK;
	if (target->was_open && target->only.count)
		return fail_why(why, STATUS_NO_FABRIC, "no node that --only names is there");
	return fail_why(why, STATUS_USAGE, "every node is left out");
}

static int skip_nodes(struct ib_fabric *fabric, const struct ib_target *target, char **why)
{
	int status;

	for_each(word, &target->excluded)
		skip_matching(fabric, *word);
	status = skip_unnamed(fabric, target, why) ?: check_any_left(fabric, target, why);
	if (status)
		ib_fabric_close(fabric);
	return status;
}

int ib_fabric_open(struct ib_fabric *fabric, const struct ib_target *target,
		   const struct ib_access *access, char **why)
{
	struct local_ports ports;
	int status;

	status = local_ports_find(&ports, LINK_INFINIBAND, target->port, why) ?:
		 choose(fabric, &ports, target, access, why) ?:
		 skip_nodes(fabric, target, why);
	if (!status && ports.unread && !is_named(target))
		strings_addf(&fabric->warnings, "%s", ports.unread);
	ports_free(&ports);
	return status;
}
