// SPDX-License-Identifier: GPL-2.0
/* What the doctor could not see of a port, so that no silence is taken for health. */

#include <stdlib.h>

#include "doctor/rules.h"

static void unseen(struct port_report *report, const char *what, const char *why)
{
	if (why)
		list_add(&report->unseen, xstrdup(what), xstrdup(why));
}

static bool is_saturated(const struct port *port, enum signal signal)
{
	for_each(counter, &port->counters[SOURCE_LINK])
		if (counter_is_saturated(SOURCE_LINK, counter) &&
		    signal_named(SOURCE_LINK, counter_name(counter))->signal == signal)
			return true;
	return false;
}

/* mlx5 then shows no counter of it. */
static bool is_unpaused(const struct symptoms *seen)
{
	const struct roce_link *link = seen->link;

	return link && !link->pfc.unknown && !link->pause.unknown && !link->pfc.priorities &&
	       !link->pause.rx;
}

static void find_lacking(const struct symptoms *seen, struct port_report *report)
{
	const struct port *port = seen->port;
	const struct signal_value *of = seen->values->of;
	bool is_ethernet = port->layer == LAYER_ETHERNET;
	const struct {
		const char *what;
		enum signal signal;
		enum counter_source source;
		bool matters;
	} kinds[] = {
		{ "loss", SIGNAL_TIMEOUTS, SOURCE_RDMA, true },
		{ "exhausted retries", SIGNAL_EXHAUSTED, SOURCE_RDMA,
		  of[SIGNAL_REQUEST_ERRORS].total == NONE },
		{ "missing receive buffers", SIGNAL_PEER_NOT_READY, SOURCE_RDMA, true },
		{ "bad requests", SIGNAL_OWN_MISTAKES, SOURCE_RDMA, true },
		{ "ECN", SIGNAL_CNPS_HANDLED, SOURCE_RDMA, is_ethernet },
		{ "pauses", SIGNAL_PAUSED, SOURCE_LINK, is_ethernet && !is_unpaused(seen) },
		{ "damaged packets", SIGNAL_DAMAGED, SOURCE_LINK, true },
		{ "symbol errors", SIGNAL_SYMBOLS, SOURCE_LINK },
		{ "flaps", SIGNAL_FLAPS, SOURCE_LINK },
		{ "link recoveries", SIGNAL_RECOVERIES, SOURCE_LINK },
		{ "link integrity errors or overruns", SIGNAL_LINK_FAULTS, SOURCE_LINK },
		{ "waits for credits", SIGNAL_WAITS, SOURCE_LINK },
		{ "discards", SIGNAL_UNSENT, SOURCE_LINK },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const struct counters *counters = &port->counters[kinds[i].source];
		const char *why = NULL;

		if (is_saturated(port, kinds[i].signal))
			why = "the counter is stuck at its maximum until 'perfquery -R' clears it";
		else if (kinds[i].matters && of[kinds[i].signal].total == NONE)
			why = counters->unknown ?: counters->refused ?:
			      kinds[i].source == SOURCE_LINK &&
							 port_is_elsewhere(port) ? ELSEWHERE :
			      "this driver has no counter";
		unseen(report, kinds[i].what, why);
	}
	if (is_unpaused(seen) && of[SIGNAL_PAUSED].total == NONE)
		unseen(report, "pauses", "flow control is off");
	if (!port->counters[SOURCE_RDMA].unknown && !port->counters[SOURCE_RDMA].span)
		unseen(report, "changes of its counters", "there is only one sample of them");
}

static bool shows_none(const struct qp_list *list, const struct process *process)
{
	for_each(qp, list)
		if (qp->pid == process->pid)
			return false;
	return true;
}

/* Most programs open every device to choose among them, so this is only said on mlx5. */
static void find_hidden_users(const struct symptoms *seen, struct port_report *report)
{
	const struct qp_list *list = &seen->port->qps;
	bool peerless = false;
	size_t count = 0;

	unseen(report, "QPs", list->unknown);
	if (list->unknown)
		return;
	for_each(process, &list->processes)
		count += shows_none(list, process);
	if (count && !list->omitted && !same_string(list->no_path, NOT_SHOWN))
		unseen(report, "DEVX QPs",
		       "a process has the device open and shows none, as UCX does");
	if (list->hidden)
		unseen(report, "some processes", "they are in another pid namespace");
	for_each(qp, list)
		peerless |= qp->remote != NONE && !qp->peer;
	if (peerless)
		unseen(report, "peers' addresses", list->no_path);
}

void find_blind_spots(const struct symptoms *seen, struct port_report *report)
{
	const struct port *port = seen->port;

	if (port->hung || port->gone || !link_is_up(&port->link))
		return;
	find_lacking(seen, report);
	find_hidden_users(seen, report);
	unseen(report, "the rate", port->rate.unknown);
	unseen(report, "the firmware's health", port->counters[SOURCE_DEVLINK].unknown);
	unseen(report, "PCIe", port->bus.unknown);
	if (seen->sample->host.has_gpu && !port->bus.unknown && !port->bus.acs_known)
		unseen(report, "ACS", NEEDS_ROOT);
	if (port->layer == LAYER_ETHERNET && port->pci)
		unseen(report, "PFC",
		       seen->link ? seen->link->pfc.unknown : seen->sample->roce.unknown);
}
