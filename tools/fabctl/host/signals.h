/* SPDX-License-Identifier: GPL-2.0 */
/* What the counters of all drivers come to, in the terms of the diagnoses. */
#ifndef FABCTL_HOST_SIGNALS_H
#define FABCTL_HOST_SIGNALS_H

#include "host/port.h"

enum signal {
	SIGNAL_SENT_BYTES,		/* of RDMA */
	SIGNAL_RECEIVED_BYTES,
	SIGNAL_SENT_PACKETS,
	SIGNAL_RECEIVED_PACKETS,
	SIGNAL_NETDEV_SENT,		/* bytes, of all protocols */
	SIGNAL_NETDEV_RECEIVED,
	SIGNAL_PRIORITY_SENT,
	SIGNAL_PRIORITY_RECEIVED,

	SIGNAL_EXHAUSTED,		/* requests whose retries ran out */
	SIGNAL_TIMEOUTS,
	SIGNAL_LOST_OUTWARD,
	SIGNAL_LOST_INWARD,
	SIGNAL_DUPLICATES,
	SIGNAL_DISCARDS,		/* by this port, of any protocol */
	SIGNAL_UNSENT,			/* what an InfiniBand port could not send in time */

	SIGNAL_RNR_EXHAUSTED,
	SIGNAL_PEER_NOT_READY,
	SIGNAL_NOT_READY,

	SIGNAL_REQUEST_ERRORS,		/* with the flushes */
	SIGNAL_REQUEST_FLUSHES,
	SIGNAL_RESPONSE_ERRORS,
	SIGNAL_RESPONSE_FLUSHES,
	SIGNAL_LOCAL_PROTECTION,
	SIGNAL_OWN_MISTAKES,
	SIGNAL_PEER_MISTAKES,

	SIGNAL_MARKS,
	SIGNAL_CNPS_SENT,
	SIGNAL_CNPS_HANDLED,
	SIGNAL_CNPS_IGNORED,
	SIGNAL_PAUSED,			/* microseconds, by the switch */
	SIGNAL_PAUSING,			/* and by this port */
	SIGNAL_STALLS,			/* near the limit of the watchdog */
	SIGNAL_STORMS,			/* in which it fired */
	SIGNAL_WAITS,			/* for credits, in ticks of unknown length */

	SIGNAL_FLAPS,
	SIGNAL_CARRIER_LOST,		/* also by an administrator */
	SIGNAL_CARRIER_FOUND,
	SIGNAL_RECOVERIES,
	SIGNAL_DAMAGED,			/* packets */
	SIGNAL_SYMBOLS,			/* of InfiniBand */
	SIGNAL_BAD_BITS,		/* of Ethernet, that FEC did not correct */
	SIGNAL_LINK_FAULTS,
	SIGNAL_MODULE,

	SIGNAL_BUS_STALLS,
	SIGNAL_BUS_FATAL,
	SIGNAL_FIRMWARE_REPORTS,	/* of any severity, such as heat */
	SIGNAL_FIRMWARE_FATAL,
	SIGNAL_FIRMWARE_DOWN,		/* a level */
	SIGNAL_QPS,		/* a level */
	SIGNALS
};

/* For a set of them */
#define SIG(name)	BIT(SIGNAL_##name)

#define SIGNALS_OF_FAILURE \
	(SIG(EXHAUSTED) | SIG(RNR_EXHAUSTED) | SIG(REQUEST_ERRORS) | SIG(RESPONSE_ERRORS) | \
	 SIG(LOCAL_PROTECTION) | SIG(OWN_MISTAKES) | SIG(PEER_MISTAKES))
#define SIGNALS_OF_LOSS \
	(SIG(TIMEOUTS) | SIG(LOST_OUTWARD) | SIG(LOST_INWARD) | SIG(DUPLICATES) | SIG(UNSENT))
#define SIGNALS_OF_FLAPS	(SIG(FLAPS) | SIG(CARRIER_LOST))
#define SIGNALS_OF_FIRMWARE	(SIG(FIRMWARE_REPORTS) | SIG(FIRMWARE_FATAL))
#define SIGNALS_OF_RNR		(SIG(PEER_NOT_READY) | SIG(NOT_READY) | SIG(RNR_EXHAUSTED))

struct signal_name {
	enum signal signal;
	enum counter_source source;
	const char *name;	/* a shell's pattern */
	u64 unit;		/* or 0 for 1 */
	u64 ceiling;		/* at which it stops, or 0 */
};

/* It ends with an entry that has no name. */
extern const struct signal_name signal_names[];

/* Or NULL */
const struct signal_name *signal_named(enum counter_source source, const char *name);

/* Is it at its maximum, where it stays until it is cleared? */
bool counter_is_saturated(enum counter_source source, const struct counter *counter);

/* Each is NONE if no counter tells. */
struct signal_value {
	u64 total, change;
	u64 age;		/* milliseconds */
	u64 span;		/* those of the change */
	u64 by_priority[PRIORITIES];	/* the change */
};

struct signal_values {
	struct signal_value of[SIGNALS];
	u64 moving;		/* the set of those that changed */
};

struct signal_values port_signals(const struct port *port);
/* Without the counters of the other members of its bond */
struct signal_values port_signals_member(const struct port *port, const char *netdev);

/* The sum of the changes of a set of @signals, where what is unknown counts nothing */
u64 signals_change(const struct signal_values *values, u64 signals);

/* Its change in a second, or NAN */
double signal_rate(const struct signal_value *value);

struct signal_limit {
	enum signal signal;
	bool is_fault;
	const char *what;
	double per_second;	/* that may be reached */
	u64 least;		/* so that one event in a short time is no high rate */
};

/* Returns the signal's change if that is over the @limit, or else 0. */
u64 change_over_limit(const struct signal_values *values, const struct signal_limit *limit);

#endif
