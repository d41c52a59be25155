/* SPDX-License-Identifier: GPL-2.0 */
/* What a self-test proves of each counter. */
#ifndef FABCTL_SELFTEST_RULES_H
#define FABCTL_SELFTEST_RULES_H

#include "selftest/result.h"

/* The worst last */
enum proof { PROOF_ABSENT, PROOF_CONFIRMED, PROOF_UNKNOWN, PROOF_CONTRADICTED, PROOFS };

struct counter_proof {
	const char *name;
	enum proof proof;
	bool inferred;		/* that this failure should move it */
	bool in_set;		/* or else the change is the port's */
	u64 change;		/* or NONE */
	char *why;		/* it is unknown, or NULL */
};

struct trial_proof {
	enum proof proof;	/* the worst of its counters' */
	char *missed;		/* why the failure did not occur, or NULL */
	struct {
		struct counter_proof *items;
		size_t count;
	} counters;
	struct counters others;	/* that moved too, and count no activity */
};

/* It borrows names from the test. */
struct selftest_proof {
	struct trial_proof trials[TEST_CASES];
	size_t totals[PROOFS];		/* of counters */
	const char *blind;		/* why no counter can be judged, or NULL */
	struct strings unprovoked;	/* the port's other counters */
	bool passed;			/* one is confirmed, and none is in doubt */
};

extern const char *const proof_names[PROOFS];

struct selftest_proof selftest_judge(const struct selftest *test);
void selftest_proof_free(struct selftest_proof *proof);

#endif
