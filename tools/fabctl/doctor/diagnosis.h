/* SPDX-License-Identifier: GPL-2.0 */
/* What the doctor's rules find of a host, and the measures that they share with its report. */
#ifndef FABCTL_DOCTOR_DIAGNOSIS_H
#define FABCTL_DOCTOR_DIAGNOSIS_H

#include "host/signals.h"
#include "lib/finding.h"
#include "roce/config.h"

/* What one diagnosis accounts for, so that a later one does not */
enum explained {
	EXPLAINS_LOSS		= 1 << 0,
	EXPLAINS_SILENCE	= 1 << 1,	/* of a peer */
	EXPLAINS_FAILURES	= 1 << 2,	/* of work requests */
	EXPLAINS_PAUSES		= 1 << 3,
	EXPLAINS_DAMAGE		= 1 << 4,
};

/* How the QPs of a diagnosis come into it */
enum involvement { QPS_NONE, QPS_FAILED, QPS_ENDED, QPS_PRESENT };

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

struct doctor_context;
struct doctor_finding;

/* A table of them ends with an empty entry. */
struct doctor_rule {
	const char *name;
	enum severity severity;
	/* If it applies, it gives the diagnosis a message. */
	void (*judge)(const struct doctor_context *ctx, struct doctor_finding *finding);
	u64 evidence;		/* the signals to show */
	const char *advice;
	unsigned int explains;
	unsigned int unless;	/* it is not tried once one of these is explained */
	bool while_down;	/* it is tried on a port that is not up */
	bool by_member;		/* and on each member of a bond alone */
};

struct doctor_finding {
	const struct doctor_rule *rule;
	const struct port *port;
	enum severity severity;
	char *message;
	const char *advice;
	unsigned int explains;
	const struct doctor_rule *follows;	/* from that one above, or NULL */
	enum answer path_worked;
	enum involvement involvement;
	bool has_users;				/* it is about some, known or not */
	struct {
		struct qp **items;
		size_t count;
	} qps;
};

/* Something that the diagnoses of a port could not use */
struct unchecked {
	char *what, *why;
};

enum port_verdict { PORT_HEALTHY, PORT_FAULTY, PORT_UNKNOWN };

struct port_report {
	const struct port *port;
	struct signal_values values;
	enum port_verdict verdict;
	struct {
		struct doctor_finding *items;	/* a cause before its consequences */
		size_t count;
	} findings;
	struct {
		struct unchecked *items;
		size_t count;
	} unchecked;
};

struct doctor_report {
	struct port_report *items;	/* in the order of the view */
	size_t count;
	struct {
		struct doctor_finding **items;	/* of all ports, the worst port first */
		size_t count;
	} findings;
	bool healthy;
};

extern const struct doctor_rule doctor_rules[];

/* These are NAN if they are unknown. The @signal is SIGNAL_SENT_BYTES or its opposite. */
double doctor_gbits(const struct signal_values *values, enum signal signal);
/* Of the interval. The @signal is SIGNAL_PAUSED or SIGNAL_PAUSING. */
double doctor_time_share(const struct signal_values *values, enum signal signal);

/* "once" or "N times". It lasts until the next call. */
const char *doctor_times(u64 count);

#endif
