// SPDX-License-Identifier: GPL-2.0
/* Which QPs a diagnosis is about. The counters are of the whole port, and do not say. */

#include "doctor/rules.h"

static bool is_fresh(const struct symptoms *seen)
{
	return !seen->port->qps.stale;
}

bool has_just_failed(const struct symptoms *seen, const struct qp *qp)
{
	return is_fresh(seen) && qp->just_failed;
}

bool is_in_use(const struct symptoms *seen, const struct qp *qp)
{
	return !qp->gone && qp_is_connected(qp);
}

static bool has_just_gone(const struct symptoms *seen, const struct qp *qp)
{
	return is_fresh(seen) && qp->gone && !qp->blamed;
}

static bool has_failed(const struct symptoms *seen, const struct qp *qp)
{
	return !qp->gone && qp_is_in_error(qp) && !qp->blamed;
}

static bool is_busy(const struct symptoms *seen, const struct qp *qp)
{
	return is_in_use(seen, qp) && qp->busy;
}

size_t count_qps(const struct symptoms *seen, qp_test *test)
{
	size_t count = 0;

	for_each(qp, &seen->port->qps)
		count += test(seen, qp);
	return count;
}

bool name_qps(const struct symptoms *seen, struct diagnosis *diagnosis, qp_test *test,
	      enum involvement involvement)
{
	diagnosis->has_users = true;
	for_each(qp, &seen->port->qps)
		if (test(seen, qp))
			list_add(&diagnosis->qps, qp);
	diagnosis->involvement = diagnosis->qps.count ? involvement : QPS_NONE;
	return diagnosis->qps.count;
}

void name_users(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	if (!name_qps(seen, diagnosis, is_busy, QPS_PRESENT) &&
	    !name_qps(seen, diagnosis, has_just_gone, QPS_ENDED))
		name_qps(seen, diagnosis, is_in_use, QPS_PRESENT);
}

/* A request that fails puts its QP in error, so one that is listed as sound is so. */
void name_victims(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	if (!is_fresh(seen))
		name_users(seen, diagnosis);
	else if (!name_qps(seen, diagnosis, has_just_failed, QPS_FAILED))
		name_qps(seen, diagnosis, has_just_gone, QPS_ENDED);
}

void name_stranded(const struct symptoms *seen, struct diagnosis *diagnosis)
{
	if (!name_qps(seen, diagnosis, has_just_failed, QPS_FAILED) &&
	    !name_qps(seen, diagnosis, has_failed, QPS_FAILED))
		name_users(seen, diagnosis);
}
