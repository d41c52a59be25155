// SPDX-License-Identifier: GPL-2.0
/* The doctor's rules for requests and QPs that fail. */

#include <sys/param.h>

#include "doctor/rules.h"
#include "roce/path.h"

#define MANY_RNR	10
#define RNR_SHARE	100	/* with fewer packets for each, hardly anything else flows */
#define SLOW_RNR_US	100000
#define LEAST_TIMEOUTS	2
#define LAST_PSN	0xffffff

#define NEVER_WORKED \
	"See whether the peer's process lives. Compare GID, VLAN, partition and MTU at both " \
	"ends, and ping at full size with -M do."

void gpu_direct(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct host_facts *host = &seen->sample->host;
	const struct port_bus *bus = &seen->port->bus;
	bool is_told = is_counted(seen, SIGNAL_LOCAL_PROTECTION);
	u64 others = SIG(TIMEOUTS) | SIG(EXHAUSTED) | SIG(OWN_MISTAKES) | SIG(PEER_MISTAKES) |
		     SIGNALS_OF_RNR;

	if (!host->has_gpu || host->is_guest || (!bus->acs && !bus->translated))
		return;
	if (is_told ? !moved(seen, SIG(LOCAL_PROTECTION)) :
		      !failed_requests(seen) || lately(seen, others) != NONE)
		return;
	say(diagnosis, is_told ? "The NIC was refused access to local memory." :
				 "Work requests failed, and no counter says why.");
	if (bus->acs)
		say(diagnosis, "The bridge %s redirects by ACS,", bus->acs);
	else
		say(diagnosis, "The IOMMU translates the NIC's addresses,");
	say(diagnosis, "which can break access to a GPU's memory.");
	name_victims(seen, diagnosis);
}

static bool makes_senders_wait(const struct symptoms *seen, const struct qp *qp)
{
	return is_in_use(seen, qp) && qp->path && qp->path->rnr_microseconds >= SLOW_RNR_US;
}

/* A few at the start of a job are usual, unless each holds the sender up for long. */
static bool are_many(const struct symptoms *seen, u64 events)
{
	return events >= MANY_RNR ||
	       (events > 1 && is_counted(seen, SIGNAL_SENT_PACKETS) &&
		moved(seen, SIG(SENT_PACKETS)) < events * RNR_SHARE);
}

/* Where no counter tells, a request that fails amid refusals has run out of them. */
static u64 rnr_exhausted(const struct symptoms *seen)
{
	if (is_counted(seen, SIGNAL_RNR_EXHAUSTED))
		return moved(seen, SIG(RNR_EXHAUSTED));
	return moved(seen, SIG(PEER_NOT_READY)) && !exhausted_requests(seen) &&
	       !moved(seen, SIG(OWN_MISTAKES)) ? failed_requests(seen) : 0;
}

void receiver_not_ready(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 there = moved(seen, SIG(PEER_NOT_READY)), here = moved(seen, SIG(NOT_READY));
	bool waits_long = here > 1 && count_qps(seen, makes_senders_wait);

	if (rnr_exhausted(seen)) {
		say(diagnosis,
		    "The peer had no receive buffer through every retry (IBV_WC_RNR_RETRY_EXC_ERR).");
		diagnosis->severity = SEVERITY_ERROR;
		name_victims(seen, diagnosis);
		return;
	}
	if (are_many(seen, here) || waits_long)
		say(diagnosis, "A program here had no receive buffer %s.", how_often(here));
	if (waits_long)
		say(diagnosis,
		    "Its min_rnr_timer makes the sender wait over 100 ms each time; 12 would be 0.64 ms.");
	if (are_many(seen, there))
		say(diagnosis, "The peer had no receive buffer %s, so sending waits.",
		    how_often(there));
	if (diagnosis->message &&
	    !(waits_long && name_qps(seen, diagnosis, makes_senders_wait, QPS_PRESENT)))
		name_users(seen, diagnosis);
}

static enum answer has_received(const struct symptoms *seen)
{
	u64 signs = SIG(RECEIVED_PACKETS) | SIG(RECEIVED_BYTES) | SIG(LOST_OUTWARD) |
		    SIG(LOST_INWARD) | SIG(DUPLICATES) | SIG(PEER_NOT_READY);

