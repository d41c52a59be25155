// SPDX-License-Identifier: GPL-2.0
/* Which QPs a diagnosis is about. The counters are of the whole port, and do not say. */

#include "doctor/rules.h"

static bool is_fresh(const struct doctor_context *ctx)
{
	return !ctx->port->qps.stale;
}

bool doctor_qp_just_failed(const struct doctor_context *ctx, const struct qp *qp)
{
	return is_fresh(ctx) && qp->just_failed;
}

bool doctor_qp_in_use(const struct doctor_context *ctx, const struct qp *qp)
{
	return !qp->gone && qp_is_connected(qp);
}

static bool has_just_gone(const struct doctor_context *ctx, const struct qp *qp)
{
	return is_fresh(ctx) && qp->gone && !qp->blamed;
}

static bool has_failed(const struct doctor_context *ctx, const struct qp *qp)
{
	return !qp->gone && qp_is_in_error(qp) && !qp->blamed;
}

static bool is_busy(const struct doctor_context *ctx, const struct qp *qp)
{
	return doctor_qp_in_use(ctx, qp) && qp->busy;
}

size_t doctor_count_qps(const struct doctor_context *ctx, qp_test *test)
{
	size_t count = 0;

	for_each(qp, &ctx->port->qps)
		count += test(ctx, qp);
	return count;
}

bool doctor_add_qps(const struct doctor_context *ctx, struct doctor_finding *finding, qp_test *test,
		    enum involvement involvement)
{
	finding->has_users = true;
	for_each(qp, &ctx->port->qps)
		if (test(ctx, qp))
			list_add(&finding->qps, qp);
	finding->involvement = finding->qps.count ? involvement : QPS_NONE;
	return finding->qps.count;
}

void doctor_add_users(const struct doctor_context *ctx, struct doctor_finding *finding)
{
	if (!doctor_add_qps(ctx, finding, is_busy, QPS_PRESENT) &&
	    !doctor_add_qps(ctx, finding, has_just_gone, QPS_ENDED))
		doctor_add_qps(ctx, finding, doctor_qp_in_use, QPS_PRESENT);
}

/* A request that fails puts its QP in error, so one that is listed as sound is so. */
void doctor_add_victims(const struct doctor_context *ctx, struct doctor_finding *finding)
{
	if (!is_fresh(ctx))
		doctor_add_users(ctx, finding);
	else if (!doctor_add_qps(ctx, finding, doctor_qp_just_failed, QPS_FAILED))
		doctor_add_qps(ctx, finding, has_just_gone, QPS_ENDED);
}

void doctor_add_stranded(const struct doctor_context *ctx, struct doctor_finding *finding)
{
	if (!doctor_add_qps(ctx, finding, doctor_qp_just_failed, QPS_FAILED) &&
	    !doctor_add_qps(ctx, finding, has_failed, QPS_FAILED))
		doctor_add_users(ctx, finding);
}
