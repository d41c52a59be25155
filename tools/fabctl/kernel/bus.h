/* SPDX-License-Identifier: GPL-2.0 */
/* The way from an adapter to memory: its PCIe links, ACS and the IOMMU. */
#ifndef FABCTL_KERNEL_BUS_H
#define FABCTL_KERNEL_BUS_H

#include "lib/cause.h"

/* Speeds are in MT/s. */
struct bus_mode {
	u64 speed, lanes;
};

struct bus_link {
	char *pci;		/* of its lower end */
	struct bus_mode now;
	struct bus_mode lower, upper;	/* the best that each end can do */
};

struct port_bus {
	char *unknown;
	struct {
		struct bus_link *items;	/* from the adapter upward */
		size_t count;
	} links;
	bool acs_known;			/* which needs root */
	char *acs;			/* a bridge that redirects traffic between peers, or NULL */
	bool translated;		/* by an IOMMU */
	enum cause cause;
};

/* Tests point it at a tree of their own. */
extern const char *sysfs_pci;

/* Of the physical function, if @pci is a virtual one. It costs no firmware command. */
struct port_bus bus_read(const char *pci);

/* The errors that AER has counted. @kind is "correctable", "nonfatal" or "fatal". */
bool bus_errors(const char *pci, const char *kind, u64 *count);
bool bus_has_gpu(void);

/* After the line code, and before the overhead of packets */
u64 bus_mbits(struct bus_mode mode);
/* The best that both ends can do */
struct bus_mode bus_best(const struct bus_link *link);
/* Or NULL */
const struct bus_link *bus_narrowest(const struct port_bus *bus);
/* That one, if it cannot carry so much and its lower end could do better; or NULL */
const struct bus_link *bus_bottleneck(const struct port_bus *bus, u64 mbits);
/* Is it slower than both of its ends? */
bool bus_is_degraded(const struct bus_link *link);
/* As "16 GT/s x8", to be freed */
char *bus_text(struct bus_mode mode);

#endif
