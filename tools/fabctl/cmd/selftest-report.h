/* SPDX-License-Identifier: GPL-2.0 */
/* The report of fabctl selftest. */
#ifndef FABCTL_CMD_SELFTEST_REPORT_H
#define FABCTL_CMD_SELFTEST_REPORT_H

#include "check/selftest.h"

void selftest_print(const struct selftest *test, const struct selftest_proof *proof);

#endif
