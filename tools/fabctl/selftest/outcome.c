// SPDX-License-Identifier: GPL-2.0
/* What the self-test measured: the records that carry it from the worker, and queries on it. */

#include "catalogue/completions.h"
#include "host/file.h"
#include "selftest/selftest.h"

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

const struct record probe_result_record = READING(probe_result, {});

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
	for (size_t i = 0; i < PROBES; i++)
		record_free(&probe_result_record, &test->probes[i]);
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

bool selftest_skips(const struct selftest *test, enum test_case_id id)
{
	const struct catalogue_name *row = NULL;

	while ((row = expectation_next(row, selftest_driver(test), id)))
		if (counter_expected(&test->counters, row))
			return false;
	return test_cases[id].is_rare && test->port->pci;
}

const char *selftest_status_name(u64 status)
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
	return xasprintf("the %s ended with %s, not %s", what, selftest_status_name(found),
			 selftest_status_name(wanted));
}

char *outcome_missed(enum test_case_id id, const struct outcome *outcome)
{
	if (outcome->unknown)
		return xstrdup(outcome->unknown);
	if (id == TEST_OVERFLOW && !outcome->overflowed)
		return xstrdup("no IBV_EVENT_CQ_ERR arrived");
	return status_missed("request", outcome->send, test_cases[id].send) ?:
	       status_missed("receive", outcome->receive, test_cases[id].receive);
}
