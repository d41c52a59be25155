/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What was seen of a host's RDMA ports over an interval, as plain data.
 *
 * As in host/roce.h, a struct that starts with @unknown is one reading. A text
 * is NULL if there is no such thing, or if it cannot be read.
 */
#ifndef FABCTL_HOST_PORT_H
#define FABCTL_HOST_PORT_H

#include "catalogue/catalogue.h"
#include "host/roce.h"
#include "kernel/bus.h"
#include "kernel/link.h"
#include "kernel/qp-list.h"

struct counter {
	char *name;		/* after "NETDEV/" for a member of a bond */
	u64 total;
	/* These are NONE until a comparison tells. */
	u64 change;
	u64 age;		/* milliseconds since it was last seen to move */
	u64 peak;		/* that it fell from and is still below, or 0; not saved */
};

struct counters {
	char *unknown;
	struct counter *items;
	size_t count;
	u64 time;		/* milliseconds since boot */
	u64 span;		/* those over which they changed, or 0 */
	char *refused;		/* why some are missing, or NULL */
	enum cause cause;
};

/* What administration has done to a port. sample/reconfig.c says how this is used. */
struct port_reconfig {
	u64 notes;		/* of fabctl's own link resets, since the boot */
	bool unit_runs;		/* fabctl-roce@.service is applying the profile */
	u64 settings;		/* a digest of those that retrain the link, or NONE */
	u64 changes;		/* the flaps that a change of those can cause */
	u64 expected_flaps;	/* in this interval, for any such reason */
	u64 ready_by;		/* the uptime by which it must come up; 0 once it has */
};

struct port {
	char *device;
	u64 number;
	u64 index;		/* new each time that a driver registers the device */
	u64 layer;
	char *netdev, *driver, *driver_version, *firmware, *board;
	struct strings netdevs;	/* all that name it, such as its bond and VLANs */
	char *pci;		/* NULL for a device in software */
	char *model;		/* PCI's vendor and device */
	bool is_virtual;
	bool has_verbs, has_mad;	/* the nodes in /dev */
	bool roce_off;			/* it is on Ethernet, and can carry no RDMA */
	bool hung;			/* its driver gave no answer */
	bool gone;			/* nothing else is known any longer */
	bool reloaded;			/* within the interval */
	u64 best_mbits;			/* that it was seen to have, or 0 */
	struct port_link link;
	struct port_rate rate;
	struct port_fec fec;
	struct port_bus bus;
	struct port_reconfig reconfig;
	struct counters counters[SOURCES];
	struct qp_list qps;
	/* For whoever takes the samples. It is not saved. */
	struct port_schedule {
		bool stuck;		/* a reading of this sample did not come back */
		double listed;		/* when its QPs last were */
		u64 qp_count;		/* of the device then */
		bool troubled;
		bool owes_list;		/* a request failed, and no list has its QP */
	} schedule;
};

struct ports {
	char *unknown;
	struct port *items;
	size_t count;
};

struct host_facts {
	char *name, *kernel;
	char *boot;		/* an id that each boot has anew */
	char *time;
	u64 uptime;		/* in milliseconds, at the last sample; or NONE */
	u64 log_end;		/* the number of the kernel's next message, or NONE */
	bool has_gpu, is_guest;
};

struct host_sample {
	struct host_facts host;
	struct ports ports;
	struct roce_host roce;
};

/* The one of that device and number, or NULL */
struct port *ports_find(const struct ports *ports, const char *device, u64 number);
/* Its settings, or NULL */
const struct roce_port *sample_settings(const struct host_sample *sample, const struct port *port);

/* See kernel/port-names.h. */
struct strings port_all_names(const struct port *port);
bool port_is_selected(const struct port *port, const struct strings *patterns);
bool port_is_named(const struct port *port, const char *pattern);
bool sample_has_port(const struct host_sample *sample, const char *pattern);
/* A file from fabctl 0.1 lists a port's netdevs only with its settings. */
void sample_fill_netdevs(struct host_sample *sample);

/* Is it a NIC's Ethernet port whose netdev is in another network namespace? */
bool port_is_elsewhere(const struct port *port);
/* Has it time left to come up, after the boot or a change of its settings? */
bool port_is_starting(const struct host_sample *sample, const struct port *port);
/* Are both functions of one PCI device? */
bool ports_share_nic(const struct port *port, const struct port *nic);
/* It borrows the texts. */
struct host_port port_identity_of(const struct port *port);

/* Without any "NETDEV/" */
const char *counter_name(const struct counter *counter);

#endif
