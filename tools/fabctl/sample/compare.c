// SPDX-License-Identifier: GPL-2.0
/* How a port differs from its earlier view: its counters, its QPs, or all of it. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "host/file.h"
#include "host/signals.h"
#include "sample/compare.h"
#include "sample/reconfig.h"

#define GONE	"the device has gone"

/* Counters come and go, so @position is only where the search starts. */
static const struct counter *counter_before(const struct counters *before, const char *name,
					size_t position)
{
	for (size_t i = 0; i < before->count; i++) {
		const struct counter *old = &before->items[(position + i) % before->count];

		if (!strcmp(old->name, name))
			return old;
	}
	return NULL;
}

/*
 * A counter that fell was cleared, has wrapped or has dipped, and nothing tells which. The sum
 * of an RDMA port dips while a bound set is released or cannot be read, so its return to where
 * it was is no rise either.
 */
static void subtract(struct counter *counter, const struct counter *old, enum counter_source source)
{
	counter->change = NONE;
	counter->peak = 0;
	if (!old || counter->total == NONE || old->total == NONE)
		return;
	if (source == SOURCE_RDMA && counter->total < MAX(old->total, old->peak))
		counter->peak = MAX(old->total, old->peak);
	if (counter->total < old->total || counter_is_saturated(source, old))
		return;
	counter->change = counter->total - (old->peak && !counter->peak ? old->peak : old->total);
}

void counters_compare(struct counters *counters, const struct counters *before,
		      enum counter_source source)
{
	if (counters->unknown) {
		enum cause cause = counters->cause;
		char *why = counters->unknown;

		counters->unknown = NULL;
		record_free(&counters_record, counters);
		record_copy(&counters_record, counters, before);
		free(counters->unknown);
		counters->unknown = why;
		counters->cause = cause;
		return;
	}
	if (!before->time || before->time > counters->time)
		return;
	counters->span = MAX(counters->time - before->time, 1);
	for_each(counter, counters) {
		const struct counter *old = counter_before(before, counter->name,
							   counter - counters->items);

		subtract(counter, old, source);
		if (counter->change && counter->change != NONE)
			counter->age = 0;
		else
			counter->age = !old || old->age == NONE ? NONE : old->age + counters->span;
	}
}

/* Numbers are given out again. */
static const struct qp *qp_before(const struct qp_list *before, const struct qp *qp)
{
	const struct qp *old = qp_find(before, qp->number);

	if (!old || old->gone || (old->pid != qp->pid && qp->pid != NONE))
		return NULL;
	return old->remote == qp->remote || old->state < QP_RTR ? old : NULL;
}

/* What it sends moves its sequence number whether or not anything arrives. */
static bool was_answered(const struct qp *qp, const struct qp *old)
{
	return old->state >= QP_RTR &&
	       (qp->receive_psn != old->receive_psn ||
		(old->state == QP_RTS && qp->path && old->path &&
		 qp->path->acknowledged != old->path->acknowledged));
}

static void inherit(struct qp *qp, const struct qp *old)
{
	qp->young = old->young;
	qp->worked = old->worked || was_answered(qp, old);
	qp->busy = qp->send_psn != old->send_psn || qp->receive_psn != old->receive_psn;
	qp->just_failed = qp_is_in_error(qp) && !qp_is_in_error(old);
	qp->pid = old->pid;
	qp->peer = qp->peer ?: copy_string(old->peer);
	if (!qp->path && old->path) {
		qp->path = xcalloc(1, sizeof(*qp->path));
		*qp->path = *old->path;
	}
}

static void keep_process(struct qp_list *list, const struct qp_list *before, u64 pid)
{
	const struct process *process = process_find(&before->processes, pid);

	if (process && !process_find(&list->processes, pid))
		record_copy(&process_record, list_add(&list->processes), process);
}