	if (moved(seen, signs))
		return ANSWER_YES;
	return is_counted(seen, SIGNAL_RECEIVED_PACKETS) ? ANSWER_NO : ANSWER_UNKNOWN;
}

static bool was_connected(const struct symptoms *seen, const struct qp *qp)
{
	return is_in_use(seen, qp) || has_just_failed(seen, qp) ||
	       (qp->gone && !seen->port->qps.stale);
}

/* NCCL and UCX count their packets from 0, which is inferred to read so until one is answered. */
static bool is_unanswered(const struct qp *qp)
{
	return qp->path && qp->path->acknowledged == LAST_PSN && !qp->receive_psn;
}

/* The port's counters speak for its QPs only if it has no others. */
static enum answer path_worked(const struct symptoms *seen, const struct diagnosis *diagnosis)
{
	const struct signal_value *received = &seen->values->of[SIGNAL_RECEIVED_PACKETS];
	bool young = diagnosis->qps.count, unanswered = young, worked = false;
	size_t all = count_qps(seen, was_connected) + seen->port->qps.omitted;

	for_each(qp, &diagnosis->qps) {
		young &= (*qp)->young;
		unanswered &= is_unanswered(*qp);
		worked |= (*qp)->worked;
	}
	if (unanswered)
		return ANSWER_NO;
	if (diagnosis->qps.count && diagnosis->involvement != QPS_PRESENT &&
	    (worked || (has_received(seen) == ANSWER_YES && diagnosis->qps.count == all)))
		return ANSWER_YES;
	if (has_received(seen) == ANSWER_NO &&
	    (!received->total || (young && received->age == NONE)))
		return ANSWER_NO;
	return ANSWER_UNKNOWN;
}

static const struct roce_gid *gid_of(const struct symptoms *seen, const struct qp *qp)
{
	if (!seen->settings || !qp->path)
		return NULL;
	for_each(gid, &seen->settings->gids)
		if (gid->index == qp->path->gid)
			return gid;
	return NULL;
}

static void say_odd_path(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct qp *qp = diagnosis->qps.count ? diagnosis->qps.items[0] : NULL;
	const struct roce_gid *gid = qp ? gid_of(seen, qp) : NULL;

	if (gid && !roce_gid_is_routable(gid))
		say(diagnosis, "It sends from GID %llu, which is %s and crosses no router.",
		    gid->index, gid->version == ROCE_V1 ? "of RoCE v1" : "link-local");
	if (gid && seen->link->mtu != NONE && qp->path->mtu > roce_mtu(seen->link->mtu))
		say(diagnosis, "Its path MTU of %llu does not fit the netdev's %llu.",
		    qp->path->mtu, seen->link->mtu);
}

static void say_whether_it_worked(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 flap = lately(seen, SIGNALS_OF_FLAPS);

	diagnosis->path_worked = path_worked(seen, diagnosis);
	if (diagnosis->path_worked == ANSWER_YES) {
		say(diagnosis, "The path had worked, so the peer or the way to it has died.");
	} else if (diagnosis->path_worked == ANSWER_NO) {
		say(diagnosis, "The path never worked: the peer has not answered once.");
		diagnosis->advice = NEVER_WORKED;
	} else {
		say(diagnosis, "Whether the path ever worked is unknown.");
	}
	if (diagnosis->path_worked != ANSWER_YES)
		say_odd_path(seen, diagnosis);
	if (flap != NONE)
		say(diagnosis, "This link was down %llu s ago, which may be why.", flap / 1000);
}

/* Soft-RoCE retries for ever at a count of 7, and a NIC for half a minute. */
void peer_unreachable(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 exhausted = exhausted_requests(seen), timeouts = moved(seen, SIG(TIMEOUTS));

	if (exhausted) {
		say(diagnosis, "Retries ran out %s (IBV_WC_RETRY_EXC_ERR).", how_often(exhausted));
		name_victims(seen, diagnosis);
	} else if (timeouts >= LEAST_TIMEOUTS && has_received(seen) == ANSWER_NO &&
		   count_qps(seen, is_in_use) && !(seen->explained & EXPLAINS_SILENCE)) {
		say(diagnosis, "Requests were sent again %s, and nothing came back.",
		    how_often(timeouts));
		name_users(seen, diagnosis);
	} else {
		return;
	}
	for_each(earlier, &seen->report->diagnoses)
		if (earlier->rule->explains & EXPLAINS_SILENCE && !diagnosis->follows)
			diagnosis->follows = earlier->rule;
	if (!diagnosis->follows) {
		say_whether_it_worked(seen, diagnosis);
		return;
	}
	say(diagnosis, "That follows from %s above.", diagnosis->follows->name);
	diagnosis->advice = NULL;
}

