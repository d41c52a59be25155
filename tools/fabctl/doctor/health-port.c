// SPDX-License-Identifier: GPL-2.0
/* The health check of one port. Retries, loss and failed requests may be any peer's doing. */

#include <stdlib.h>

#include "doctor/doctor.h"
#include "doctor/health-rules.h"

static const struct signal_limit limits[] = {
	{ SIGNAL_FIRMWARE_FATAL, true, "firmware errors" },
	{ SIGNAL_BUS_FATAL, true, "fatal PCIe errors" },
	{ SIGNAL_STORMS, true, "pause storms from this host" },
	{ SIGNAL_FIRMWARE_REPORTS, false, "reports from its firmware" },
	{ SIGNAL_STALLS, false, "stalls near the watchdog's limit" },
	{ SIGNAL_UNSENT, false, "discards", 100, 100 },
	{ SIGNAL_TIMEOUTS, false, "ACK timeouts", 1, 10 },
	{ SIGNAL_MODULE, false, "events of its optics" },
};

void add_finding(struct findings *findings, const struct rule *rule,
		 const struct health_context *ctx,
		 const char *format, ...)
{
	const struct port *port = ctx->port;
	struct finding *finding;
	va_list args;

	if (!ctx->is_for_jobs && rule->severity != SEVERITY_ERROR)
		return;
	finding = list_add(findings, ctx->is_for_jobs ? rule : &health_warning,
			   xasprintf("%s/%llu", port->device, port->number));
	va_start(args, format);
	finding->message = xvasprintf(format, args);
	va_end(args);
}

/* A port that the host can do without only warns. */
static const struct rule *if_needed(const struct health_context *ctx, const struct rule *rule)
{
	return ctx->is_needed || !ctx->is_for_jobs ? rule : &health_warning;
}

/* Returns the rate that it must have, or 0. */
static u64 required_rate(const struct health_context *ctx)
{
	const struct link_verdict *link = &ctx->link;
	bool is_binding = link->rate_is_fault ||
			  (link->rate_is_odd && ctx->demand->ports != NONE);

	return ctx->demand->mbits ?: is_binding ? link->expected_mbits : 0;
}

bool health_port_is_good(const struct health_context *ctx)
{
	const struct port *port = ctx->port;

	return link_is_up(&port->link) && !port->hung && !port->roce_off &&
	       (port->rate.unknown || port->rate.mbits >= required_rate(ctx));
}

static void judge_adapter(const struct health_context *ctx, struct findings *findings)
{
	const struct port *port = ctx->port;
	const char *why = port->counters[SOURCE_RDMA].unknown ?: port->link.unknown;

	if (port->hung)
		add_finding(findings, &health_hardware, ctx, "the NIC does not answer");
	else if (port->gone)
		add_finding(findings, if_needed(ctx, &health_breach), ctx, "gone");
	else if (ctx->link.firmware_failed)
		add_finding(findings, &health_hardware, ctx, "the firmware has failed");
	else if (why)
		add_finding(findings, &health_unknown, ctx, "%s", why);
	else if (port->reloaded)
		add_finding(findings, &health_warning, ctx, "its driver was reloaded");
	else if (ctx->link.firmware_uncleared)
		add_finding(findings, &health_warning, ctx,
			    "an old firmware error (devlink health recover pci/%s reporter fw_fatal)",
			    port->pci);
}

static bool is_demanded(const struct health_context *ctx)
{
	return ctx->is_for_jobs && ctx->is_needed &&
	       (ctx->demand->ports != NONE || ctx->demand->chosen.count);
}

static bool is_model_unused(const struct health_context *ctx)
{
	for_each(port, &ctx->sample->ports)
		if (same_string(port->model, ctx->port->model) && link_is_up(&port->link))
			return false;
	return true;
}

/*
 * Returns NULL if nobody misses the link. If no port of its model has one, those may be the
 * rails, and ports for storage may have met the demand in their place.
 */
