/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of the chosen ports at one moment. */
#ifndef FABCTL_COUNTERS_SAMPLE_H
#define FABCTL_COUNTERS_SAMPLE_H

#include "catalogue/catalogue.h"
#include "kernel/counter-sets.h"
#include "kernel/link.h"
#include "lib/record.h"

enum sample_depth {
	DEPTH_LINK,		/* all the counters of a port */
	DEPTH_RDMA,		/* only those of "rdma statistic" */
	DEPTH_SETS,		/* those of its bound sets instead */
};

/* A port has one of each name and scope. */
struct series {
	char *name;
	struct scope scope;
	const struct counter_info *info;	/* or NULL */
	u64 value;
	bool compared;
	u64 previous;
	u64 peak;				/* from which it has just fallen, or 0 */
	enum counter_source source;
};

enum port_status {
	PORT_OK,
	PORT_NEW,		/* read, but with nothing to compare with */
	PORT_RESET,		/* read, but its driver has registered it anew */
	PORT_NO_COUNTERS,
	PORT_FAILED,
	PORT_GONE,
};

/* A text is NULL if it is unknown. */
struct port_identity {
	char *netdev, *pci, *driver, *firmware;
	char *hardware;		/* see host_port_hardware() */
	enum link_layer layer;
	bool is_virtual, is_auxiliary;
};

struct carrier {
	char *member;		/* as in a scope */
	u64 downs;
};

struct counter_port {
	char *device;
	u32 index;
	u32 number;
	enum port_status status;
	char *error;		/* why it failed */
	char *unread;		/* what is missing of one that did not, and why; or NULL */
	bool no_hw;		/* its RDMA driver has no counters for it */
	bool has_link;
	struct port_link link;
	struct counter_sets sets;
	struct port_identity identity;
	/* Only for the metrics */
	u64 mbits;		/* or 0 */
	struct {
		struct carrier *items;
		size_t count;
	} carriers;
	double time;
	double seconds;		/* since the previous values, or 0 */
	struct series *series;
	size_t nr_series;
};

struct sample {
	struct counter_port *ports;
	size_t nr_ports;
	bool unlisted;		/* the devices are not known */
};

/* What a port points to, so that it can be copied and freed */
extern const struct record sample_port_record;

void sample_free(struct sample *sample);

/* These three copy the name. A pointer lasts until the next is added. */
struct counter_port *sample_add_port(struct sample *sample, const char *device, u32 index,
				     u32 number);
/* An unread port that sample_find_port() takes for the same */
struct counter_port *sample_add_like(struct sample *sample, const struct counter_port *like);
void port_add_series(struct counter_port *port, struct series series);
/* Of the link, the device or the driver. The first reason stands, and a @why of NULL is none. */
void port_note_unread(struct counter_port *port, const char *what, const char *why);

/* The series of that name and scope, or NULL */
struct series *port_find_series(const struct counter_port *port, const char *name,
				struct scope scope);
/* The same port, even if its device was renamed or reloaded; or NULL */
const struct counter_port *sample_find_port(const struct sample *sample,
					    const struct counter_port *like);

static inline struct scope scope_of_set(const struct counter_set *set)
{
	return (struct scope){ SCOPE_PROCESS, set->pid == NONE ? 0 : set->pid, set->id };
}

static inline bool is_level(const struct series *series)
{
	return series->info && series->info->level;
}

static inline bool port_was_read(const struct counter_port *port)
{
	return port->status == PORT_OK || port->status == PORT_NEW || port->status == PORT_RESET;
}

#endif
