/* SPDX-License-Identifier: GPL-2.0 */
/* What the doctor's rules share. Documentation/doctor.md lists their thresholds. */
#ifndef FABCTL_DOCTOR_RULES_H
#define FABCTL_DOCTOR_RULES_H

#include "doctor/diagnosis.h"
#include "doctor/link.h"

/* Retries can run out this long after their cause: 34 s with NCCL's usual timeout */
#define RECENT_MS	60000

/* The data of a rule */
struct doctor_context {
	const struct host_sample *sample;
	const struct port *port;
	const struct roce_port *settings;	/* or NULL */
	const struct roce_link *link;		/* the first of those, or NULL */
	const struct roce_config *config;
	const struct port_report *report;	/* so far */
	const struct signal_values *values;
	struct link_verdict verdict;
	unsigned int explained;
};

typedef void doctor_check_fn(const struct doctor_context *ctx, struct doctor_finding *finding);

/* doctor-link.c */
doctor_check_fn doctor_adapter_failed, doctor_link_down, doctor_bad_cable, doctor_slow_bus, doctor_slow_link, doctor_unread;
/* doctor-flow.c */
doctor_check_fn doctor_host_stall, doctor_pause_storm, doctor_wrong_priority, doctor_loss_without_pfc, doctor_packet_loss;
doctor_check_fn doctor_pause_without_ecn, doctor_congestion;
/* doctor-qps.c */
doctor_check_fn doctor_gpu_direct, doctor_receiver_not_ready, doctor_peer_unreachable, doctor_application_error, doctor_job_ended, doctor_qp_error;
/* doctor-unseen.c */
void doctor_list_unchecked(const struct doctor_context *ctx, struct port_report *report);

/* Add a sentence to the message. */
__printf(2, 3) void doctor_append(struct doctor_finding *finding, const char *format, ...);
/* For a case that differs from its rule's row of the table */
void doctor_override(struct doctor_finding *finding, enum severity severity, unsigned int explains,
		     const char *advice);

/* The sum of the changes of a set of @signals, where what is unknown counts nothing */
u64 doctor_delta(const struct doctor_context *ctx, u64 signals);
bool doctor_has_counter(const struct doctor_context *ctx, enum signal signal);
/* The milliseconds since one of them moved, if that is within the look-back; or NONE */
u64 doctor_age(const struct doctor_context *ctx, u64 signals);
u64 sub_or_zero(u64 count, u64 explained);

/* Work requests that failed, and were not merely flushed */
u64 doctor_failed(const struct doctor_context *ctx);
u64 doctor_exhausted(const struct doctor_context *ctx);

typedef bool qp_test(const struct doctor_context *ctx, const struct qp *qp);

/* Give the @finding those that pass. Were there any? */
bool doctor_add_qps(const struct doctor_context *ctx, struct doctor_finding *finding, qp_test *test,
		    enum involvement involvement);
/* Those of a request that failed in the interval */
void doctor_add_victims(const struct doctor_context *ctx, struct doctor_finding *finding);
/* Those of a port that carries nothing, and may not have for long */
void doctor_add_stranded(const struct doctor_context *ctx, struct doctor_finding *finding);
/* Those that carry traffic; or else the likeliest to */
void doctor_add_users(const struct doctor_context *ctx, struct doctor_finding *finding);
qp_test doctor_qp_just_failed, doctor_qp_in_use;
size_t doctor_count_qps(const struct doctor_context *ctx, qp_test *test);

#endif
