/* SPDX-License-Identifier: GPL-2.0 */
/* fabctl counters: a sample as rows, and the two reports of those rows. */
#ifndef FABCTL_COUNTERS_COUNTERS_H
#define FABCTL_COUNTERS_COUNTERS_H

#include <stdio.h>

#include "host/port.h"

enum port_status {
	PORT_OK,
	PORT_NEW,		/* read, but with nothing to compare with */
	PORT_RESET,		/* read, but its driver has registered it anew */
	PORT_NO_COUNTERS,
	PORT_FAILED,
	PORT_GONE,
};

/* A counter, with what a report says about it. It borrows from the sample. */
struct counter_row {
	const struct port *port;
	const struct counter *counter;
	const struct counters *reading;		/* that has the counter */
	enum counter_source source;
	const char *name;			/* without "NETDEV/" */
	const struct counter_info *info;	/* or NULL */
	const struct counter_set *set;		/* or NULL */
	const char *member;			/* of a bond, or NULL */
	int priority;				/* or -1 */
};

struct counter_rows {
	struct counter_row *items;
	size_t count;
};

/* Returns the rows of all the @ports in their order, with those of failed readings. */
struct counter_rows counter_rows(const struct ports *ports);
/* Returns the member of a bond that a @counter of the link or the kernel belongs to, or NULL. */
const char *counter_member(const struct port *port, const struct counter *counter);
/* Orders rows of one port by the part of its traffic that they count. */
int counter_scope_order(const struct counter_row *a, const struct counter_row *b);

/* Returns the RDMA counters, or the link's if the driver has none, as qedr has not. */
const struct counters *port_main_counters(const struct port *port);
/* With @compared, the port is expected to have changes. */
enum port_status port_status(const struct port *port, bool compared);
/* Returns what is missing of a port that was read and why, to be freed; or NULL. */
char *port_unread(const struct port *port);
/* Was the port read, and its link asked for its state? */
bool port_has_link(const struct port *port);

static inline bool port_was_read(const struct port *port)
{
	return port_status(port, false) == PORT_OK;
}

static inline bool row_is_level(const struct counter_row *row)
{
	return row->info && row->info->level;
}

struct counters_style {
	bool changes;		/* show what moved, and not the totals */
	bool all;		/* also show what is zero or did not move */
	bool by_process;
	bool first;		/* this is the run's first report */
};

void counters_print(const struct ports *ports, const struct counters_style *style);
/* Writes the @ports in Prometheus's text format. */
void counters_write_metrics(FILE *stream, const struct ports *ports);

#endif
