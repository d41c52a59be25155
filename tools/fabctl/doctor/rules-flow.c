// SPDX-License-Identifier: GPL-2.0
/* The doctor's rules for pauses, congestion and loss. A comparison with NAN is false. */

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "doctor/rules.h"
#include "roce/path.h"
#include "roce/settings.h"

/* Shares of the interval */
#define NOTABLY_PAUSED	0.1
#define MUCH_PAUSING	0.2
#define MOSTLY_PAUSED	0.5
#define ALWAYS_PAUSED	0.8
/* Shares of the port's rate */
#define NEARLY_NOTHING	0.01
#define LINE_RATE	0.8

#define LEAST_LOSSES	2	/* one stray event is no finding */
#define RARE_LOSS	0.001	/* of the packets, where lossy is meant */
#define LOSSES_PER_RNR	16	/* the packets that follow a refused one are out of sequence */

double share_of(const struct signal_values *values, enum signal signal)
{
	double share = signal_rate(&values->of[signal]) / 1e6;

	return share > 1 ? 1 : share;
}

double gbits_of(const struct signal_values *values, enum signal signal)
{
	enum signal of_netdev = signal == SIGNAL_SENT_BYTES ? SIGNAL_NETDEV_SENT :
							      SIGNAL_NETDEV_RECEIVED;

	return signal_rate(&values->of[values->of[signal].change == NONE ? of_netdev : signal]) *
	       8 / 1e9;
}

/* What share of the port's rate so many bytes in a second are */
static double load(const struct symptoms *seen, double bytes)
{
	const struct port_rate *rate = &seen->port->rate;

	return rate->unknown || !rate->mbits ? NAN : bytes * 8 / 1e6 / rate->mbits;
}

static double rate_of(const struct symptoms *seen, enum signal signal)
{
	return signal_rate(&seen->values->of[signal]);
}

/* NONE for global pause */
static u64 most_paused(const struct symptoms *seen, enum signal signal)
{
	const struct signal_value *value = &seen->values->of[signal];

	for (u64 i = 0; i < PRIORITIES; i++)
		if (value->by_priority[i] == value->change)
			return i;
	return NONE;
}

static void say_short_stall(struct diagnosis *diagnosis)
{
	say(diagnosis, "This host stalled for most of the time that the stall watchdog allows.");
	downgrade(diagnosis, SEVERITY_WARNING, 0, diagnosis->advice);
}

/* At line rate, pauses only say that more is sent than the link can carry. */
void host_stall(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	double pausing = share_of(seen->values, SIGNAL_PAUSING);
	bool is_full = load(seen, rate_of(seen, SIGNAL_RECEIVED_BYTES)) >= LINE_RATE ||
		       load(seen, rate_of(seen, SIGNAL_PRIORITY_RECEIVED)) >= LINE_RATE;

	if (moved(seen, SIG(STORMS)))
		say(diagnosis,
		    "This host took nothing from its NIC for so long that the stall watchdog fired.");
	else if (pausing >= MUCH_PAUSING && !is_full)
		say(diagnosis,
		    "This host cannot take what arrives, and paused the switch for %.0f%% of the time.",
		    100 * pausing);
	else if (moved(seen, SIG(STALLS)))
		say_short_stall(diagnosis);
	else
		return;
	if (moved(seen, SIG(BUS_STALLS)))
		say(diagnosis, "The NIC waits for PCIe.");
	if (bus_bottleneck(&seen->port->bus, seen->port->rate.mbits))
		say(diagnosis, "Its PCIe link is too slow for the port.");
}

static double sent_while_paused(const struct symptoms *seen)
{
	const struct signal_value *sent = &seen->values->of[SIGNAL_PRIORITY_SENT];
	u64 priority = most_paused(seen, SIGNAL_PAUSED);

	if (priority == NONE || sent->by_priority[priority] == NONE)
		return rate_of(seen, SIGNAL_SENT_BYTES);
	return signal_rate(&(struct signal_value){ 0, sent->by_priority[priority], 0, sent->span });
}

