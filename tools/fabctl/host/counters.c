// SPDX-License-Identifier: GPL-2.0
/* Hardware counters, and the one place where two readings of them are subtracted. */

#include <string.h>
#include <sys/param.h>

#include "host/counters.h"

#define MAX_COUNTERS	4096

static const struct record counter_record = PLAIN(counter,
	{ "name", OF(counter, name), MEMBER_STRING },
	{ "total", OF(counter, total), MEMBER_NUMBER, NONE, 0, true },
	{ "change", OF(counter, change), MEMBER_NUMBER, NONE, 0, true },
	{ "age", OF(counter, age), MEMBER_NUMBER, ANY, 0, true });

const struct record counters_record = CODED_READING(counters,
	{ "time", OF(counters, time), MEMBER_NUMBER, ANY },
	{ "span", OF(counters, span), MEMBER_NUMBER, ANY },
	{ "refused", OF(counters, refused), MEMBER_STRING, .nullable = true },
	{ "items", OF(counters, items), MEMBER_LIST, MAX_COUNTERS, .record = &counter_record });

static const struct record number_record = { sizeof(u32), false, (const struct member[]){ {} } };

static const struct record set_record = PLAIN(counter_set,
	{ UNSAVED, OF(counter_set, command), MEMBER_STRING },
	{ UNSAVED, OF(counter_set, qps), MEMBER_LIST, .record = &number_record },
	{ UNSAVED, OF(counter_set, counters), MEMBER_RECORD, .record = &counters_record });

const struct record counter_sets_record = READING(counter_sets,
	{ UNSAVED, OF(counter_sets, items), MEMBER_LIST, .record = &set_record });

void counters_add(const char *name, u64 total, void *counters)
{
	list_add((struct counters *)counters, xstrdup(name), total, NONE, NONE, NONE);
}

void counters_set_time(struct counters *counters, double time)
{
	counters->exact_time = time;
	counters->time = time * 1000;
}

/* Counters come and go, so @position is only where the search starts. */
static const struct counter *find_from(const struct counters *counters, const char *name,
				       size_t position)
{
	for (size_t i = 0; name && i < counters->count; i++) {
		const struct counter *counter = &counters->items[(position + i) % counters->count];

		if (!strcmp(counter->name, name))
			return counter;
	}
	return NULL;
}

const struct counter *counter_named(const struct counters *counters, const char *name)
{
	return find_from(counters, name, 0);
}

const char *counter_name(const struct counter *counter)
{
	const char *slash = strchr(counter->name, '/');

	return slash ? slash + 1 : counter->name;
}

bool counter_is_saturated(enum counter_source source, const struct counter *counter)
{
	const struct catalogue_name *entry = signal_named(source, counter_name(counter));

	return entry && entry->info->limit && counter->total == entry->info->limit;
}

/*
 * A counter that fell was cleared, has wrapped or has dipped, and nothing tells which. The sum
 * of an RDMA port dips while a bound set is released or cannot be read, so its return to the
 * old value is no rise either.
 */
static void subtract(struct counter *counter, const struct counter *old, enum counter_source source)
{
	counter->previous = old ? old->total : NONE;
	counter->change = NONE;
	counter->peak = 0;
	if (!old || counter->total == NONE || old->total == NONE)
		return;
	if (source == SOURCE_RDMA && counter->total < MAX(old->total, old->peak))
		counter->peak = MAX(old->total, old->peak);
	if (counter_fell(counter) || counter_is_saturated(source, old))
		return;
	counter->change = counter->total - (old->peak && !counter->peak ? old->peak : old->total);
}

/* Replaces a reading that failed by the one @before, but keeps the reason. */
static void keep_last(const struct record *record, void *reading, const void *before)
{
	char **unknown = reading, *why = *unknown;

	*unknown = NULL;
	record_free(record, reading);
	record_copy(record, reading, before);
	free(*unknown);
	*unknown = why;
}

void counters_compare(struct counters *counters, const struct counters *before,
		      enum counter_source source)
{
	enum cause cause = counters->cause;

	if (counters->unknown) {
		keep_last(&counters_record, counters, before);
		counters->cause = cause;
		return;
	}
	if (!before->time || before->time > counters->time)
		return;
	counters->span = MAX(counters->time - before->time, 1);
	counters->exact_span = before->exact_time ? counters->exact_time - before->exact_time :
						    counters->span / 1e3;
	for_each(counter, counters) {
		const struct counter *old = find_from(before, counter->name,
						      counter - counters->items);

		subtract(counter, old, source);
		if (counter->change && counter->change != NONE)
			counter->age = 0;
		else
			counter->age = !old || old->age == NONE ? NONE : old->age + counters->span;
	}
}

/* A set loses its pid when the thread that made it ends, and its id is given out again. */
static const struct counter_set *set_before(const struct counter_sets *before,
					    const struct counter_set *set)
{
	for_each(old, before)
		if (old->id == set->id && (set->pid == NONE || old->pid == set->pid))
			return old;
	return NULL;
}

/* A new set has counted from zero. */
void counter_sets_compare(struct counter_sets *sets, const struct counter_sets *before)
{
	if (sets->unknown) {
		keep_last(&counter_sets_record, sets, before);
		return;
	}
	for_each(set, sets) {
		const struct counter_set *old = set_before(before, set);
		struct counters zeros = {};

		counters_set_time(&zeros, before->time);
		for_each(counter, &set->counters)
			counters_add(counter->name, 0, &zeros);
		counters_compare(&set->counters, old ? &old->counters : &zeros, SOURCE_RDMA);
		record_free(&counters_record, &zeros);
	}
}
