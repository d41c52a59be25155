// SPDX-License-Identifier: GPL-2.0
/* Choosing the QPs that a finding concerns. The counters cover the whole port and name none. */

#include "doctor/rules.h"

bool doctor_qp_just_failed(const struct doctor_context *ctx, const struct qp *qp)
{
	return !ctx->port->qps.stale && qp->just_failed;
}

bool doctor_qp_in_use(const struct doctor_context *ctx, const struct qp *qp)
{
	return !qp->gone && qp_is_connected(qp);
}

static bool has_just_gone(const struct doctor_context *ctx, const struct qp *qp)
{
	return !ctx->port->qps.stale && qp->gone && !doctor_blame(ctx->state, ctx->port, qp);
}

/* Is the QP in error, and has no earlier sample of a watch reported that? */
bool doctor_qp_unreported(const struct doctor_context *ctx, const struct qp *qp)
{
	return !qp->gone && qp_is_in_error(qp) && !doctor_blame(ctx->state, ctx->port, qp);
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

/* A failed request puts its QP in error, so a fresh list rules out every QP that is not. */
void doctor_add_victims(const struct doctor_context *ctx, struct doctor_finding *finding)
{
	if (ctx->port->qps.stale)
		doctor_add_users(ctx, finding);
	else if (!doctor_add_qps(ctx, finding, doctor_qp_just_failed, QPS_FAILED))
		doctor_add_qps(ctx, finding, has_just_gone, QPS_ENDED);
}

void doctor_add_stranded(const struct doctor_context *ctx, struct doctor_finding *finding)
{
	if (!doctor_add_qps(ctx, finding, doctor_qp_just_failed, QPS_FAILED) &&
	    !doctor_add_qps(ctx, finding, doctor_qp_unreported, QPS_FAILED))
		doctor_add_users(ctx, finding);
}
