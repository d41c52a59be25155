// SPDX-License-Identifier: GPL-2.0
/* The table of diagnoses, in which a cause stands before its consequences, and its words. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "doctor/rules.h"

#define EXPLAINS_ALL	(~0U)
#define EXPLAINS_STALL	(EXPLAINS_LOSS | EXPLAINS_SILENCE | EXPLAINS_PAUSES)

#define RETRIES		(SIG(EXHAUSTED) | SIG(TIMEOUTS))
#define LOSSES		(SIGNALS_OF_LOSS | SIG(DISCARDS))
#define ECN		(SIG(MARKS) | SIG(CNPS_SENT) | SIG(CNPS_HANDLED) | SIG(CNPS_IGNORED))
#define COMPLETIONS	(SIG(REQUEST_ERRORS) | SIG(REQUEST_FLUSHES) | SIG(RESPONSE_ERRORS) | \
			 SIG(RESPONSE_FLUSHES))
#define MISTAKES	(SIG(LOCAL_PROTECTION) | SIG(OWN_MISTAKES) | SIG(PEER_MISTAKES))

const struct doctor_rule doctor_rules[] = {
	{
		"adapter-failed", SEVERITY_ERROR, doctor_adapter_failed,
		SIGNALS_OF_FIRMWARE | SIG(BUS_FATAL),
		"Drain this host. Keep what 'dmesg' and 'devlink health' say, and reset the NIC.",
		EXPLAINS_ALL, .while_down = true,
	}, {
		"link-down", SEVERITY_ERROR, doctor_link_down, SIGNALS_OF_FLAPS | SIG(MODULE) | RETRIES,
		"Look at the cable and the switch's port. 'dmesg' has the time, and on Ethernet 'ethtool NETDEV' the reason.",
		EXPLAINS_ALL, .while_down = true,
	}, {
		"bad-cable", SEVERITY_ERROR, doctor_bad_cable,
		SIG(DAMAGED) | SIG(SYMBOLS) | SIG(BAD_BITS) | SIG(LINK_FAULTS) | SIG(RECOVERIES) |
		SIGNALS_OF_LOSS,
		"Clean or swap the cable and its optics. Errors of the other direction show only at the switch.",
		EXPLAINS_LOSS, EXPLAINS_DAMAGE,
	}, {
		"host-stall", SEVERITY_ERROR, doctor_host_stall,
		SIG(PAUSING) | SIG(STALLS) | SIG(STORMS) | SIG(BUS_STALLS) | SIG(DISCARDS),
		"Look at the NIC's PCIe link, the NUMA node of the job's memory, and the IOMMU. Huge pages help.",
		EXPLAINS_STALL, EXPLAINS_PAUSES, .by_member = true,
	}, {
		"pause-storm", SEVERITY_ERROR, doctor_pause_storm, SIG(PAUSED) | SIG(WAITS) | RETRIES,
		"Follow the switches' pause counters to the host that takes nothing, and run 'fabctl doctor' there.",
		EXPLAINS_STALL, EXPLAINS_PAUSES, .by_member = true,
	}, {
		"gpu-direct", SEVERITY_ERROR, doctor_gpu_direct, SIG(LOCAL_PROTECTION) | COMPLETIONS,
		"If the job works with NCCL_NET_GDR_LEVEL=0, turn ACS off and boot with iommu=pt.",
		EXPLAINS_FAILURES, EXPLAINS_FAILURES,
	}, {
		"wrong-priority", SEVERITY_ERROR, doctor_wrong_priority, LOSSES,
		"Check the sender's traffic class (NCCL_IB_TC, UCX_IB_TRAFFIC_CLASS), and this port's trust mode with 'fabctl roce check'.",
		EXPLAINS_LOSS, EXPLAINS_LOSS,
	}, {
		"loss-without-pfc", SEVERITY_WARNING, doctor_loss_without_pfc, LOSSES,
		"'fabctl roce check' says how to make the port lossless. If lossy is meant, say --lossy.",
		EXPLAINS_LOSS, EXPLAINS_LOSS,
	}, {
		"receiver-not-ready", SEVERITY_WARNING, doctor_receiver_not_ready, SIGNALS_OF_RNR,
		"The receiving program needs a deeper receive queue or more CPU.",
	}, {
		"peer-unreachable", SEVERITY_ERROR, doctor_peer_unreachable, RETRIES | SIG(REQUEST_ERRORS),
		"See whether the peer's process lives, and run 'fabctl doctor' on its host.",
	}, {
		"application-error", SEVERITY_ERROR, doctor_application_error, MISTAKES,
		"Look at the program's keys, buffer sizes and path MTU.",
		EXPLAINS_FAILURES, EXPLAINS_FAILURES,
	}, {
		"packet-loss", SEVERITY_WARNING, doctor_packet_loss, LOSSES,
		"Read the discard and CRC counters of the switches on the way, and run 'fabctl doctor' on the peers.",
		EXPLAINS_LOSS, EXPLAINS_LOSS,
	}, {
		"job-ended", SEVERITY_NOTE, doctor_job_ended, COMPLETIONS, NULL, 0, EXPLAINS_FAILURES,
	}, {
		"qp-error", SEVERITY_ERROR, doctor_qp_error, COMPLETIONS,
		"The program's log has the status of the first failed completion. Give that to 'fabctl explain'.",
		.while_down = true,
	}, {
		"pause-without-ecn", SEVERITY_WARNING, doctor_pause_without_ecn, SIG(PAUSED) | ECN,
		"Have the switches mark with ECN before they pause, and check DCQCN here with 'fabctl roce check'.",
		EXPLAINS_PAUSES, EXPLAINS_PAUSES,
	}, {
		"slow-bus", SEVERITY_WARNING, doctor_slow_bus, SIG(BUS_STALLS),
		"Reseat the NIC or move it to another slot. 'lspci -vv' shows both ends of the link.",
	}, {
		"slow-link", SEVERITY_WARNING, doctor_slow_link, SIG(RECOVERIES),
		"Check the cable, and the speed that the switch's port is set to.",
	}, {
		"congestion", SEVERITY_NOTE, doctor_congestion, ECN, NULL, 0, EXPLAINS_ALL,
	}, {
		"unread", SEVERITY_UNKNOWN, doctor_unread, 0,
		"Another NIC that hangs can hold the lock. If none does, look at 'dmesg'.",
		.while_down = true,
	},
	{}
};

void doctor_append(struct doctor_finding *finding, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	append(&finding->message, "%s%s", finding->message ? " " : "", text);
	free(text);
}

void doctor_override(struct doctor_finding *finding, enum severity severity, unsigned int explains,
		     const char *advice)
{
	finding->severity = severity;
	finding->explains = explains;
	finding->advice = advice;
}

const char *doctor_times(u64 count)
{
	static char text[32];

	snprintf(text, sizeof(text), "%llu times", count);
	return count == 1 ? "once" : text;
}

u64 doctor_delta(const struct doctor_context *ctx, u64 signals)
{
	return signals_change(ctx->values, signals);
}

bool doctor_has_counter(const struct doctor_context *ctx, enum signal signal)
{
	return ctx->values->of[signal].change != NONE;
}

u64 doctor_age(const struct doctor_context *ctx, u64 signals)
{
	u64 age = doctor_delta(ctx, signals) ? 0 : NONE;

	for (enum signal signal = 0; signal < SIGNALS; signal++)
		if (signals & BIT(signal))
			age = MIN(age, ctx->values->of[signal].age);
	return age <= RECENT_MS ? age : NONE;
}

u64 sub_or_zero(u64 count, u64 explained)
{
	return count - MIN(count, explained);
}

u64 doctor_failed(const struct doctor_context *ctx)
{
	return sub_or_zero(doctor_delta(ctx, SIG(REQUEST_ERRORS)),
			   doctor_delta(ctx, SIG(REQUEST_FLUSHES))) +
	       sub_or_zero(doctor_delta(ctx, SIG(RESPONSE_ERRORS)),
			   doctor_delta(ctx, SIG(RESPONSE_FLUSHES)));
}

/* Stock Linux 6.1 has no counter for it on mlx5. */
u64 doctor_exhausted(const struct doctor_context *ctx)
{
	u64 failed = sub_or_zero(doctor_delta(ctx, SIG(REQUEST_ERRORS)),
				 doctor_delta(ctx, SIG(REQUEST_FLUSHES)));

	if (doctor_has_counter(ctx, SIGNAL_EXHAUSTED))
		return doctor_delta(ctx, SIG(EXHAUSTED));
	if (doctor_age(ctx, SIG(TIMEOUTS)) == NONE)
		return 0;
	return sub_or_zero(failed, doctor_delta(ctx, SIG(OWN_MISTAKES) | SIG(LOCAL_PROTECTION)));
}
