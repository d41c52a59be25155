/* SPDX-License-Identifier: GPL-2.0 */
/* The nodes' congestion logs. */
#ifndef FABCTL_IB_LOG_H
#define FABCTL_IB_LOG_H

#include "ib/fabric.h"
#include "ib/state.h"

#define IB_LOG_EVENTS	15	/* the capacity of a switch's log */
#define IB_EVENT_FIELDS	7

struct ib_event_field {
	const char *key;	/* NULL after the last */
	enum MAD_FIELDS id;
	const char *name_key;	/* for a LID: the key of its node's name */
};

struct ib_log {
	const struct ib_event_field *fields;	/* of an event, time last; NULL if unread */
	bool empty;
	u32 counter, timestamp;
	u8 congested[8 * IB_MASK_SIZE];		/* the ports of a switch or the SLs of an adapter */
	u32 events[IB_LOG_EVENTS][IB_EVENT_FIELDS];
	size_t congested_count, event_count;
};

/* Returns the event's age in seconds when the log was read. The clock wraps in 73 minutes. */
double ib_event_age(const struct ib_log *log, size_t event);

/* Fills the zeroed log of each node that answers. Fails only if the local port fails. */
int ib_read_logs(struct ib_fabric *fabric, struct ib_log *logs, char **why);

/* Decodes the reply to a Get of CongestionLog. An invalid reply fails @node. */
void ib_take_log(struct ib_log *log, struct ib_node *node, const struct ib_reply *reply);

#endif
