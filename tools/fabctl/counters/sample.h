/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of the chosen ports at one moment. */
#ifndef FABCTL_COUNTERS_SAMPLE_H
#define FABCTL_COUNTERS_SAMPLE_H

#include "counters/catalogue.h"

#define ANY_PORT (-1LL)

struct selection {
	const char *device;	/* or NULL */
	long long port;
};

/* A port has one of each name and scope. */
struct series {
	char *name;
	struct scope scope;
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

struct port {
	char *device;
	u32 index;
	u32 number;
	enum port_status status;
	char *error;		/* why it failed */
	double time;
	double seconds;		/* since the previous values, or 0 */
	struct series *series;
	size_t nr_series;
};

struct sample {
	struct port *ports;
	size_t nr_ports;
	bool unlisted;		/* the devices are not known */
};

/*
 * Fill an empty @sample, or return a status and say @why. A port that had no counters
 * in the @previous one is not asked again. Without one, some port must be selected.
 */
int sample_take(struct sample *sample, const struct selection *selection,
		const struct sample *previous, char **why);
void sample_free(struct sample *sample);

/* Both copy the name. A pointer lasts until the next is added. */
struct port *sample_add_port(struct sample *sample, const char *device, u32 index, u32 number);
void port_add_series(struct port *port, struct series series);

/* The port of that device and number, or NULL */
const struct port *sample_find_port(const struct sample *sample, const struct port *like);

static inline bool port_was_read(const struct port *port)
{
	return port->status == PORT_OK || port->status == PORT_NEW || port->status == PORT_RESET;
}

#endif
