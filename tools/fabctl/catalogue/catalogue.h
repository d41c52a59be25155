/* SPDX-License-Identifier: GPL-2.0 */
/* What each counter means, by its source, driver and name. */
#ifndef FABCTL_CATALOGUE_CATALOGUE_H
#define FABCTL_CATALOGUE_CATALOGUE_H

#include <net/if.h>
#include <string.h>

#include "lib/util.h"

#define VPORT_PREFIX "vport_"
#define VPORT_MEANING "A sum over the represented function, which may fall."

/* Worst first, which is the order of a report */
enum counter_kind {
	KIND_ERROR,
	KIND_WARNING,
	KIND_CONGESTION,
	KIND_ACTIVITY,
	KIND_UNKNOWN,
};

enum counter_side {
	REQUESTER,
	RESPONDER,
	EITHER,
	SENDER,
	RECEIVER,
	HOST,
};

/* Whether a healthy fabric moves it */
enum counter_healthy {
	NEVER,
	RARELY,
	OFTEN,
};

enum counter_source {
	SOURCE_RDMA,		/* as in "rdma statistic" */
	SOURCE_LINK,		/* ethtool's, or the port's directory "counters" in sysfs */
	SOURCE_KERNEL,		/* what the kernel counts of the netdev, PCIe and QPs */
	SOURCE_DEVLINK,		/* the health reporters */
	SOURCES,
	SOURCE_DEVICE,		/* a device's own hw_counters, which have SOURCE_RDMA's entries */
};

/* The driver of the standard counters in sysfs, which mean the same on every device */
#define PORT_DRIVER	"ib_core"

#define FROM_THE_SOURCE	"The meaning, from the name and the driver's source. It was not seen on a NIC."

/**
 * struct counter_group - what several counters have in common
 * @source: where they are shown
 * @driver: the module that shows them
 * @capability: what the firmware must have, or NULL
 * @inferred: what no source confirms, or NULL
 * @has_vport: a representor shows their sums, with VPORT_PREFIX
 * @optional: somebody must turn them on
 */
struct counter_group {
	enum counter_source source;
	const char *driver;
	const char *capability;
	const char *inferred;
	bool has_vport;
	bool optional;
};

/* One entry, such as "rx_prio[0-7]_pause", may stand for a counter of each priority. */
#define PRIORITY_PATTERN	"[0-7]"

#define ALSO(...)	.also = (const char *const []){ __VA_ARGS__, NULL }

struct counter_info {
	const char *name;
	enum counter_kind kind;
	enum counter_side side;
	enum counter_healthy healthy;
	const struct counter_group *group;
	const char *meaning;
	const char *cause;
	const char *check;
	const char *const *also;	/* further names: those of other kernels, or of its kin */
	bool level;			/* it is how things are now, and no count */
	u64 limit;			/* at which it stops, or 0 */
	const char *metric;		/* for a name that is taken, or promtool refuses */
	const char *unless;		/* if this counter of the port stood still, */
	const char *otherwise;		/* then this is the cause */
};

/* What part of a port's traffic is counted */
struct scope {
	enum { SCOPE_PORT, SCOPE_PRIORITY, SCOPE_PROCESS } type;
	u32 number;		/* the priority, or the pid, which is 0 if unknown */
	u32 set;		/* a process may have several */
	char member[IF_NAMESIZE];	/* of a bond, or empty */
};

static inline int scope_order(struct scope a, struct scope b)
{
	return ORDER(a.type, b.type) ?: ORDER(a.number, b.number) ?: ORDER(a.set, b.set) ?:
	       strcmp(a.member, b.member);
}

/* The label or JSON key for the number of one that is not the port */
static inline const char *scope_key(struct scope scope)
{
	return scope.type == SCOPE_PRIORITY ? "priority" : "pid";
}

/* Each ends with an entry that has no name. */
extern const struct counter_info mlx5_catalogue[];
extern const struct counter_info mlx5e_catalogue[];
extern const struct counter_info port_catalogue[];
extern const struct counter_info qede_catalogue[];
extern const struct counter_info bnxt_catalogue[];
extern const struct counter_info irdma_catalogue[];
extern const struct counter_info cloud_catalogue[];
extern const struct counter_info rxe_catalogue[];

/* Entry @index of all those tables, then NULL */
const struct counter_info *catalogue_at(size_t index);
/* NULL if there is none, and for a @driver of NULL */
const struct counter_info *catalogue_find(enum counter_source source, const char *driver,
					  const char *name);
/* Name @index of an entry, then NULL */
const char *catalogue_name(const struct counter_info *info, size_t index);
bool catalogue_matches(const struct counter_info *info, const char *name);
/* @info is NULL, or matches. */
struct scope catalogue_scope(const struct counter_info *info, const char *name);

/* The RDMA driver on a device that has this @driver, if the catalogue knows it; or NULL */
const char *rdma_driver_above(const char *driver);
/* The same for ethtool's counters */
const char *ethtool_driver_of(const char *driver);
/* A software device has no driver to go by. The one that has a counter of this @name, or NULL */
const char *rdma_driver_with(const char *name);

bool is_vport(const char *name);
const char *kind_name(enum counter_kind kind);

#endif
