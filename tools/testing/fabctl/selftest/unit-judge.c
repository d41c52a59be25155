// SPDX-License-Identifier: GPL-2.0
/* The self-test's results and report, on outcomes that only a real NIC could produce. */

#include "selftest/selftest.h"
#include "unit.h"

#define PROTECTION	"req_local_protection"

static struct port port = {
	"rocex0c42a1b2c3d4", 1, .layer = LAYER_ETHERNET, .netdev = "enx0c42a1b2c3d4",
	.driver = "mlx5_core", .firmware = "16.35\033[2J", .board = "MT_\xc3\xa9",
	.pci = "0000:3b:00.0",
};

static struct selftest test;

static struct counters changes(const char *name, u64 change)
{
	static const char * const names[] = {
		PROTECTION, "cq_overflow", "duplicate_request", "rx_write_requests", "rnr_naks_rcvd"
	};
	struct counters counters = {};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		list_add(&counters, xstrdup(names[i]), 0, same_string(name, names[i]) ? change : 0);
	return counters;
}

static void replace(struct counters *counters, struct counters with)
{
	for_each(counter, counters)
		free(counter->name);
	free(counters->items);
	free(counters->unknown);
	*counters = with;
}

/* Every failure occurs, in a set of its own, and no counter moves. */
static void begin(void)
{
	selftest_free(&test);
	test = (struct selftest){
		&port, changes(NULL, 0), { xstrdup("6.1.0"), xstrdup("x86_64") },
		.idle = { changes(NULL, 0), changes(NULL, 0) },
	};
	for (size_t i = 0; i < TEST_CASES; i++)
		test.outcomes[i] = (struct outcome){
			NULL,
			test_cases[i].send == ANY_FAILURE ? IBV_WC_REM_OP_ERR : test_cases[i].send,
			test_cases[i].receive, NONE, i == TEST_OVERFLOW, changes(NULL, 0),
			changes(NULL, 0)
		};
}

static enum result result_of(enum test_case_id id)
{
	struct selftest_result result = selftest_judge(&test);
	enum result found = result.test_cases[id].result;

	selftest_result_free(&result);
	return found;
}

static const char *report(bool json)
{
	struct selftest_result result = selftest_judge(&test);

	capture_begin(json);
	selftest_print(&test, &result);
	selftest_result_free(&result);
	return capture_end();
}

#define NO_SET	(NONE - 1)

static void check_verdicts(void)
{
	static const struct {
		enum test_case_id id;
		enum result result;
		u64 in_set, on_port, before, after;
	} rows[] = {
		{ TEST_LKEY, RESULT_CONFIRMED, 1, 1 },
		{ TEST_LKEY, RESULT_CONFIRMED, 1, 9, 9, 9 },
		{ TEST_LKEY, RESULT_CONTRADICTED, 0, 0 },
		{ TEST_LKEY, RESULT_UNKNOWN, 0, 1 },
		{ TEST_LKEY, RESULT_UNKNOWN, 0, 0, 0, 1 },
		{ TEST_LKEY, RESULT_CONFIRMED, NO_SET, 1 },
		{ TEST_LKEY, RESULT_CONTRADICTED, NO_SET, 0 },
		{ TEST_LKEY, RESULT_UNKNOWN, NO_SET, 1, 1, 0 },
		{ TEST_LKEY, RESULT_UNKNOWN, NO_SET, 1, 0, 1 },
		{ TEST_LKEY, RESULT_UNKNOWN, NO_SET, 1, NONE, 0 },
		{ TEST_LKEY, RESULT_UNKNOWN, NO_SET, NONE },
		{ TEST_OVERFLOW, RESULT_CONFIRMED, 1, 1 },
		{ TEST_OVERFLOW, RESULT_CONFIRMED, 0, 1 },
		{ TEST_OVERFLOW, RESULT_UNKNOWN, 0, 1, 1 },
		{ TEST_OVERFLOW, RESULT_CONTRADICTED, 0, 0 },
		{ TEST_WINDOW, RESULT_ABSENT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const char *name = rows[i].id == TEST_LKEY ? PROTECTION : "cq_overflow";
		struct outcome *outcome = &test.outcomes[rows[i].id];

		printf("row %zu\n", i);
		begin();
		replace(&outcome->set,
			rows[i].in_set == NO_SET ? (struct counters){ xstrdup("no") } :
								  changes(name, rows[i].in_set));
		replace(&outcome->port, changes(name, rows[i].on_port));
		replace(&test.idle[0], changes(name, rows[i].before));
		replace(&test.idle[1], changes(name, rows[i].after));
		CHECK_EQ(result_of(rows[i].id), rows[i].result);
	}
}

static void check_failures_that_did_not_occur(void)
{
	static const u64 statuses[] = { NONE, IBV_WC_SUCCESS, IBV_WC_LOC_QP_OP_ERR, 999 };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(statuses); i++) {
		begin();
		test.outcomes[TEST_LKEY].send = statuses[i / 2];
		replace(&test.outcomes[TEST_LKEY].set, changes(PROTECTION, i % 2));
		CHECK_EQ(result_of(TEST_LKEY), RESULT_UNKNOWN);
	}
	test.outcomes[TEST_OVERFLOW].overflowed = false;
	CHECK_EQ(result_of(TEST_OVERFLOW), RESULT_UNKNOWN);
}

