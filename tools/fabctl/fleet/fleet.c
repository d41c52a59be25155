// SPDX-License-Identifier: GPL-2.0
/* Many hosts in little memory: each value is kept once, in a tree, and a host points to its. */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "fleet/fleet.h"

#define SUFFIX	".json"

static int by_topic(const void *a, const void *b)
{
	const struct topic *left = a, *right = b;

	return strcmp(left->aspect, right->aspect) ?: strcmp(left->port, right->port);
}

static int by_variant(const void *a, const void *b)
{
	const struct variant *left = a, *right = b;

	return ORDER(left->topic->rank, right->topic->rank) ?:
	       ORDER(left->is_unknown, right->is_unknown) ?: strcmp(left->value, right->value);
}

static void *found_in(void *const *tree, const void *key, __compar_fn_t order)
{
	void **node = tfind(key, tree, order);

	return node ? *node : NULL;
}

static void *planted(void **tree, const void *item, size_t size, __compar_fn_t order)
{
	void *copy = memcpy(xcalloc(1, size), item, size);

	if (!tsearch(copy, tree, order))
		out_of_memory();
	return copy;
}

static struct topic *topic_of(struct fleet *fleet, const char *port, const char *aspect)
{
	struct topic key = { (char *)port, (char *)aspect };
	struct topic *topic = found_in(&fleet->topic_tree, &key, by_topic);
	const struct topic *presence = NULL;

	if (topic)
		return topic;
	if (*port && strcmp(aspect, ATTRIBUTE_PORT) != 0)
		presence = topic_of(fleet, port, ATTRIBUTE_PORT);
	key = (struct topic){ presence ? presence->port : xstrdup(port), xstrdup(aspect), "",
			      fleet->topics.count, presence };
	topic = planted(&fleet->topic_tree, &key, sizeof(key), by_topic);
	list_add(&fleet->topics, topic);
	if (*port && !presence)
		topic->presence = topic;
	return topic;
}

/* A file that was made by hand may state a fact twice. The first counts. */
static void take_fact(const struct fact *fact, void *context)
{
	struct fleet *fleet = context;
	struct topic *topic = topic_of(fleet, fact->port, fact->attribute);
	struct variant key = { topic, (char *)fact->value, fact->is_unknown }, *variant;
	size_t host = fleet->count - 1;

	if (topic->hosts && topic->last == host)
		return;
	variant = found_in(&fleet->variant_tree, &key, by_variant);
	if (!variant) {
		key = (struct variant){ topic, xstrdup(fact->value), fact->is_unknown,
					fleet->variants++, .first = host };
		variant = planted(&fleet->variant_tree, &key, sizeof(key), by_variant);
		list_add(&topic->variants, variant);
	}
	variant->hosts++;
	topic->joint = fact->joint;
	topic->hosts++;
	topic->last = host;
	list_add(&fleet->items[host].facts, variant);
}

void fleet_add(struct fleet *fleet, const struct host_sample *sample, const char *path)
{
	list_add(fleet, copy_string(sample->host.name), xstrdup(path));
	facts_of(sample, take_fact, fleet);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct fleet_host *const *)a)->name ?: "",
		      (*(struct fleet_host *const *)b)->name ?: "");
}

static void name_by_file(struct fleet_host *host)
{
	const char *file = basename(host->path), *end = file + strlen(file);

	if (end - file > (ptrdiff_t)strlen(SUFFIX) && !strcmp(end - strlen(SUFFIX), SUFFIX))
		end -= strlen(SUFFIX);
	free(host->name);
	host->name = xasprintf("%.*s", (int)(end - file), file);
}

static void name_by_path(struct fleet_host *host)
{
	free(host->name);
	host->name = xstrdup(host->path);
}

static void rename_namesakes(struct fleet *fleet, void (*rename)(struct fleet_host *host))
{
	struct fleet_host **hosts = xcalloc(fleet->count, sizeof(struct fleet_host *));
	size_t end;

	for (size_t i = 0; i < fleet->count; i++)
		hosts[i] = &fleet->items[i];
	qsort(hosts, fleet->count, sizeof(struct fleet_host *), by_name);
	for (size_t start = 0; start < fleet->count; start = end) {
		for (end = start + 1; end < fleet->count && !by_name(&hosts[start], &hosts[end]);)
			end++;
		for (size_t i = start; i < end; i++)
			if (end - start > 1 || !hosts[i]->name)
				rename(hosts[i]);
	}
	free(hosts);
}

static void find_usual(struct topic *topic)
{
	size_t unknown = 0;

	for_each(variant, &topic->variants) {
		if ((*variant)->is_unknown)
			unknown += (*variant)->hosts;
		else if (!topic->usual || (*variant)->hosts > topic->usual->hosts)
			topic->usual = *variant;
	}
	topic->is_obscure = 2 * unknown > topic->hosts;
}

void fleet_close(struct fleet *fleet)
{
	for_each(topic, &fleet->topics)
		find_usual(*topic);
	rename_namesakes(fleet, name_by_file);
	rename_namesakes(fleet, name_by_path);
}

static void free_variant(void *variant)
{
	free(((struct variant *)variant)->value);
	free(variant);
}

static void free_topic(void *item)
{
	struct topic *topic = item;

	if (!topic->presence || topic->presence == topic)
		free(topic->port);
	free(topic->aspect);
	free(topic->variants.items);
	free(topic);
}

void fleet_free(struct fleet *fleet)
{
	for_each(host, fleet) {
		free(host->name);
		free(host->path);
		free(host->facts.items);
	}
	free(fleet->items);
	free(fleet->topics.items);
	tdestroy(fleet->variant_tree, free_variant);
	tdestroy(fleet->topic_tree, free_topic);
}
