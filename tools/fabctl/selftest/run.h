/* SPDX-License-Identifier: GPL-2.0 */
/* Running a self-test. It ends in time whatever the NIC does. */
#ifndef FABCTL_SELFTEST_RUN_H
#define FABCTL_SELFTEST_RUN_H

#include "selftest/result.h"

#define SELFTEST_SECONDS	27

/* It borrows the @port. */
struct selftest selftest_run(const struct port *port, double deadline);

#endif
