/* SPDX-License-Identifier: GPL-2.0 */
/* The counter sets to which a port's QPs are bound. */
#ifndef FABCTL_KERNEL_COUNTER_SETS_H
#define FABCTL_KERNEL_COUNTER_SETS_H

#include "kernel/hw-counters.h"

struct counter_set {
	u64 id;
	u64 pid;		/* NONE unless it is known to be one process's */
	char *command;		/* or NULL */
	bool by_hand;
	struct {
		u32 *items;
		size_t count;
	} qps;
	struct hw_counters counters;
};

struct counter_sets {
	char *unknown;		/* why they cannot be read */
	bool is_auto;		/* the kernel binds new QPs, and nobody else may */
	bool auto_pid;		/* it gives each thread a set */
	struct counter_set *items;
	size_t count;
};

/* It costs a firmware command for each set, and for each QP that was bound by hand. */
struct counter_sets counter_sets_read(const struct host_port *port);
/* The same without the sets, which costs none */
struct counter_sets counter_sets_mode(const struct host_port *port);
void counter_sets_free(struct counter_sets *sets);

/*
 * Bind a QP to the set of that @id or, if it is NONE, to a new one. A set ends with
 * its last QP. Gives NULL, or why it failed.
 */
char *counter_set_bind(const struct host_port *port, u32 qp, u64 *id);
struct hw_counters counter_set_read(const struct host_port *port, u32 id);

#endif