void application_error(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 own = moved(seen, SIG(OWN_MISTAKES) | SIG(LOCAL_PROTECTION));
	u64 peers = moved(seen, SIG(PEER_MISTAKES));

	if (own)
		say(diagnosis, "A program here made a bad request %s.", how_often(own));
	if (peers)
		say(diagnosis, "A peer made a request that did not fit %s.", how_often(peers));
	if (!diagnosis->message)
		return;
	say(diagnosis, "A stale key does that, as does a wrong size, or a peer that is exiting.");
	name_victims(seen, diagnosis);
}

static bool is_old_error(const struct symptoms *seen, const struct qp *qp)
{
	return qp_is_in_error(qp) && !qp->gone && !qp->blamed && !qp->disconnected &&
	       !has_just_failed(seen, qp);
}

/* To end a connection, a program puts it in error itself, which flushes what was posted. */
void job_ended(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	u64 failures = SIGNALS_OF_FAILURE & ~(SIG(REQUEST_ERRORS) | SIG(RESPONSE_ERRORS));

	if (!moved(seen, SIG(REQUEST_FLUSHES) | SIG(RESPONSE_FLUSHES)) || failed_requests(seen) ||
	    lately(seen, failures) != NONE || count_qps(seen, is_old_error))
		return;
	say(diagnosis, "Work was flushed and none failed, as when a job ends.");
	if (!seen->port->qps.stale)
		name_victims(seen, diagnosis);
	diagnosis->has_users = diagnosis->qps.count;
	if (diagnosis->qps.count)
		diagnosis->involvement = QPS_ENDED;
}

static bool was_named(const struct symptoms *seen, const struct qp *qp)
{
	for_each(earlier, &seen->report->diagnoses)
		for_each(named, &earlier->qps)
			if (*named == qp)
				return true;
	return false;
}

static bool is_unexplained(const struct symptoms *seen, const struct qp *qp)
{
	return qp_is_in_error(qp) && !qp->gone && !qp->blamed && !qp->disconnected &&
	       !was_named(seen, qp);
}

static bool any_failure_is_explained(const struct symptoms *seen)
{
	return seen->explained & EXPLAINS_FAILURES || exhausted_requests(seen) ||
	       rnr_exhausted(seen);
}

/* A long list may have been made some looks after the counter moved. */
static void say_what_was_counted(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	const struct signal_value *exhausted = &seen->values->of[SIGNAL_EXHAUSTED];
	bool is_new = false;

	for_each(qp, &diagnosis->qps)
		is_new |= has_just_failed(seen, *qp);
	if (is_new && lately(seen, SIG(EXHAUSTED)) != NONE)
		say(diagnosis, "Retries ran out %llu s ago.", lately(seen, SIG(EXHAUSTED)) / 1000);
	else if (is_new)
		say(diagnosis,
		    "No counter says why. A bad key, a short receive buffer and unequal path MTUs all do that.");
	else
		say(diagnosis, "That happened before this interval.");
	if (!is_new && exhausted->total && exhausted->total != NONE)
		say(diagnosis, "Retries have run out %s since the driver loaded.",
		    how_often(exhausted->total));
}

void qp_error(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	size_t count;

	if (seen->port->hung)
		return;
	if (name_qps(seen, diagnosis, is_unexplained, QPS_FAILED)) {
		count = diagnosis->qps.count;
		say(diagnosis, "%zu QP%s in error.", count, count == 1 ? " is" : "s are");
		say_what_was_counted(seen, diagnosis);
	} else if (failed_requests(seen) && !any_failure_is_explained(seen)) {
		say(diagnosis, "A work request failed %s, and no counter says why.",
		    how_often(failed_requests(seen)));
		name_victims(seen, diagnosis);
	}
}
