/* SPDX-License-Identifier: GPL-2.0 */
/* The rounds of ib apply, ib verify and ib restore. */
#ifndef FABCTL_IB_ROUNDS_H
#define FABCTL_IB_ROUNDS_H

#include "ib/options.h"
#include "ib/rules.h"

/*
 * Sweep the fabric in the options' mode, and report: once, or for ever with a @pause
 * in seconds. @expected may be NULL.
 */
int ib_run_rounds(const struct args *args, const struct ib_expected *expected, double pause);

#endif
