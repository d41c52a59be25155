// SPDX-License-Identifier: GPL-2.0
/* How hosts differ from the majority, or how one host differs from its earlier snapshot. */

#include <string.h>

#include "fleet/fleet.h"

struct outlier {
	const struct fleet_host *host;
	struct deviations deviations;
};

static bool is_common(const struct fleet *fleet, const struct fleet_key *presence)
{
	return !presence || 2 * presence->hosts >= fleet->count;
}

/* A port that is missing or extra comes before all else. */
static int by_rank(const void *a, const void *b)
{
	const struct fleet_key *left = ((const struct deviation *)a)->key;
	const struct fleet_key *right = ((const struct deviation *)b)->key;

	return ORDER(fleet_is_presence(right), fleet_is_presence(left)) ?:
	       ORDER(left->rank, right->rank);
}

/* @seen holds, for each key, the last host that had it. */
static struct deviations deviations_of(const struct fleet *fleet, const struct fleet_host *host,
				       const struct fleet_keys *ports, const void **seen)
{
	struct deviations deviations = {};

	for_each(fact, &host->facts) {
		const struct fleet_key *key = (*fact)->key;

		seen[key->rank] = host;
		if (key->is_mostly_unknown && (*fact)->is_unknown)
			continue;
		if (!is_common(fleet, key->presence) && fleet_is_presence(key))
			list_add(&deviations, key, *fact);
		else if (is_common(fleet, key->presence) && key->majority && *fact != key->majority)
			list_add(&deviations, key, *fact, key->majority);
	}
	for_each(port, ports)
		if (seen[(*port)->rank] != host)
			list_add(&deviations, *port, NULL, (*port)->majority);
	list_sort(&deviations, by_rank);
	return deviations;
}

static int by_deviations(const struct deviations *left, const struct deviations *right)
{
	int order = ORDER(left->count, right->count);

	for (size_t i = 0; i < left->count && !order; i++) {
		const struct deviation *a = &left->items[i], *b = &right->items[i];

		order = ORDER(a->key->rank, b->key->rank) ?:
			ORDER(a->found ? a->found->rank : NONE, b->found ? b->found->rank : NONE);
	}
	return order;
}

static int equal_together(const void *a, const void *b)
{
	const struct outlier *left = a, *right = b;

	return by_deviations(&left->deviations, &right->deviations) ?:
	       strverscmp(left->host->name, right->host->name);
}

static int smallest_first(const void *a, const void *b)
{
	const struct fleet_group *left = a, *right = b;

	return ORDER(left->hosts.count, right->hosts.count) ?:
	       strverscmp(left->hosts.items[0], right->hosts.items[0]);
}

static void add_to_group(struct fleet_groups *groups, struct outlier *outlier)
{
	struct fleet_group *last = groups->count ? &groups->items[groups->count - 1] : NULL;

	if (!outlier->deviations.count) {
		groups->agreeing++;
		return;
	}
	if (last && !by_deviations(&last->deviations, &outlier->deviations))
		free(outlier->deviations.items);
	else
		last = list_add(groups, outlier->deviations);
	strings_add(&last->hosts, outlier->host->name);
}

struct fleet_groups fleet_outliers(const struct fleet *fleet)
{
	__autofree struct outlier *hosts = xcalloc(fleet->count, sizeof(*hosts));
	__autofree const void **seen = xcalloc(fleet->keys.count, sizeof(*seen));
	struct fleet_groups groups = {};
	struct fleet_keys ports = {};

	for_each(key, &fleet->keys)
		if (fleet_is_presence(*key) && is_common(fleet, *key))
			list_add(&ports, *key);
	for (size_t i = 0; i < fleet->count; i++)
		hosts[i] = (struct outlier){
			&fleet->items[i], deviations_of(fleet, &fleet->items[i], &ports, seen)
		};
	qsort(hosts, fleet->count, sizeof(*hosts), equal_together);
	for (size_t i = 0; i < fleet->count; i++)
		add_to_group(&groups, &hosts[i]);
	list_sort(&groups, smallest_first);
	free(ports.items);
	return groups;
}

void fleet_groups_free(struct fleet_groups *groups)
{
	for_each(group, groups) {
		free(group->deviations.items);
		free(group->hosts.items);
	}
	free(groups->items);
}

struct deviations fleet_changes(const struct fleet *fleet)
{
	struct deviations changes = {};

	for_each(found, &fleet->keys) {
		const struct fleet_key *key = *found;
		const struct fleet_value *first = key->values.items[0];

		if (fleet_is_presence(key) && key->hosts == 1)
			list_add(&changes, key, first->first ? first : NULL,
				 first->first ? NULL : first);
		else if (key->values.count == 2 && key->majority)
			list_add(&changes, key, key->values.items[1], first);
	}
	list_sort(&changes, by_rank);
	return changes;
}
