// SPDX-License-Identifier: GPL-2.0
/* Many hosts in little memory: a tree holds each distinct value once, and the hosts point to it. */

#include <search.h>
#include <string.h>

#include "fleet/fleet.h"

static int by_key(const void *a, const void *b)
{
	const struct fleet_key *left = a, *right = b;

	return strcmp(left->attribute, right->attribute) ?: strcmp(left->port, right->port);
}

static int by_value(const void *a, const void *b)
{
	const struct fleet_value *left = a, *right = b;

	return ORDER(left->key->rank, right->key->rank) ?:
	       ORDER(left->is_unknown, right->is_unknown) ?: strcmp(left->text, right->text);
}

static void *tree_find(void *const *tree, const void *wanted, __compar_fn_t order)
{
	void **node = tfind(wanted, tree, order);

	return node ? *node : NULL;
}

static void *tree_add(void **tree, const void *item, size_t size, __compar_fn_t order)
{
	void *copy = memcpy(xcalloc(1, size), item, size);

	if (!tsearch(copy, tree, order))
		out_of_memory();
	return copy;
}

static struct fleet_key *key_of(struct fleet *fleet, const char *port, const char *attribute)
{
	struct fleet_key wanted = { (char *)port, (char *)attribute };
	struct fleet_key *key = tree_find(&fleet->key_tree, &wanted, by_key);
	const struct fleet_key *presence = NULL;

	if (key)
		return key;
	if (*port && strcmp(attribute, ATTRIBUTE_PORT) != 0)
		presence = key_of(fleet, port, ATTRIBUTE_PORT);
	wanted = (struct fleet_key){ presence ? presence->port : xstrdup(port), xstrdup(attribute),
				     "", fleet->keys.count, presence };
	key = tree_add(&fleet->key_tree, &wanted, sizeof(wanted), by_key);
	list_add(&fleet->keys, key);
	if (*port && !presence)
		key->presence = key;
	return key;
}

/* A file that was edited by hand may state a fact twice. The first one counts. */
static void add_fact(const struct fact *fact, void *context)
{
	struct fleet *fleet = context;
	struct fleet_key *key = key_of(fleet, fact->port, fact->attribute);
	struct fleet_value wanted = { key, (char *)fact->value, fact->is_unknown }, *value;
	size_t host = fleet->count - 1;

	if (key->hosts && key->last == host)
		return;
	value = tree_find(&fleet->value_tree, &wanted, by_value);
	if (!value) {
		wanted = (struct fleet_value){ key, xstrdup(fact->value), fact->is_unknown,
					       fleet->values++, .first = host };
		value = tree_add(&fleet->value_tree, &wanted, sizeof(wanted), by_value);
		list_add(&key->values, value);
	}
	value->hosts++;
	key->joint = fact->joint;
	key->hosts++;
	key->last = host;
	list_add(&fleet->items[host].facts, value);
}

void fleet_add(struct fleet *fleet, const struct host_sample *sample, const char *path)
{
	list_add(fleet, copy_string(sample->host.name), xstrdup(path));
	facts_of(sample, add_fact, fleet);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct fleet_host *const *)a)->name ?: "",
		      (*(struct fleet_host *const *)b)->name ?: "");
}

static char *name_by_file(const char *path)
{
	const char *file = basename(path), *suffix = strrchr(file, '.');

	if (suffix && suffix != file && !strcmp(suffix, ".json"))
		return xasprintf("%.*s", (int)(suffix - file), file);
	return xstrdup(file);
}

/* Name each host whose name is missing or not unique after its path. */
static void rename_duplicates(struct fleet *fleet, char *(*name_of)(const char *path))
{
	__autofree struct fleet_host **hosts = xcalloc(fleet->count, sizeof(struct fleet_host *));
	size_t end;

	for (size_t i = 0; i < fleet->count; i++)
		hosts[i] = &fleet->items[i];
	qsort(hosts, fleet->count, sizeof(struct fleet_host *), by_name);
	for (size_t start = 0; start < fleet->count; start = end) {
		for (end = start + 1; end < fleet->count && !by_name(&hosts[start], &hosts[end]);)
			end++;
		for (size_t i = start; i < end; i++) {
			if (end - start == 1 && hosts[i]->name)
				continue;
			free(hosts[i]->name);
			hosts[i]->name = name_of(hosts[i]->path);
		}
	}
}

static void find_majority(struct fleet_key *key)
{
	size_t unknown = 0;

	for_each(value, &key->values) {
		if ((*value)->is_unknown)
			unknown += (*value)->hosts;
		else if (!key->majority || (*value)->hosts > key->majority->hosts)
			key->majority = *value;
	}
	key->is_mostly_unknown = 2 * unknown > key->hosts;
}

void fleet_close(struct fleet *fleet)
{
	for_each(key, &fleet->keys)
		find_majority(*key);
	rename_duplicates(fleet, name_by_file);
	rename_duplicates(fleet, xstrdup);
}

static void free_value(void *value)
{
	free(((struct fleet_value *)value)->text);
	free(value);
}

static void free_key(void *item)
{
	struct fleet_key *key = item;

	if (!key->presence || fleet_is_presence(key))
		free(key->port);
	free(key->attribute);
	free(key->values.items);
	free(key);
}

void fleet_free(struct fleet *fleet)
{
	for_each(host, fleet) {
		free(host->name);
		free(host->path);
		free(host->facts.items);
	}
	for_each(file, &fleet->bad_files) {
		free(file->path);
		free(file->why);
	}
	free(fleet->bad_files.items);
	free(fleet->items);
	free(fleet->keys.items);
	tdestroy(fleet->value_tree, free_value);
	tdestroy(fleet->key_tree, free_key);
}
