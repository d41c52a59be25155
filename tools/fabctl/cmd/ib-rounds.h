/* SPDX-License-Identifier: GPL-2.0 */
/* The rounds of ib apply and ib verify. */
#ifndef FABCTL_CMD_IB_ROUNDS_H
#define FABCTL_CMD_IB_ROUNDS_H

#include "cmd/ib.h"

/* Sweep the fabric in that @mode, and report: once, or for ever with a @pause in seconds. */
int ib_run_rounds(const struct args *args, struct ib_sweep_mode mode, double pause);

#endif
