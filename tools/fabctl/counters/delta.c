// SPDX-License-Identifier: GPL-2.0
/* How a sample differs from the one before. */

#include <string.h>

#include "counters/delta.h"

/* A set loses its pid when the thread that made it ends. */
static bool same_scope(struct scope before, struct scope now)
{
	if (now.type == SCOPE_PROCESS && !now.number)
		before.number = 0;
	return !scope_order(before, now);
}

/*
 * The kernel's sum for a port lacks a bound set whose query fails, and has it again at the
 * next read. That return is no new count. Other sources fall only when they are cleared.
 */
static void set_previous(struct series *series, const struct series *before)
{
	bool is_sum = series->source == SOURCE_RDMA && !is_level(series);

	series->compared = true;
	series->previous = before->value;
	if (before->peak && series->value >= before->peak)
		series->previous = before->peak;
	if (is_sum && series->value < before->value)
		series->peak = before->value;
}

/* Optional counters come and go, so @position is only where the search starts. */
static void compare_series(struct series *series, const struct counter_port *old, size_t position)
{
	for (size_t i = 0; i < old->nr_series && !series->compared; i++) {
		const struct series *before = &old->series[(position + i) % old->nr_series];

		if (!strcmp(before->name, series->name) &&
		    same_scope(before->scope, series->scope))
			set_previous(series, before);
	}

	/* A new set has counted from zero. */
	series->compared |= series->scope.type == SCOPE_PROCESS;
}

static void compare_port(struct counter_port *port, const struct counter_port *old)
{
	if (old && old->index != port->index) {
		port->status = PORT_RESET;
	} else if (!old || !(port_was_read(old) || old->nr_series)) {
		port->status = PORT_NEW;
	} else {
		port->seconds = port->time - old->time;
		for (size_t i = 0; i < port->nr_series; i++)
			compare_series(&port->series[i], old, i);
	}
}

static void keep_last_values(struct counter_port *port, const struct counter_port *old)
{
	port->time = old->time;
	for (size_t i = 0; i < old->nr_series; i++)
		port_add_series(port, old->series[i]);
}

/* A port is named as gone in one sample, and then forgotten. */
static void add_gone_ports(struct sample *sample, const struct sample *previous)
{
	for (size_t i = 0; i < previous->nr_ports; i++) {
		const struct counter_port *old = &previous->ports[i];

		if (old->status == PORT_GONE || sample_find_port(sample, old))
			continue;
		sample_add_like(sample, old)->status = PORT_GONE;
	}
}

void delta_compare(struct sample *sample, const struct sample *previous)
{
	for (size_t i = 0; i < sample->nr_ports; i++) {
		struct counter_port *port = &sample->ports[i];
		const struct counter_port *old = sample_find_port(previous, port);

		if (port->status == PORT_OK)
			compare_port(port, old);
		else if (port->status == PORT_FAILED && old && old->index == port->index)
			keep_last_values(port, old);
	}
	add_gone_ports(sample, previous);
}