void qps_compare(struct qp_list *list, const struct qp_list *before)
{
	struct qp_list present = *list;

	if (list->unknown || before->unknown)
		return;
	for_each(qp, list) {
		const struct qp *old = qp_before(before, qp);

		if (old) {
			inherit(qp, old);
			keep_process(list, before, qp->pid);
		} else {
			qp->young = true;
			qp->busy = true;
			qp->just_failed = qp_is_in_error(qp);
		}
	}
	for_each(old, before) {
		struct qp *gone;

		present.items = list->items;
		if (old->gone || old->state < QP_RTR || qp_find(&present, old->number))
			continue;
		gone = list_add(list);
		record_copy(&qp_record, gone, old);
		gone->gone = true;
		gone->just_failed = false;
		keep_process(list, before, old->pid);
	}
	qp_list_sort(list);
}

static bool is_on_function(const struct port *old, const struct port *port)
{
	return old->number == port->number && !strcmp(old->pci ?: "", port->pci ?: "");
}

/* Subfunctions share the PCI address of their parent, and a device in software has none. */
struct port *port_before(const struct ports *before, const struct port *port)
{
	struct port *by_name = NULL, *by_address = NULL;

	for_each(old, before) {
		if (!is_on_function(old, port))
			continue;
		if (!old->gone && old->index == port->index)
			return old;
		if (old->is_virtual != port->is_virtual)
			continue;
		if (!strcmp(old->device, port->device))
			by_name = old;
		else if (!port->is_virtual && (port->pci || same_string(old->netdev, port->netdev)))
			by_address = old;
	}
	return by_name ?: by_address;
}

/* A bond's rate is the sum of its members'. */
static u64 best_rate(const struct port *port, const struct port *before)
{
	bool is_rebonded = !port->link.unknown && !before->link.unknown &&
			   MAX(port->link.lowers.count, 1) != MAX(before->link.lowers.count, 1);

	return MAX(is_rebonded ? 0 : before->best_mbits, port->rate.unknown ? 0 : port->rate.mbits);
}

/* Only the counters of devlink and of PCIe outlast a recovery. A route goes with its link. */
static void port_compare(struct port *port, const struct port *before)
{
	port->best_mbits = best_rate(port, before);
	port->reloaded = !before->gone && before->index != port->index;
	port->link.default_route |= before->link.default_route && !link_is_up(&port->link);
	for (enum counter_source source = 0; source < SOURCES; source++)
		if (before->device && (source == SOURCE_DEVLINK || source == SOURCE_KERNEL ||
				       !(before->gone || port->reloaded)))
			counters_compare(&port->counters[source], &before->counters[source],
					 source);
}

void ports_compare(struct ports *ports, const struct ports *before)
{
	static const struct port unseen = { .gone = true };

	for_each(port, ports)
		port_compare(port, port_before(before, port) ?: &unseen);
}

static void say_gone(char **unknown)
{
	free(*unknown);
	*unknown = xstrdup(GONE);
}

/* When a NIC's ports are bonded, or no longer, other devices take the place of theirs. */
static bool is_still_there(const struct ports *ports, const struct ports *before,
			   const struct port *old)
{
	for_each(port, ports)
		if (!port->gone && (port_before(before, port) == old ||
				    (ports_share_nic(port, old) && !port->is_virtual &&
				     (port->link.lowers.count > 1 || old->link.lowers.count > 1))))
			return true;
	return false;
}

/* Virtual functions go to guests and containers all the time. */
static void add_gone(struct ports *ports, const struct ports *before)
{
	for_each(old, before) {
		struct port *port;

		if (old->is_virtual || is_still_there(ports, before, old))
			continue;
		port = list_add(ports);
		record_copy(&port_record, port, old);
		port->qps.stale = port->gone;
		port->gone = true;
		port->hung = false;
		port->reloaded = false;
		port->reconfig.changes = 0;
		say_gone(&port->link.unknown);
		say_gone(&port->rate.unknown);
		for (enum counter_source source = 0; source < SOURCES; source++)
			say_gone(&port->counters[source].unknown);
		for_each(qp, &port->qps) {
			qp->gone = true;
			qp->just_failed = false;
		}
	}
}

void sample_compare(struct host_sample *sample, const struct ports *before)
{
	ports_compare(&sample->ports, before);
	for_each(port, &sample->ports)
		reconfig_compare(sample, port, port_before(before, port));
	add_gone(&sample->ports, before);
}
