// SPDX-License-Identifier: GPL-2.0
/*
 * Judging each counter of a self-test. A counter is confirmed or contradicted only if the
 * failure really occurred. The test's own counter set counts no other program's failures. The
 * port counts everybody's, so a port counter must have been idle before and after the test.
 */

#include <sys/param.h>

#include "selftest/selftest.h"

const struct rule selftest_rules[RESULTS] = {
	[RESULT_ABSENT] = { "absent", SEVERITY_NOTE },
	[RESULT_CONFIRMED] = { "confirmed", SEVERITY_NOTE },
	[RESULT_UNKNOWN] = { "unknown", SEVERITY_UNKNOWN },
	[RESULT_CONTRADICTED] = { "contradicted", SEVERITY_ERROR },
};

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

/* Returns NULL if the counter is known not to have moved while nothing was provoked. */
static char *why_not_idle(const struct selftest *test, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(test->idle); i++) {
		if (test->idle[i].unknown)
			return why_no_change(&test->idle[i]);
		if (change_of(&test->idle[i], name))
			return xstrdup("it also moved while nothing was provoked");
	}
	return NULL;
}

/* Sets the change of @counter. Returns NULL if that change is conclusive, or else why not. */
static char *find_change(const struct selftest *test, const struct catalogue_name *row,
			 struct counter_result *counter)
{
	const struct outcome *outcome = &test->outcomes[row->test];
	const char *name = counter->finding.subject;
	u64 on_port = change_of(&outcome->port, name), in_set = change_of(&outcome->set, name);

	counter->in_set = in_set != NONE && (in_set || !row->info->of_port);
	counter->change = counter->in_set ? in_set : on_port;
	if (counter->in_set && in_set)
		return NULL;
	if (on_port == NONE)
		return why_no_change(&outcome->port);
	if (counter->in_set && on_port)
		return xstrdup("it moved on the port, but not in the counter set");
	return why_not_idle(test, name);
}

/* The request is also longer than its memory region, and a NIC may notice that first. */
static bool hit_another_limit(const struct selftest *test, enum test_case_id id)
{
	const struct outcome *outcome = &test->outcomes[id];

	return id == TEST_TOO_LONG && !outcome->unknown && outcome->send == IBV_WC_LOC_PROT_ERR;
}

static enum result judge_counter(const struct selftest *test, const struct catalogue_name *row,
				 const char *missed, struct counter_result *counter)
{
	const struct counter *shown = counter_expected(&test->counters, row);
	struct finding *finding = &counter->finding;

	finding->subject = xstrdup(shown ? shown->name : row->name);
	if (!shown && !test->counters.unknown)
		return RESULT_ABSENT;
	if (test->counters.unknown)
		finding->message = why_no_change(&test->counters);
	else
		finding->message = copy_string(missed) ?: find_change(test, row, counter);
	if (finding->message)
		return shown && hit_another_limit(test, row->test) ? RESULT_ABSENT : RESULT_UNKNOWN;
	if (counter->change)
		return RESULT_CONFIRMED;
	if (!row->info->may_not_move)
		return RESULT_CONTRADICTED;
	finding->message = xstrdup("a sound NIC may not count this");
	return RESULT_ABSENT;
}

static bool is_expected(const struct case_result *result, const char *name)
{
	for_each(counter, &result->counters)
		if (same_string(counter->finding.subject, name))
			return true;
	return false;
}

static void find_others(const struct selftest *test, const struct outcome *outcome,
			struct case_result *result)
{
	for_each(counter, outcome->set.unknown ? &outcome->port : &outcome->set) {
		__autofree char *busy = NULL;
		const struct counter_info *info;

		if (!counter->change || counter->change == NONE ||
		    is_expected(result, counter->name))
			continue;
		info = catalogue_find(SOURCE_RDMA, selftest_driver(test), counter->name);
		busy = outcome->set.unknown ? why_not_idle(test, counter->name) : NULL;
		if (!busy && (!info || info->kind != KIND_ACTIVITY))
			*list_add(&result->others) = *counter;
	}
}

static void judge_case(const struct selftest *test, enum test_case_id id,
		       struct selftest_result *all)
{
	struct case_result *of_case = &all->test_cases[id];
	const struct catalogue_name *row = NULL;

	of_case->missed = outcome_missed(id, &test->outcomes[id]);
	of_case->result = all->unknown ? RESULT_UNKNOWN : RESULT_ABSENT;
	while ((row = expectation_next(row, selftest_driver(test), id))) {
		struct counter_result *counter =
			list_add(&of_case->counters, {}, row->info->group->inferred, false, NONE);
		enum result result = judge_counter(test, row, of_case->missed, counter);

		counter->finding.rule = &selftest_rules[result];
		of_case->result = MAX(of_case->result, result);
		all->totals[result]++;
	}
	find_others(test, &test->outcomes[id], of_case);
}

struct selftest_result selftest_judge(const struct selftest *test)
{
	struct selftest_result result = { .unknown = test->counters.unknown };

	if (!result.unknown && test->counters.count && !selftest_driver(test))
		result.unknown = "fabctl does not know this driver's counters";
	for (enum test_case_id id = 0; id < TEST_CASES; id++)
		judge_case(test, id, &result);
	for_each(counter, &test->counters) {
		bool provoked = false;

		for (size_t i = 0; i < TEST_CASES; i++)
			provoked |= is_expected(&result.test_cases[i], counter->name);
		if (!provoked)
			strings_add(&result.unprovoked, counter->name);
	}
	result.passed = result.totals[RESULT_CONFIRMED] && !result.totals[RESULT_CONTRADICTED] &&
			!result.totals[RESULT_UNKNOWN];
	return result;
}

void selftest_result_free(struct selftest_result *result)
{
	for (size_t i = 0; i < TEST_CASES; i++) {
		struct case_result *of_case = &result->test_cases[i];

		for_each(counter, &of_case->counters)
			finding_free(&counter->finding);
		free(of_case->counters.items);
		free(of_case->others.items);
		free(of_case->missed);
	}
	free(result->unprovoked.items);
}
