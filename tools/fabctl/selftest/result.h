/* SPDX-License-Identifier: GPL-2.0 */
/* What a self-test saw, as plain data. As in host/roce.h, @unknown says why a reading failed. */
#ifndef FABCTL_SELFTEST_RESULT_H
#define FABCTL_SELFTEST_RESULT_H

#include "host/port.h"
#include "selftest/trials.h"

/* What became of one trial */
struct outcome {
	char *unknown;
	u64 send, receive;	/* the statuses, or NONE */
	u64 vendor_error;	/* of the first of them that failed, or NONE */
	bool overflowed;	/* IBV_EVENT_CQ_ERR came */
	/* With their changes, of which one that fell has NONE */
	struct counters port;
	struct counters set;	/* of its own; unknown if it had none */
};

/* A read of fabctl's that no NIC is known to have answered */
enum read_id {
	READ_QP_DUMP,
	READ_DEVX_PRIORITIES,
	READ_DEVX_PARAMETERS,
	READ_VENDOR_DCQCN,
	READ_PCIE_STALLS,
	READ_FEC,
	READ_AER,
	READS
};

struct attempt {
	char *unknown;		/* NULL if it worked */
};

struct sweep_cost {
	char *unknown;
	u64 files;
	u64 sysfs, netlink;	/* microseconds for all counters */
};

struct module {
	char *name;
	char *origin;
	char *version;		/* or NULL */
};

struct versions {
	char *kernel, *machine;
	char *subsystem;	/* PCI's vendor and device, or NULL */
	struct {
		struct module *items;
		size_t count;
	} modules;
};

struct selftest {
	const struct port *port;
	struct counters counters;		/* the port's, at the start */
	struct versions versions;
	struct outcome outcomes[TEST_CASES];
	struct counters idle[2];		/* their changes just before and after the failures */
	struct sweep_cost sweep;
	struct attempt reads[READS];
};

extern const struct record outcome_record, attempt_record, sweep_cost_record;

void selftest_free(struct selftest *test);

/* Or NULL */
const struct counter *counter_expected(const struct counters *counters,
				       const struct catalogue_name *row);
/* The catalogue's name for the port's driver, or NULL */
const char *selftest_driver(const struct selftest *test);
bool selftest_spares(const struct selftest *test, enum test_case_id trial);
/* NULL if the @outcome is what the @trial was to provoke, or else why not, to be freed */
char *outcome_missed(enum test_case_id trial, const struct outcome *outcome);
/* As "IBV_WC_SUCCESS"; NULL for NONE */
const char *status_name(u64 status);

#endif