void pause_storm(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	double paused = share_of(seen->values, SIGNAL_PAUSED), sent = sent_while_paused(seen);
	u64 priority = most_paused(seen, SIGNAL_PAUSED);

	if (paused >= ALWAYS_PAUSED && (!sent || load(seen, sent) < NEARLY_NOTHING)) {
		if (priority == NONE)
			say(diagnosis, "The switch paused this port");
		else
			say(diagnosis, "The switch paused priority %llu", priority);
		say(diagnosis, "for %.0f%% of the time, and next to nothing left.", 100 * paused);
	} else if (moved(seen, SIG(WAITS)) && !sent) {
		say(diagnosis, "The switch gave no credits, and nothing left.");
		diagnosis->advice = "Find the port of the fabric that takes nothing.";
	}
	if (diagnosis->message)
		name_stranded(seen, diagnosis);
}

void pause_without_ecn(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	double paused = share_of(seen->values, SIGNAL_PAUSED);
	const char *why;

	if (!(paused >= NOTABLY_PAUSED) || !may_use_dcqcn(seen->config) ||
	    moved(seen, SIG(SENT_BYTES)) < ROCE_IDLE_BYTES)
		return;
	if (moved(seen, SIG(CNPS_IGNORED)))
		why = "this port ignores congestion notifications: DCQCN is off";
	else if (is_counted(seen, SIGNAL_CNPS_HANDLED) && !moved(seen, SIG(CNPS_HANDLED)))
		why = "no congestion was notified: ECN is off, or others' traffic is the cause";
	else if (paused >= MOSTLY_PAUSED)
		why = "ECN does not prevent that: marking starts too late";
	else
		return;
	say(diagnosis, "The switch paused this port for %.0f%% of the time, and %s.", 100 * paused,
	    why);
	name_users(seen, diagnosis);
}

/* Those of a priority that mostly carries RDMA. TCP may well account for any others. */
static u64 discarded(const struct symptoms *seen)
{
	const u64 *bytes = seen->values->of[SIGNAL_PRIORITY_RECEIVED].by_priority;
	const u64 *discards = seen->values->of[SIGNAL_DISCARDS].by_priority;
	u64 rdma = moved(seen, SIG(RECEIVED_BYTES));
	u64 carrier = NONE;

	for (u64 i = 0; i < PRIORITIES && rdma >= ROCE_IDLE_BYTES; i++)
		if (bytes[i] != NONE && bytes[i] > rdma / 2 &&
		    (carrier == NONE || (seen->link && roce_has_pfc(seen->link, i))))
			carrier = i;
	if (carrier == NONE || discards[carrier] == NONE || bytes[carrier] / 2 >= rdma)
		return 0;
	return discards[carrier];
}

/* Timeouts alone are also what a dead peer gives. 0 if there were too few to matter. */
static u64 losses(const struct symptoms *seen, bool with_timeouts)
{
	u64 outward = moved(seen, SIG(LOST_OUTWARD) | (with_timeouts ? SIG(TIMEOUTS) : 0));
	u64 inward = moved(seen, SIG(LOST_INWARD) | SIG(DUPLICATES));
	u64 packets = moved(seen, SIG(SENT_PACKETS) | SIG(RECEIVED_PACKETS));
	u64 lost = beyond(outward, LOSSES_PER_RNR * moved(seen, SIG(PEER_NOT_READY))) +
		   beyond(inward, LOSSES_PER_RNR * moved(seen, SIG(NOT_READY))) +
		   moved(seen, SIG(UNSENT)) + discarded(seen);

	if (lost < LEAST_LOSSES ||
	    (seen->config->flow_control == FLOW_NONE && lost < packets * RARE_LOSS))
		return 0;
	return lost;
}

static bool knows_pfc(const struct symptoms *seen)
{
	return seen->link && !seen->link->pfc.unknown;
}

static u64 priority_of(const struct symptoms *seen, const struct qp *qp)
{
	if (!qp->path)
		return NONE;
	return roce_path_of_qp(seen->settings, seen->link, &(struct roce_qp_group){
		.dscp = qp->path->dscp, .sl = qp->path->sl, .gid = qp->path->gid
	}).priority;
}

