// SPDX-License-Identifier: GPL-2.0
/*
 * The steps of a self-test, in their order. One child process takes them all and owns every
 * QP, so the kernel takes those and their set away however it ends.
 *
 * The reads of ethtool come last, since they can wait for a lock that is not this NIC's.
 */

#include <stdlib.h>

#include "host/file.h"
#include "kernel/port.h"
#include "kernel/worker.h"
#include "lib/clock.h"
#include "selftest/measure.h"
#include "selftest/reads.h"
#include "selftest/run.h"

#define NOT_TRIED	"the plain send did not succeed"
/* No trial starts later than this before the deadline, so that the other steps have time. */
#define RESERVE_SECONDS	6

#define AT(member)	offsetof(struct run, test.member)

/* All but the @test is the child's alone. */
struct run {
	struct selftest test;
	double deadline;
	struct loopback loopback;
	bool is_open, can_send;
	size_t trials, idles, reads;	/* that are done */
};

static void read_counters(void *subject, const void *context)
{
	struct selftest *test = &((struct run *)subject)->test;

	test->counters = rdma_counters_read(test->port);
}

static void take_control(void *subject, const void *context)
{
	struct run *run = subject;
	struct outcome *control = &run->test.outcomes[run->trials++];
	char *missed;

	control->unknown = loopback_open(&run->loopback, run->test.port);
	run->is_open = !control->unknown;
	if (run->is_open)
		*control = measure_test_case(&run->test, &run->loopback, TEST_CONTROL);
	missed = outcome_missed(TEST_CONTROL, control);
	run->can_send = !missed;
	free(missed);
}

static void take_trial(void *subject, const void *context)
{
	struct run *run = subject;
	enum test_case_id trial = run->trials++;
	struct outcome *outcome = &run->test.outcomes[trial];

	if (!run->can_send)
		outcome->unknown = xstrdup(NOT_TRIED);
	else if (selftest_spares(&run->test, trial))
		outcome->unknown = xstrdup("not tried, since it could confirm nothing here");
	else if (monotonic_time() > run->deadline - RESERVE_SECONDS)
		outcome->unknown = xstrdup("there was no time left for that");
	else
		*outcome = measure_test_case(&run->test, &run->loopback, trial);
}

static void watch_idle(void *subject, const void *context)
{
	struct run *run = subject;

	run->test.idle[run->idles++] = run->can_send ? measure_idle(run->test.port) :
						       (struct counters){ xstrdup(NOT_TRIED) };
}

static void time_sweep(void *subject, const void *context)
{
	struct selftest *test = &((struct run *)subject)->test;

	test->sweep = sweep_cost_read(test->port);
}

static void try_read(void *subject, const void *context)
{
	struct run *run = subject;
	const struct doubtful_read *read = &doubtful_reads[run->reads];
	struct attempt *attempt = &run->test.reads[run->reads++];

	if (read_applies(read, run->test.port))
		attempt->unknown = read->attempt(run->test.port,
						 run->is_open ? &run->loopback : NULL);
}

struct selftest selftest_run(const struct port *port, double deadline)
{
	struct run run = { { port }, deadline };
	struct {
		struct worker_step *items;
		size_t count;
	} steps = {};

	list_add(&steps, &counters_record, AT(counters), read_counters, WAITS_FOR_NIC);
	list_add(&steps, &outcome_record, AT(outcomes[TEST_CONTROL]), take_control);
	list_add(&steps, &counters_record, AT(idle[0]), watch_idle);
	for (size_t i = FIRST_FAILURE; i < TEST_CASES; i++)
		list_add(&steps, &outcome_record, AT(outcomes[i]), take_trial);
	list_add(&steps, &counters_record, AT(idle[1]), watch_idle);
	list_add(&steps, &sweep_cost_record, AT(sweep), time_sweep);
	for (size_t i = 0; i < READS; i++)
		list_add(&steps, &attempt_record, AT(reads[i]), try_read, "reads");
	list_add(&steps);

	worker_run((struct worker){ &run, steps.items, .nic = port->pci ?: port->device },
		   deadline);
	free(steps.items);
	run.test.versions = versions_read(&run.test);
	return run.test;
}