static void check_what_is_unread(void)
{
	begin();
	replace(&test.idle[1], (struct counters){ xstrdup("no time") });
	CHECK_EQ(result_of(TEST_LKEY), RESULT_UNKNOWN);
	replace(&test.counters, (struct counters){ xstrdup("it hung") });
	CHECK_EQ(result_of(TEST_WINDOW), RESULT_UNKNOWN);
	CHECK(strstr(report(false), "Nothing could be confirmed: it hung."));

	begin();
	CHECK(selftest_skips(&test, TEST_OPCODE) && !selftest_skips(&test, TEST_RKEY));
	list_add(&test.counters, xstrdup("local_operation_error"));
	CHECK(!selftest_skips(&test, TEST_OPCODE));
	port.driver = "hns3";
	CHECK_EQ(result_of(TEST_LKEY), RESULT_UNKNOWN);
	port.driver = "bnxt_en";
	CHECK(strstr(report(false), "  contradicted  rnr_naks_rcvd* +0\n"));
	port.driver = "mlx5_core";
}

static void check_report(void)
{
	const char *text;
	size_t column = 0;

	begin();
	replace(&test.outcomes[TEST_LKEY].set, changes("duplicate_request", 2));
	replace(&test.outcomes[TEST_OVERFLOW].port, changes("cq_overflow", 1));
	replace(&test.outcomes[TEST_OVERFLOW].set, changes("rx_write_requests", 7));
	test.outcomes[TEST_LKEY].vendor_error = 0x53;
	text = report(false);
	puts(text);
	CHECK(strstr(text, "  status        IBV_WC_LOC_PROT_ERR, vendor error 0x53\n"
			   "  contradicted  " PROTECTION "* +0\n"
			   "  also moved    duplicate_request +2\n"));
	CHECK(strstr(text, "  confirmed     cq_overflow* +1 on the port\nflush"));
	CHECK(strstr(text, "  absent        req_cqe_error: not on this driver\n"));
	CHECK(strstr(text, "without a test case: duplicate_request, rx_write_requests,\n"));
	CHECK(strstr(text, "1 confirmed, 1 contradicted, 0 unknown, 20 absent."));
	for (const char *c = text; *c; c++) {
		column = *c == '\n' ? 0 : column + 1;
		CHECK(column <= 72 && (*c == '\n' || (*c >= ' ' && *c <= '~')));
	}
	CHECK(!strstr(text, "0c42") && !strstr(text, "3b:00"));
	text = report(true);
	CHECK(!strstr(text, "0c42") && !strstr(text, "3b:00"));
	CHECK(strstr(text, "\"passed\":false"));

	replace(&test.outcomes[TEST_LKEY].set, changes(PROTECTION, 1));
	CHECK(strstr(report(true), "\"passed\":true"));
}