static bool sends_lossy(const struct symptoms *seen, const struct qp *qp)
{
	u64 priority = priority_of(seen, qp);

	return is_in_use(seen, qp) && priority != NONE && !roce_has_pfc(seen->link, priority);
}

static bool is_busy_and_lossy(const struct symptoms *seen, const struct qp *qp)
{
	return qp->busy && sends_lossy(seen, qp);
}

static u64 stray(const struct symptoms *seen, enum signal rdma, enum signal all)
{
	const u64 *bytes = seen->values->of[all].by_priority;

	for (int i = 0; i < PRIORITIES; i++)
		if (bytes[i] == NONE)
			return NONE;
	return roce_stray_priority(seen->link->pfc.priorities, moved(seen, BIT(rdma)), bytes);
}

/* By the bytes, or else by the QPs that work */
void wrong_priority_taken(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const char *verb = "leaves";
	char *lossless;
	u64 priority;

	if (!knows_pfc(seen) || !seen->link->pfc.priorities || !losses(seen, false) ||
	    seen->config->flow_control == FLOW_NONE)
		return;
	priority = stray(seen, SIGNAL_SENT_BYTES, SIGNAL_PRIORITY_SENT);
	if (priority != NONE) {
		if (!name_qps(seen, diagnosis, sends_lossy, QPS_PRESENT))
			name_users(seen, diagnosis);
	} else if (name_qps(seen, diagnosis, is_busy_and_lossy, QPS_PRESENT)) {
		priority = priority_of(seen, diagnosis->qps.items[0]);
	} else {
		priority = stray(seen, SIGNAL_RECEIVED_BYTES, SIGNAL_PRIORITY_RECEIVED);
		verb = "arrives";
		name_users(seen, diagnosis);
	}
	if (priority == NONE)
		return;
	lossless = roce_priorities_text(seen->link->pfc.priorities);
	say(diagnosis,
	    "Packets are lost, and RDMA traffic %s on priority %llu, which has no PFC. PFC is only on %s.",
	    verb, priority, lossless);
	free(lossless);
}

void loss_without_pfc(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	if (!knows_pfc(seen) || seen->link->pfc.priorities || seen->link->pause.unknown ||
	    roce_has_pause(seen->link) || !losses(seen, false))
		return;
	say(diagnosis, "Packets are lost, and the port has neither PFC nor global pause.");
	if (seen->config->flow_control == FLOW_NONE)
		diagnosis->advice = "That is many even for lossy RoCE. Mark with ECN earlier.";
	name_users(seen, diagnosis);
}

void packet_loss(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	bool outward = moved(seen, SIG(LOST_OUTWARD) | SIG(UNSENT));
	bool inward = moved(seen, SIG(LOST_INWARD)) || discarded(seen);
	bool is_silent = false;

	for_each(earlier, &seen->report->diagnoses)
		is_silent |= earlier->rule->judge == peer_unreachable;
	if (!losses(seen, !is_silent))
		return;
	if (outward || inward)
		say(diagnosis, "Packets are lost or reordered on their way %s this port.",
		    outward && inward ? "to and from" : outward ? "from" : "to");
	else
		say(diagnosis,
		    "Requests are sent again: they or their acknowledgments are lost or late.");
	if (discarded(seen))
		say(diagnosis, "This port discards some itself.");
	else if (knows_pfc(seen) && seen->link->pfc.priorities)
		say(diagnosis, "This port has PFC, so suspect a switch that does not.");
	else
		say(diagnosis, "Nothing on this host explains it.");
	name_users(seen, diagnosis);
}

/* A receiver also answers loss with CNPs, so those that it sends prove nothing. */
void healthy_congestion(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	if (moved(seen, SIG(MARKS) | SIG(CNPS_HANDLED)) && !seen->report->diagnoses.count)
		say(diagnosis, "There is congestion, and ECN handles it. Nothing needs doing.");
}
