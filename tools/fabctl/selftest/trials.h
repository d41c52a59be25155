/* SPDX-License-Identifier: GPL-2.0 */
/* The failures that the self-test provokes, and the counters that each should move. */
#ifndef FABCTL_SELFTEST_TRIALS_H
#define FABCTL_SELFTEST_TRIALS_H

#include <infiniband/verbs.h>

#include "catalogue/catalogue.h"

#define FIRST_FAILURE	(TEST_CONTROL + 1)
#define ANY_FAILURE	(NONE - 1)

struct trial {
	const char *name;
	const char *what;
	/* The statuses which prove that it happened; NONE where no completion is awaited */
	u64 send, receive;
	bool is_rare;		/* among programs, so a NIC is spared it unless it has a counter */
};

extern const struct trial trials[TEST_CASES];

/* The next after @last, or for NULL the first, of that @driver and @trial; then NULL */
const struct catalogue_name *expectation_next(const struct catalogue_name *last,
					      const char *driver, enum test_case_id id);

#endif
