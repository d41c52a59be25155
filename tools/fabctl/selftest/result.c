// SPDX-License-Identifier: GPL-2.0
/* The tables of what a self-test saw, and simple questions about it. */

#include <string.h>

#include "catalogue/completions.h"
#include "host/file.h"
#include "selftest/result.h"

#define TEXT(key, type, name)		{ key, OF(type, name), MEMBER_STRING, .nullable = true }
#define NUMBER(key, type, name)		{ key, OF(type, name), MEMBER_NUMBER, ANY, 0, true }
#define PART(key, type, name, table)	{ key, OF(type, name), MEMBER_RECORD, .record = &(table) }

const struct record outcome_record = READING(outcome,
	NUMBER("send", outcome, send),
	NUMBER("receive", outcome, receive),
	NUMBER("vendor_error", outcome, vendor_error),
	{ "overflowed", OF(outcome, overflowed), MEMBER_BOOL },
	PART("port", outcome, port, counters_record),
	PART("set", outcome, set, counters_record));

const struct record attempt_record = READING(attempt, {});

const struct record sweep_cost_record = READING(sweep_cost,
	NUMBER("files", sweep_cost, files),
	NUMBER("sysfs", sweep_cost, sysfs),
	NUMBER("netlink", sweep_cost, netlink));

static const struct record module = PLAIN(module,
	TEXT("name", module, name),
	TEXT("origin", module, origin),
	TEXT("version", module, version));

static const struct record versions_record = PLAIN(versions,
	TEXT("kernel", versions, kernel),
	TEXT("machine", versions, machine),
	TEXT("subsystem", versions, subsystem),
	{ "modules", OF(versions, modules), MEMBER_LIST, ANY, .record = &module });

void selftest_free(struct selftest *test)
{
	record_free(&counters_record, &test->counters);
	record_free(&versions_record, &test->versions);
	for (size_t i = 0; i < TEST_CASES; i++)
		record_free(&outcome_record, &test->outcomes[i]);
	for (size_t i = 0; i < ARRAY_SIZE(test->idle); i++)
		record_free(&counters_record, &test->idle[i]);
	record_free(&sweep_cost_record, &test->sweep);
	for (size_t i = 0; i < READS; i++)
		record_free(&attempt_record, &test->reads[i]);
}

const struct counter *counter_expected(const struct counters *counters,
				       const struct catalogue_name *row)
{
	return counter_named(counters, row->name) ?:
	       counter_named(counters, is_first_name(row) ? row->info->older : NULL);
}

const char *selftest_driver(const struct selftest *test)
{
	const char *driver = rdma_driver_above(test->port->driver);

	for_each(counter, &test->counters)
		driver = driver ?: rdma_driver_with(counter->name);
	return driver;
}

bool selftest_spares(const struct selftest *test, enum test_case_id trial)
{
	const struct catalogue_name *row = NULL;

	while ((row = expectation_next(row, selftest_driver(test), trial)))
		if (counter_expected(&test->counters, row))
			return false;
	return trials[trial].is_rare && test->port->pci;
}

const char *status_name(u64 status)
{
	if (status == NONE)
		return NULL;
	return completion_at(status) ? completion_at(status)->name : "a status without a name";
}

static char *status_missed(const char *what, u64 found, u64 wanted)
{
	if (wanted == NONE || found == wanted)
		return NULL;
	if (found == NONE)
		return xasprintf("the %s did not complete", what);
	if (wanted == ANY_FAILURE)
		return found == IBV_WC_SUCCESS ? xasprintf("the %s did not fail", what) : NULL;
	return xasprintf("the %s ended with %s, not %s", what, status_name(found),
			 status_name(wanted));
}

char *outcome_missed(enum test_case_id trial, const struct outcome *outcome)
{
	if (outcome->unknown)
		return xstrdup(outcome->unknown);
	if (trial == TEST_OVERFLOW && !outcome->overflowed)
		return xstrdup("no IBV_EVENT_CQ_ERR came");
	return status_missed("request", outcome->send, trials[trial].send) ?:
	       status_missed("receive", outcome->receive, trials[trial].receive);
}
