// SPDX-License-Identifier: GPL-2.0
/* The same steps run in workers for the roce commands, and in place inside the doctor's worker. */

#include <poll.h>
#include <stdlib.h>

#include "kernel/roce-workers.h"
#include "lib/clock.h"

/* A hang is seen within seconds. This is for a host with a great many ports that do answer. */
#define DEADLINE_SECONDS	60
#define POLL_MILLISECONDS	100

static void run_in_process(const struct errand *errand)
{
	for (const struct errand_step *step = errand->steps; step->record; step++)
		step->read(errand->subject, errand->context);
}

void roce_workers_run(struct errands *errands, double patience, double seconds)
{
	if (patience > ROCE_IN_PROCESS) {
		errands->patience = patience;
		errands_run(errands, monotonic_time() + seconds + DEADLINE_SECONDS);
	} else {
		for_each(errand, errands)
			run_in_process(errand);
	}
	free(errands->items);
	*errands = (struct errands){};
}

void roce_worker_run(struct errand errand, double patience, double seconds)
{
	struct errands errands = {};

	*list_add(&errands) = errand;
	roce_workers_run(&errands, patience, seconds);
}

void roce_wait_for_rtnl(double seconds)
{
	double end = monotonic_time() + seconds;
	static bool was_in_vain;

	while (!was_in_vain && errand_blocked(NULL, ERRAND_RTNL)) {
		poll(NULL, 0, POLL_MILLISECONDS);
		was_in_vain = monotonic_time() >= end;
	}
}
