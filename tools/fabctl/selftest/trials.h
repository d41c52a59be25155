/* SPDX-License-Identifier: GPL-2.0 */
/* The failures that the self-test provokes, and the counters that each should move. */
#ifndef FABCTL_SELFTEST_TRIALS_H
#define FABCTL_SELFTEST_TRIALS_H

#include <infiniband/verbs.h>

#include "catalogue/catalogue.h"

enum trial_id {
	TRIAL_CONTROL,		/* a plain, empty send, without which no other is tried */
	TRIAL_RETRIES,
	TRIAL_NOT_READY,
	TRIAL_RNR_RETRIES,
	TRIAL_RKEY,
	TRIAL_LKEY,
	TRIAL_RECEIVE_LKEY,
	TRIAL_SHORT_RECEIVE,
	TRIAL_INVALID,
	TRIAL_TOO_LONG,
	TRIAL_OPCODE,
	TRIAL_WINDOW,
	TRIAL_OVERFLOW,
	TRIAL_FLUSH,
	TRIALS
};

#define FIRST_FAILURE	(TRIAL_CONTROL + 1)
#define ANY_FAILURE	(NONE - 1)

struct trial {
	const char *name;
	const char *what;
	/* The statuses which prove that it happened; NONE where no completion is awaited */
	u64 send, receive;
	bool is_rare;		/* among programs, so a NIC is spared it unless it has a counter */
};

struct expectation {
	enum trial_id trial;
	const char *driver;	/* NULL ends the table */
	const char *name;
	const char *older;	/* its name on older kernels, or NULL */
	bool of_port;		/* it is no QP's, so a set may not have it */
};

extern const struct trial trials[TRIALS];
extern const struct expectation expectations[];

/* The next after @last, or for NULL the first, of that @driver and @trial; then NULL */
const struct expectation *expectation_next(const struct expectation *last, const char *driver,
					   enum trial_id trial);

#endif
