// SPDX-License-Identifier: GPL-2.0
/* The failures that the self-test provokes. The catalogue says which counters each should move. */

#include "selftest/selftest.h"

const struct test_case test_cases[TEST_CASES] = {
	[TEST_CONTROL] = { "control", "a plain send", IBV_WC_SUCCESS, IBV_WC_SUCCESS },
	[TEST_RETRIES] = {
		"retries-exhausted", "a send that is never answered", IBV_WC_RETRY_EXC_ERR, NONE
	},
	[TEST_NOT_READY] = {
		"not-ready", "a receive that is posted late", IBV_WC_SUCCESS, IBV_WC_SUCCESS
	},
	[TEST_RNR_RETRIES] = {
		"rnr-retries-exhausted", "a send that finds no receive buffer",
		IBV_WC_RNR_RETRY_EXC_ERR, NONE
	},
	[TEST_RKEY] = { "bad-rkey", "a write with a wrong rkey", IBV_WC_REM_ACCESS_ERR, NONE },
	[TEST_LKEY] = { "bad-lkey", "a send with a wrong lkey", IBV_WC_LOC_PROT_ERR, NONE },
	[TEST_RECEIVE_LKEY] = {
		"bad-receive-lkey", "a receive with a wrong lkey",
		IBV_WC_REM_OP_ERR, IBV_WC_LOC_PROT_ERR
	},
	[TEST_SHORT_RECEIVE] = {
		"short-receive", "a receive that is too short", ANY_FAILURE, IBV_WC_LOC_LEN_ERR
	},
	[TEST_INVALID] = {
		"invalid-request", "a write to a QP that allows no writes", IBV_WC_REM_INV_REQ_ERR,
			   NONE
	},
	[TEST_TOO_LONG] = {
		"too-long", "a write that is longer than the port allows",
		IBV_WC_LOC_LEN_ERR, NONE, .is_rare = true
	},
	[TEST_OPCODE] = {
		"bad-opcode", "an operation that RC does not have",
		IBV_WC_LOC_QP_OP_ERR, NONE, .is_rare = true
	},
	[TEST_WINDOW] = {
		"bad-window", "a memory window that is bound twice",
		IBV_WC_MW_BIND_ERR, NONE, .is_rare = true
	},
	[TEST_OVERFLOW] = { "cq-overflow", "more completions than the CQ holds", NONE, NONE },
	[TEST_FLUSH] = {
		"flush", "a QP that is stopped with work outstanding",
		IBV_WC_WR_FLUSH_ERR, IBV_WC_WR_FLUSH_ERR
	},
};

/* By signal, which puts the specific counters before the sums; those without one come last. */
static bool comes_before(const struct catalogue_name *a, const struct catalogue_name *b)
{
	int order = ORDER(a->signal ?: SIGNALS, b->signal ?: SIGNALS);

	return order ? order < 0 : a < b;
}

const struct catalogue_name *expectation_next(const struct catalogue_name *last,
					      const char *driver, enum test_case_id id)
{
	const struct catalogue_name *next = NULL;

	if (id == TEST_CONTROL)
		return NULL;
	for_each(entry, catalogue_names())
		if (entry->test == id && same_string(entry->info->group->driver, driver) &&
		    (!last || comes_before(last, entry)) && (!next || comes_before(entry, next)))
			next = entry;
	return next;
}