static const struct rule *rule_for_down(const struct health_context *ctx)
{
	const struct link_verdict *link = &ctx->link;
	const struct port *port = ctx->port;

	if (!is_demanded(ctx)) {
		if (port->is_virtual && !link_of_vf_is_lost(port, link))
			return NULL;
		if (link->status == LINK_SPARE)
			return ctx->demand->ports != NONE && !ctx->demand->mbits &&
			       is_model_unused(ctx) ? &health_warning : NULL;
	}
	if (link->may_come_up)
		return &health_unknown;
	if (link->status == LINK_UNCABLED && !is_demanded(ctx))
		return &health_warning;
	return link->is_broken && !port->is_virtual ? &health_hardware : &health_breach;
}

static void judge_down(const struct health_context *ctx, struct findings *findings)
{
	const struct rule *rule = rule_for_down(ctx);
	enum link_status status = ctx->link.status;

	if (rule)
		add_finding(findings, if_needed(ctx, rule), ctx, "%s",
			    rule == &health_unknown ? "still coming up" :
			    status == LINK_UNMANAGED ? "no subnet manager has made it active" :
			    status == LINK_DISABLED ? "its netdev is set down" :
			    status == LINK_LOST ? "down" : "never had a link");
}

static void judge_link(const struct health_context *ctx, struct findings *findings)
{
	const struct link_verdict *link = &ctx->link;
	const struct rule *fault = link->is_broken ? &health_hardware : &health_breach;
	const char *times = doctor_times(link->flaps);

	switch (link->status) {
	case LINK_FINE:
	case LINK_UNREAD:
		break;
	case LINK_MEMBER_DOWN:
		add_finding(findings, fault, ctx, "%s of its bond is down", link->member->name);
		break;
	case LINK_FLAPPED:
		add_finding(findings, fault, ctx, "the link went down %s", times);
		break;
	case LINK_RETRAINED:
		add_finding(findings, &health_warning, ctx,
			    "the link went down %s while it was reconfigured", times);
		break;
	case LINK_CARRIER_DROPPED:
		add_finding(findings, &health_warning, ctx, "the carrier dropped %s", times);
		break;
	case LINK_CARRIER_BLIP:
		add_finding(findings, &health_warning, ctx,
			    "the carrier dropped %s, but not the link", times);
		break;
	default:
		judge_down(ctx, findings);
	}
	if (link->cable.what)
		add_finding(findings, link->cable.is_fault ? &health_hardware : &health_warning,
			    ctx, "%s +%llu", link->cable.what, link->cable.count);
}

/* RoCE may be off on purpose, on a NIC that is for TCP. */
static void judge_access(const struct health_context *ctx, struct findings *findings)
{
	const struct port *port = ctx->port;

	if (!link_is_up(&port->link) || !ctx->is_for_jobs)
		return;
	if (port->roce_off)
		add_finding(findings, is_demanded(ctx) ? &health_breach : &health_warning,
			    ctx, "RoCE is off");
	else if (!port->has_verbs)
		add_finding(findings, &health_breach, ctx,
			    "no uverbs device (modprobe ib_uverbs)");
	if (!port->has_mad && port->layer == LAYER_INFINIBAND)
		add_finding(findings, &health_warning, ctx, "no umad device (modprobe ib_umad)");
}

/* A stated rate takes the place of any comparison. */
static void judge_rate(const struct health_context *ctx, struct findings *findings)
{
	const struct link_verdict *link = &ctx->link;
	const struct port *port = ctx->port;
	u64 stated = ctx->is_for_jobs ? ctx->demand->mbits : 0;
	u64 wanted = stated ?: link->expected_mbits;
	const struct rule *rule = required_rate(ctx) || link->rate_is_fault ? &health_breach :
										&health_warning;

	if (!link_is_up(&port->link) || link->status == LINK_STARTING)
		return;
	if (port->rate.unknown && stated)
		add_finding(findings, &health_unknown, ctx, "its rate: %s", port->rate.unknown);
	else if (!port->rate.unknown && port->rate.mbits < wanted)
		add_finding(findings, rule, ctx, "%g Gb/s, not %g", port->rate.mbits / 1e3,
			    wanted / 1e3);
	else if (link->rate == RATE_ONE_LANE && !stated)
		add_finding(findings, rule, ctx, "the link has one lane");
}

