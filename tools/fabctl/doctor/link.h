/* SPDX-License-Identifier: GPL-2.0 */
/* The one judgement of a port's link, which the doctor and the health check both report. */
#ifndef FABCTL_DOCTOR_LINK_H
#define FABCTL_DOCTOR_LINK_H

#include "host/signals.h"

enum link_status {
	LINK_FINE,
	LINK_UNREAD,
	/* It is down. */
	LINK_SPARE,		/* it has never had a link, and nothing says that it should */
	LINK_UNCABLED,		/* the same, but every NIC like its own has more links */
	LINK_NEVER_UP,		/* it has never had a link, though it was given an address */
	LINK_STARTING,		/* it, or a member of its bond, has time left to come up */
	LINK_UNMANAGED,		/* no subnet manager has made it active */
	LINK_DISABLED,		/* an administrator has closed its netdev */
	LINK_LOST,
	/* It is up. */
	LINK_MEMBER_DOWN,
	LINK_FLAPPED,
	LINK_RETRAINED,		/* it flapped, as is expected after a change of its settings */
	LINK_CARRIER_DROPPED,	/* and the driver does not say whether the link did too */
	LINK_CARRIER_BLIP,	/* the driver dropped the carrier, and the link stayed up */
};

enum rate_status { RATE_FINE, RATE_FELL, RATE_BELOW_PEERS, RATE_ONE_LANE };

/* Errors on the cable that are over a limit */
struct cable_errors {
	const char *what;	/* NULL if there are none */
	u64 count;
	bool is_fault;
	bool explain_loss;
};

struct link_verdict {
	enum link_status status;
	bool is_broken;			/* the status is the hardware's doing */
	bool may_come_up;		/* it is not, and the port has time left to start */
	u64 flaps;
	const struct lower_netdev *member;	/* of LINK_MEMBER_DOWN */
	struct cable_errors cable;
	enum rate_status rate;
	bool rate_is_fault;
	bool rate_is_odd;		/* among many like it, which may be meant */
	u64 expected_mbits;			/* that it had, or that its like have; or 0 */
	const struct bus_link *bottleneck;	/* or NULL */
	bool firmware_failed;
	bool firmware_uncleared;	/* devlink says that it has, but the port works */
};

struct link_verdict link_judge(const struct host_sample *sample, const struct port *port,
			       const struct signal_values *values);

/* A virtual function goes to a pod, and comes back closed, all the time. That is no loss. */
bool link_of_vf_is_lost(const struct port *port, const struct link_verdict *verdict);

/* Has the link been up since its driver was loaded? */
bool link_was_up(const struct port *port, const struct signal_values *values);

/* Returns the speed and width that a bottleneck should have, as text to be freed. */
char *link_pcie_expected(const struct bus_link *link);

#endif
