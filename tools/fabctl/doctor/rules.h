/* SPDX-License-Identifier: GPL-2.0 */
/* What the doctor's rules share. Documentation/doctor.md lists their thresholds. */
#ifndef FABCTL_DOCTOR_RULES_H
#define FABCTL_DOCTOR_RULES_H

#include "doctor/diagnosis.h"
#include "doctor/link.h"

/* Retries can run out this long after their cause: 34 s with NCCL's usual timeout */
#define LOOK_BACK_MS	60000

/* The data of a rule */
struct symptoms {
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

typedef void judge_fn(const struct symptoms *seen, struct diagnosis *diagnosis);

/* doctor-link.c */
judge_fn adapter_failed, link_down, bad_cable, slow_bus, slow_link, unread;
/* doctor-flow.c */
judge_fn host_stall, pause_storm, wrong_priority_taken, loss_without_pfc, packet_loss;
judge_fn pause_without_ecn, healthy_congestion;
/* doctor-qps.c */
judge_fn gpu_direct, receiver_not_ready, peer_unreachable, application_error, job_ended, qp_error;
/* doctor-unseen.c */
void find_blind_spots(const struct symptoms *seen, struct port_report *report);

/* Add a sentence to the message. */
__printf(2, 3) void say(struct diagnosis *diagnosis, const char *format, ...);
/* For a case that differs from its rule's row of the table */
void downgrade(struct diagnosis *diagnosis, enum severity severity, unsigned int explains,
	       const char *advice);

/* The sum of the changes of a set of @signals, where what is unknown counts nothing */
u64 moved(const struct symptoms *seen, u64 signals);
bool is_counted(const struct symptoms *seen, enum signal signal);
/* The milliseconds since one of them moved, if that is within the look-back; or NONE */
u64 lately(const struct symptoms *seen, u64 signals);
u64 beyond(u64 count, u64 explained);

/* Work requests that failed, and were not merely flushed */
u64 failed_requests(const struct symptoms *seen);
u64 exhausted_requests(const struct symptoms *seen);

typedef bool qp_test(const struct symptoms *seen, const struct qp *qp);

/* Give the @diagnosis those that pass. Were there any? */
bool name_qps(const struct symptoms *seen, struct diagnosis *diagnosis, qp_test *test,
	      enum involvement involvement);
/* Those of a request that failed in the interval */
void name_victims(const struct symptoms *seen, struct diagnosis *diagnosis);
/* Those of a port that carries nothing, and may not have for long */
void name_stranded(const struct symptoms *seen, struct diagnosis *diagnosis);
/* Those that carry traffic; or else the likeliest to */
void name_users(const struct symptoms *seen, struct diagnosis *diagnosis);
qp_test has_just_failed, is_in_use;
size_t count_qps(const struct symptoms *seen, qp_test *test);

#endif