/* Lists the counters that a real ConnectX was measured on, with a change of 1 for those @moved. */
static struct counters connectx(const char *moved)
{
	static const char * const names[] = {
		"req_cqe_error", "req_cqe_flush_error", "req_remote_invalid_request",
		"req_remote_access_errors", "req_rnr_retries_exceeded", "local_ack_timeout_err",
		"req_transport_retries_exceeded", "rnr_nak_retry_err", "out_of_buffer",
		"resp_cqe_error", "resp_cqe_flush_error", "resp_remote_access_errors",
		"resp_local_length_error", "resp_remote_invalid_request", "resp_rnr_nak",
		"resp_local_protection",
	};
	struct counters counters = {};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		list_add(&counters, xstrdup(names[i]), 0, !!strstr(moved, names[i]));
	return counters;
}

static void measure(enum test_case_id id, const char *moved)
{
	replace(&test.outcomes[id].set, connectx(moved));
	replace(&test.outcomes[id].port, connectx(moved));
}

/* The rows are those of github.com/unionxic/rdma-fault-characterization. */
static void check_real_nic(void)
{
	begin();
	replace(&test.counters, connectx(""));
	replace(&test.idle[0], connectx(""));
	replace(&test.idle[1], connectx(""));
	for (enum test_case_id id = FIRST_FAILURE; id < TEST_CASES; id++)
		measure(id, "req_cqe_error");
	measure(TEST_RETRIES, "req_cqe_error local_ack_timeout_err req_transport_retries_exceeded");
	measure(TEST_NOT_READY, "rnr_nak_retry_err out_of_buffer");
	measure(TEST_RNR_RETRIES,
		"req_cqe_error rnr_nak_retry_err req_rnr_retries_exceeded out_of_buffer");
	measure(TEST_INVALID, "req_cqe_error req_remote_invalid_request");
	measure(TEST_RKEY, "req_cqe_error req_remote_access_errors");
	CHECK(strstr(report(true), "\"passed\":true"));
	CHECK(strstr(report(false),
		     "  absent        req_cqe_flush_error +0: a sound NIC may not count this\n"));

	measure(TEST_FLUSH, "req_cqe_flush_error");
	CHECK_EQ(result_of(TEST_FLUSH), RESULT_CONFIRMED);
	measure(TEST_RKEY, "req_cqe_error");
	CHECK_EQ(result_of(TEST_RKEY), RESULT_CONTRADICTED);

	list_add(&test.counters, xstrdup("req_local_length_error"));
	test.outcomes[TEST_TOO_LONG].send = IBV_WC_LOC_PROT_ERR;
	CHECK_EQ(result_of(TEST_TOO_LONG), RESULT_ABSENT);
	test.outcomes[TEST_TOO_LONG].send = IBV_WC_SUCCESS;
	CHECK_EQ(result_of(TEST_TOO_LONG), RESULT_UNKNOWN);
}

static void check_host_names(void)
{
	static const char * const rows[][3] = {
		{ "6.1.0-Node7+", "node7.example.org", "6.1.0-HOST+" },
		{ "6.1.0-node7.example.org", "node7.example.org", "6.1.0-HOST" },
		{ "6.1.0-59-amd64", "a", "6.1.0-59-amd64" },
		{ "6.1.0", "", "6.1.0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		char *text = selftest_hide_host(rows[i][0], rows[i][1]);

		CHECK_STR(text, rows[i][2]);
		free(text);
	}
}

int main(void)
{
	setlinebuf(stdout);
	check_verdicts();
	check_failures_that_did_not_occur();
	check_what_is_unread();
	check_report();
	check_real_nic();
	check_host_names();
	selftest_free(&test);
	return 0;
}
