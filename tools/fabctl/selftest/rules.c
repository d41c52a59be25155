// SPDX-License-Identifier: GPL-2.0
/*
 * What a self-test proves of each counter. Nothing is confirmed or contradicted unless the
 * failure really occurred. A set of the test's own counts nobody else's failures. The port
 * counts everybody's, so there a counter must have stood still before and after.
 */

#include <stdlib.h>
#include <sys/param.h>

#include "selftest/rules.h"

const char *const proof_names[PROOFS] = { "absent", "confirmed", "unknown", "contradicted" };

static u64 change_of(const struct counters *counters, const char *name)
{
	const struct counter *counter = counters->unknown ? NULL : counter_named(counters, name);

	return counter ? counter->change : NONE;
}

static char *why_no_change(const struct counters *counters)
{
	return counters->unknown ? xasprintf("it could not be read: %s", counters->unknown) :
				 xstrdup("it fell or wrapped");
}

/* NULL if it is known to have stood still while nothing was provoked */
static char *why_restless(const struct selftest *test, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(test->idle); i++) {
		if (test->idle[i].unknown)
			return why_no_change(&test->idle[i]);
		if (change_of(&test->idle[i], name))
			return xstrdup("it also moved while nothing was provoked");
	}
	return NULL;
}

/* Gives NULL if the @counter's change decides, or else why not. */
static char *weigh(const struct selftest *test, const struct catalogue_name *row,
		   struct counter_proof *counter)
{
	const struct outcome *outcome = &test->outcomes[row->test];
	u64 on_port = change_of(&outcome->port, counter->name);
	u64 in_set = change_of(&outcome->set, counter->name);

	counter->in_set = in_set != NONE && (in_set || !row->info->of_port);
	counter->change = counter->in_set ? in_set : on_port;
	if (counter->in_set && in_set)
		return NULL;
	if (on_port == NONE)
		return why_no_change(&outcome->port);
	if (counter->in_set && on_port)
		return xstrdup("it moved on the port, but not in the set");
	return why_restless(test, counter->name);
}

static struct counter_proof judge_counter(const struct selftest *test,
					  const struct catalogue_name *row, const char *missed)
{
	const struct counter *shown = counter_expected(&test->counters, row);
	struct counter_proof counter = {
		shown ? shown->name : row->name, PROOF_ABSENT, row->info->group->inferred,
		.change = NONE
	};

	if (!shown && !test->counters.unknown)
		return counter;
	if (test->counters.unknown)
		counter.why = why_no_change(&test->counters);
	else
		counter.why = missed ? xstrdup(missed) : weigh(test, row, &counter);
	counter.proof = counter.why ? PROOF_UNKNOWN :
			counter.change ? PROOF_CONFIRMED : PROOF_CONTRADICTED;
	return counter;
}

static bool is_expected(const struct trial_proof *trial, const char *name)
{
	for_each(counter, &trial->counters)
		if (same_string(counter->name, name))
			return true;
	return false;
}

static void find_others(const struct selftest *test, const struct outcome *outcome,
			struct trial_proof *trial)
{
	const struct counters *counters = outcome->set.unknown ? &outcome->port : &outcome->set;

	for_each(counter, counters) {
		const struct counter_info *info;
		char *restless;

		if (!counter->change || counter->change == NONE ||
		    is_expected(trial, counter->name))
			continue;
		info = catalogue_find(SOURCE_RDMA, selftest_driver(test), counter->name);
		restless = outcome->set.unknown ? why_restless(test, counter->name) : NULL;
		if (!restless && (!info || info->kind != KIND_ACTIVITY))
			*list_add(&trial->others) = *counter;
		free(restless);
	}
}

static void judge_trial(const struct selftest *test, enum test_case_id id, struct selftest_proof *all)
{
	struct trial_proof *trial = &all->trials[id];
	const struct catalogue_name *row = NULL;

	trial->missed = outcome_missed(id, &test->outcomes[id]);
	trial->proof = all->blind ? PROOF_UNKNOWN : PROOF_ABSENT;
	while ((row = expectation_next(row, selftest_driver(test), id))) {
		struct counter_proof *counter = list_add(&trial->counters);

		*counter = judge_counter(test, row, trial->missed);
		trial->proof = MAX(trial->proof, counter->proof);
		all->totals[counter->proof]++;
	}
	find_others(test, &test->outcomes[id], trial);
}

struct selftest_proof selftest_judge(const struct selftest *test)
{
	struct selftest_proof proof = { .blind = test->counters.unknown };

	if (!proof.blind && test->counters.count && !selftest_driver(test))
		proof.blind = "fabctl does not know this driver's counters";
	for (enum test_case_id id = 0; id < TEST_CASES; id++)
		judge_trial(test, id, &proof);
	for_each(counter, &test->counters) {
		bool provoked = false;

		for (size_t i = 0; i < TEST_CASES; i++)
			provoked |= is_expected(&proof.trials[i], counter->name);
		if (!provoked)
			strings_add(&proof.unprovoked, counter->name);
	}
	proof.passed = proof.totals[PROOF_CONFIRMED] && !proof.totals[PROOF_CONTRADICTED] &&
		       !proof.totals[PROOF_UNKNOWN];
	return proof;
}

void selftest_proof_free(struct selftest_proof *proof)
{
	for (size_t i = 0; i < TEST_CASES; i++) {
		struct trial_proof *trial = &proof->trials[i];

		for_each(counter, &trial->counters)
			free(counter->why);
		free(trial->counters.items);
		free(trial->others.items);
		free(trial->missed);
	}
	free(proof->unprovoked.items);
}
