// SPDX-License-Identifier: GPL-2.0
/* What the counters do during a trial. They are read by netlink, which has no cache. */

#include <stdlib.h>
#include <string.h>

#include "host/file.h"
#include "kernel/counter-sets.h"
#include "kernel/ports.h"
#include "lib/clock.h"
#include "selftest/measure.h"
#include "selftest/pair.h"

#define IDLE_SECONDS	1.0
/* A NIC may count a moment after it has written the completion. */
#define LOOK_SECONDS	0.2
#define LOOKS		5

static char *find_own_set(const struct host_port *port, const struct pair *pair, u64 *id)
{
	struct counter_sets sets = counter_sets_read(port);
	char *why;

	for_each(set, &sets)
		for_each(qp, &set->qps)
			if (*qp == pair->requester->qp_num)
				*id = set->id;
	why = *id == NONE ? xstrdup(sets.unknown ?: "the kernel gave it none") : NULL;
	counter_sets_free(&sets);
	return why;
}

/* The kernel has one errno for a driver that has no sets, and for a NIC that has none left. */
static char *bind_own_set(const struct host_port *port, const struct pair *pair, u64 *id)
{
	char *why = counter_set_bind(port, pair->requester->qp_num, id);

	if (!why && !pair->is_silent)
		why = counter_set_bind(port, pair->responder->qp_num, id);
	if (!why || !strcmp(why, NEEDS_ROOT))
		return why;
	free(why);
	return xstrdup("the driver gave it none");
}

/* Gives NULL and its @id, or why the pair has none to itself. */
static char *own_set(const struct host_port *port, const struct pair *pair, u64 *id)
{
	struct counter_sets mode = counter_sets_mode(port);

	*id = NONE;
	if (mode.unknown)
		return mode.unknown;
	if (mode.auto_pid)
		return find_own_set(port, pair, id);
	if (mode.is_auto)
		return xstrdup("the port binds QPs by their type");
	return bind_own_set(port, pair, id);
}

static struct counters set_counts(const struct host_port *port, u32 id)
{
	struct hw_counters hw = counter_set_read(port, id);
	struct counters counters = { copy_string(hw.error) };

	for_each(counter, &hw)
		list_add(&counters, xstrdup(counter->name), counter->value, NONE, NONE);
	hw_counters_free(&hw);
	return counters;
}

static struct counters since(const struct counters *before, struct counters now)
{
	now.unknown = now.unknown ?: copy_string(before->unknown);
	for_each(counter, &now) {
		const struct counter *old = counter_named(before, counter->name);

		if (old && counter->total >= old->total)
			counter->change = counter->total - old->total;
	}
	return now;
}

static struct counters port_counts(const struct port *port)
{
	return counters_read(port, SOURCE_RDMA, NULL);
}

static bool is_counted(const struct selftest *test, enum test_case_id trial,
		       const struct outcome *outcome)
{
	const struct catalogue_name *row = NULL;

	while ((row = expectation_next(row, selftest_driver(test), trial))) {
		bool by_port = outcome->set.unknown || row->info->of_port;
		const struct counter *counter = counter_expected(by_port ? &outcome->port : &outcome->set,
							   row);

		if (counter && !counter->change)
			return false;
	}
	return true;
}

static void count_changes(const struct selftest *test, enum test_case_id trial, u64 set,
			  const struct outcome *before, struct outcome *outcome)
{
	struct host_port port = port_identity_of(test->port);
	char *missed = outcome_missed(trial, outcome);

	for (int looks = missed ? 0 : LOOKS; ; looks--) {
		outcome->set = since(&before->set, before->set.unknown ? (struct counters){} :
						   set_counts(&port, set));
		outcome->port = since(&before->port, port_counts(test->port));
		if (!looks || is_counted(test, trial, outcome))
			break;
		record_free(&counters_record, &outcome->set);
		record_free(&counters_record, &outcome->port);
		sleep_interval(monotonic_time(), LOOK_SECONDS);
	}
	free(missed);
}

struct outcome measure_test_case(const struct selftest *test, const struct loopback *loopback,
				 enum test_case_id trial)
{
	struct host_port port = port_identity_of(test->port);
	struct outcome before = {}, outcome = {};
	struct pair pair;
	u64 set = NONE;

	outcome.unknown = pair_open(&pair, loopback, trial);
	if (!outcome.unknown) {
		before.set.unknown = own_set(&port, &pair, &set);
		if (!before.set.unknown)
			before.set = set_counts(&port, set);
		before.port = port_counts(test->port);
		outcome.unknown = pair_provoke(&pair, &outcome);
	}
	if (!outcome.unknown)
		count_changes(test, trial, set, &before, &outcome);
	pair_close(&pair);
	record_free(&outcome_record, &before);
	return outcome;
}

struct counters measure_idle(const struct port *port)
{
	struct counters before = port_counts(port), changes;

	sleep_interval(monotonic_time(), IDLE_SECONDS);
	changes = since(&before, port_counts(port));
	record_free(&counters_record, &before);
	return changes;
}