/* A slot that is too slow was so from the start. */
static void judge_bus(const struct health_context *ctx, struct findings *findings)
{
	const struct bus_link *link = ctx->link.bottleneck;
	char *now, *best;

	if (!link)
		return;
	now = bus_text(link->now);
	best = bus_text(bus_is_degraded(link) ? bus_best(link) : link->lower);
	add_finding(findings, bus_is_degraded(link) ? &health_hardware : &health_warning, ctx,
		    "PCIe at %s, not %s", now, best);
	free(now);
	free(best);
}

static void judge_counters(const struct health_context *ctx, struct findings *findings)
{
	u64 signals = link_is_up(&ctx->port->link) ? ~0ULL :
							 SIGNALS_OF_FIRMWARE | SIG(BUS_FATAL);

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		const struct signal_limit *limit = &limits[i];
		u64 count = change_over_limit(&ctx->values, limit);

		if (count && signals & BIT(limit->signal))
			add_finding(findings, limit->is_fault ? &health_hardware : &health_warning,
				    ctx, "%s +%llu", limit->what, count);
	}
}

static void judge_log(const struct health_context *ctx, struct findings *findings)
{
	for_each(event, ctx->log)
		if (same_string(event->pci, ctx->port->pci))
			add_finding(findings, event->is_fatal ? &health_hardware : &health_warning,
				    ctx, "%s", event->meaning);
}

static void judge_saturated(const struct health_context *ctx, struct findings *findings)
{
	for_each(counter, &ctx->port->counters[SOURCE_LINK])
		if (counter_is_saturated(SOURCE_LINK, counter) &&
		    signal_named(SOURCE_LINK, counter_name(counter))->signal != SIGNAL_WAITS)
			add_finding(findings, &health_warning, ctx,
				    "%s is at its maximum (perfquery -R)", counter->name);
}

static void judge_unread(const struct health_context *ctx, struct findings *findings)
{
	const struct port *port = ctx->port;
	const struct {
		const char *what, *why;
		enum cause cause;
	} parts[] = {
		{ "its link's counters", WHY_UNKNOWN(port->counters[SOURCE_LINK]) },
		{ "some of its link's counters", port->counters[SOURCE_LINK].refused },
		{ "its flaps", WHY_UNKNOWN(port->counters[SOURCE_KERNEL]) },
		{ "its firmware's health", WHY_UNKNOWN(port->counters[SOURCE_DEVLINK]) },
		{ "its bus", WHY_UNKNOWN(port->bus) },
	};

	if (link_is_up(&port->link) && port_is_elsewhere(port))
		add_finding(findings, &health_unchecked, ctx, "its cable (%s)", ELSEWHERE);
	for (size_t i = 0; i < ARRAY_SIZE(parts) && link_is_up(&port->link); i++) {
		if (cause_is_no_answer(parts[i].cause)) {
			add_finding(findings, &health_unknown, ctx, "%s: %s", parts[i].what,
				    parts[i].why);
			return;
		}
		if (parts[i].why)
			add_finding(findings, &health_unchecked, ctx, "%s", parts[i].what);
	}
}

void health_port_judge(const struct health_context *ctx, struct findings *findings)
{
	judge_adapter(ctx, findings);
	judge_link(ctx, findings);
	judge_access(ctx, findings);
	judge_rate(ctx, findings);
	judge_bus(ctx, findings);
	judge_counters(ctx, findings);
	judge_log(ctx, findings);
	if (ctx->is_for_jobs)
		health_audit(ctx, findings);
	judge_saturated(ctx, findings);
	judge_unread(ctx, findings);
}
