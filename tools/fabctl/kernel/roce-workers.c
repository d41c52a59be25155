// SPDX-License-Identifier: GPL-2.0
/* The same steps run in workers for the roce commands, and in place inside the doctor's worker. */

#include <poll.h>
#include <stdlib.h>

#include "kernel/roce-workers.h"
#include "lib/clock.h"

/* A hang is seen within seconds. This is for a host with a great many ports that do answer. */
#define DEADLINE_SECONDS	60
#define POLL_MILLISECONDS	100

static void run_in_process(const struct worker *worker)
{
	for (const struct worker_step *step = worker->steps; step->record; step++)
		step->read(worker->subject, worker->context);
}

void roce_workers_run(struct workers *workers, double timeout, double seconds)
{
	if (timeout > ROCE_IN_PROCESS) {
		workers->timeout = timeout;
		workers_run(workers, monotonic_time() + seconds + DEADLINE_SECONDS);
	} else {
		for_each(worker, workers)
			run_in_process(worker);
	}
	free(workers->items);
	*workers = (struct workers){};
}

void roce_worker_run(struct worker worker, double timeout, double seconds)
{
	struct workers workers = {};

	*list_add(&workers) = worker;
	roce_workers_run(&workers, timeout, seconds);
}

void roce_wait_for_rtnl(double seconds)
{
	double end = monotonic_time() + seconds;
	static bool was_in_vain;

	while (!was_in_vain && worker_blocks_rtnl()) {
		poll(NULL, 0, POLL_MILLISECONDS);
		was_in_vain = monotonic_time() >= end;
	}
}
