/* SPDX-License-Identifier: GPL-2.0 */
/* Running RoCE's readers and writers so that a hung NIC blocks no command. */
#ifndef FABCTL_KERNEL_ROCE_WORKERS_H
#define FABCTL_KERNEL_ROCE_WORKERS_H

#include "kernel/worker.h"

/*
 * A patience is the seconds for which a worker may sleep without waking. Settings take the
 * RTNL lock, for which NICs that are starting up queue. Nobody repeats a failed apply.
 */
#define ROCE_IN_PROCESS		0.0	/* no worker, for a caller that is one itself */
#define ROCE_READ_TIMEOUT	4.0
#define ROCE_APPLY_TIMEOUT	15.0

/* Runs the @workers and empties the list. They get that many @seconds beyond the usual deadline. */
void roce_workers_run(struct workers *workers, double timeout, double seconds);
void roce_worker_run(struct worker worker, double timeout, double seconds);

/* Wait while another run's worker is stuck on the RTNL lock, but in vain only once. */
void roce_wait_for_rtnl(double seconds);

#endif
