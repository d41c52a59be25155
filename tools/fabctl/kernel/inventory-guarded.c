// SPDX-License-Identifier: GPL-2.0
/* Listing the RDMA devices takes a lock that all of them share, and so can block. */

#include "kernel/inventory-guarded.h"
#include "kernel/worker.h"
#include "lib/clock.h"

#define DEADLINE_SECONDS	45

struct inventory_reading {
	char *unknown;
	struct inventory inventory;
};

static const struct record inventory_reading = READING(inventory_reading,
	{ "inventory", OF(inventory_reading, inventory), MEMBER_LIST,
	  .record = &host_port_record });

static void read_inventory(void *subject, const void *context)
{
	struct inventory_reading *reading = subject;

	reading->unknown = inventory_list(&reading->inventory);
}

char *inventory_list_guarded(struct inventory *inventory)
{
	static const struct worker_step steps[] = {
		{ &inventory_reading, 0, read_inventory, "devices" }, {}
	};
	struct inventory_reading reading = {};
	struct worker worker = { &reading, steps };

	workers_run(&(struct workers){ &worker, 1 }, monotonic_time() + DEADLINE_SECONDS);
	*inventory = reading.inventory;
	return reading.unknown;
}
