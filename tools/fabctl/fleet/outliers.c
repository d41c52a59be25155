// SPDX-License-Identifier: GPL-2.0
/* How hosts differ from most others, or one host from itself. */

#include <stdlib.h>
#include <string.h>

#include "fleet/outliers.h"

struct odd_host {
	const struct fleet_host *host;
	struct deviations deviations;
};

struct usual_ports {
	const struct topic **items;
	size_t count;
};

static bool is_presence(const struct topic *topic)
{
	return topic->presence == topic;
}

static bool is_common(const struct fleet *fleet, const struct topic *presence)
{
	return !presence || 2 * presence->hosts >= fleet->count;
}

/* A port that is missing or extra comes before all else. */
static int by_rank(const void *a, const void *b)
{
	const struct topic *left = ((const struct deviation *)a)->topic;
	const struct topic *right = ((const struct deviation *)b)->topic;

	return ORDER(is_presence(right), is_presence(left)) ?: ORDER(left->rank, right->rank);
}

static void sort(struct deviations *deviations)
{
	list_sort(deviations, by_rank);
}

/* @seen has, for each topic, the last host that had it. */
static struct deviations deviations_of(const struct fleet *fleet, const struct fleet_host *host,
				       const struct usual_ports *ports, const void **seen)
{
	struct deviations deviations = {};

	for_each(fact, &host->facts) {
		const struct topic *topic = (*fact)->topic;

		seen[topic->rank] = host;
		if (topic->is_obscure && (*fact)->is_unknown)
			continue;
		if (!is_common(fleet, topic->presence) && is_presence(topic))
			list_add(&deviations, topic, *fact);
		else if (is_common(fleet, topic->presence) && topic->usual && *fact != topic->usual)
			list_add(&deviations, topic, *fact, topic->usual);
	}
	for_each(port, ports)
		if (seen[(*port)->rank] != host)
			list_add(&deviations, *port, NULL, (*port)->usual);
	sort(&deviations);
	return deviations;
}

static int by_deviations(const struct deviations *left, const struct deviations *right)
{
	int order = ORDER(left->count, right->count);

	for (size_t i = 0; i < left->count && !order; i++) {
		const struct deviation *a = &left->items[i], *b = &right->items[i];

		order = ORDER(a->topic->rank, b->topic->rank) ?:
			ORDER(a->found ? a->found->rank : NONE, b->found ? b->found->rank : NONE);
	}
	return order;
}

static int alike_together(const void *a, const void *b)
{
	const struct odd_host *left = a, *right = b;

	return by_deviations(&left->deviations, &right->deviations) ?:
	       strverscmp(left->host->name, right->host->name);
}

static int smallest_first(const void *a, const void *b)
{
	const struct cohort *left = a, *right = b;

	return ORDER(left->hosts.count, right->hosts.count) ?:
	       strverscmp(left->hosts.items[0]->name, right->hosts.items[0]->name);
}

static void gather(struct cohorts *cohorts, struct odd_host *odd)
{
	struct cohort *last = cohorts->count ? &cohorts->items[cohorts->count - 1] : NULL;

	if (!odd->deviations.count) {
		cohorts->agreeing++;
		return;
	}
	if (last && !by_deviations(&last->deviations, &odd->deviations))
		free(odd->deviations.items);
	else
		last = list_add(cohorts, odd->deviations);
	list_add(&last->hosts, odd->host);
}

struct cohorts fleet_outliers(const struct fleet *fleet)
{
	struct odd_host *hosts = xcalloc(fleet->count, sizeof(*hosts));
	const void **seen = xcalloc(fleet->topics.count, sizeof(*seen));
	struct usual_ports ports = {};
	struct cohorts cohorts = {};

	for_each(topic, &fleet->topics)
		if (is_presence(*topic) && is_common(fleet, *topic))
			list_add(&ports, *topic);
	for (size_t i = 0; i < fleet->count; i++)
		hosts[i] = (struct odd_host){
			&fleet->items[i], deviations_of(fleet, &fleet->items[i], &ports, seen)
		};
	qsort(hosts, fleet->count, sizeof(*hosts), alike_together);
	for (size_t i = 0; i < fleet->count; i++)
		gather(&cohorts, &hosts[i]);
	list_sort(&cohorts, smallest_first);
	free(ports.items);
	free(seen);
	free(hosts);
	return cohorts;
}

void cohorts_free(struct cohorts *cohorts)
{
	for_each(cohort, cohorts) {
		free(cohort->deviations.items);
		free(cohort->hosts.items);
	}
	free(cohorts->items);
}

struct deviations fleet_changes(const struct fleet *fleet)
{
	struct deviations changes = {};

	for_each(found, &fleet->topics) {
		const struct topic *topic = *found;
		const struct variant *first = topic->variants.items[0];

		if (is_presence(topic) && topic->hosts == 1)
			list_add(&changes, topic, first->first ? first : NULL,
				 first->first ? NULL : first);
		else if (topic->variants.count == 2 && topic->usual)
			list_add(&changes, topic, topic->variants.items[1], first);
	}
	sort(&changes);
	return changes;
}
