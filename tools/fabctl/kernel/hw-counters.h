/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a port's hardware counters. */
#ifndef FABCTL_KERNEL_HW_COUNTERS_H
#define FABCTL_KERNEL_HW_COUNTERS_H

#include "kernel/inventory.h"

enum hw_result { HW_READ, HW_NO_COUNTERS, HW_FAILED, HW_GONE };

struct hw_counter {
	char *name;
	u64 value;
};

struct hw_counters {
	enum hw_result result;
	char *error;		/* why it failed, or why one of its files is missing */
	double time;		/* of the answer */
	struct hw_counter *items;
	size_t count;
};

struct hw_counters hw_counters_read(struct netlink *nl, const struct host_port *port);
/* The same from sysfs, one file after the other */
struct hw_counters hw_counters_sweep(const struct host_port *port);
/*
 * The standard counters in sysfs: those that are @wanted, or all if that is NULL.
 * Each costs a firmware command. HW_NO_COUNTERS if the port has none of them.
 */
struct hw_counters port_counters_read(const struct host_port *port,
				      bool (*wanted)(const char *name));
/* The device's own, which only sysfs has, @except those of which a port has the names */
struct hw_counters device_counters_read(const char *device, const struct hw_counters *except);

/* The @context is a struct hw_counters. */
void hw_counters_add(const char *name, u64 value, void *context);
const struct hw_counter *hw_counters_find(const struct hw_counters *counters, const char *name);
void hw_counters_free(struct hw_counters *counters);

#endif
