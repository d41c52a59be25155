/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of the chosen ports at one moment, and how they differ from the last. */
#ifndef FABCTL_COUNTERS_SAMPLE_H
#define FABCTL_COUNTERS_SAMPLE_H

#include "counters/catalogue.h"

#define ANY_PORT (-1LL)

struct selection {
	const char *device;	/* or NULL */
	long long port;
};

struct counter {
	char *name;
	const struct counter_info *info;	/* or NULL */
	u64 value;
	bool compared;
	u64 previous;
};

enum port_status {
	PORT_OK,
	PORT_NEW,		/* read, but with nothing to compare with */
	PORT_RESET,		/* read, but its driver has registered it anew */
	PORT_NO_COUNTERS,
	PORT_FAILED,
	PORT_GONE,
};

/* A port that failed keeps its last good counters and their time, for the next sample. */
struct port {
	char *device;
	u32 index;
	u32 number;
	enum port_status status;
	int error;
	double time;
	double seconds;		/* since the counters' previous values, or 0 */
	struct counter *counters;
	size_t nr_counters;
};

struct sample {
	struct port *ports;
	size_t nr_ports;
	bool unlisted;		/* the devices are not known */
};

/*
 * Fill an empty @sample. Without a @previous one, a selection that matches no
 * port is STATUS_NO_FABRIC. With one, that gives up its counters and can only be
 * freed. After an error, which has been reported, neither has changed.
 */
int sample_take(struct sample *sample, const struct selection *selection, struct sample *previous);

/* Name each port that failed or is gone, and return STATUS_FAILED if there is one. */
int sample_complain(const struct sample *sample);

void sample_free(struct sample *sample);

static inline bool port_was_read(const struct port *port)
{
	return port->status == PORT_OK || port->status == PORT_NEW || port->status == PORT_RESET;
}

#endif
