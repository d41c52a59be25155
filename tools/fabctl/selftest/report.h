/* SPDX-License-Identifier: GPL-2.0 */
/* The report of fabctl selftest. */
#ifndef FABCTL_SELFTEST_REPORT_H
#define FABCTL_SELFTEST_REPORT_H

#include "selftest/rules.h"

void selftest_print(const struct selftest *test, const struct selftest_proof *proof);

#endif
