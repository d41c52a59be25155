/* SPDX-License-Identifier: GPL-2.0 */
/* The local ports through which a fabric can be managed. */
#ifndef FABCTL_KERNEL_MAD_PORT_H
#define FABCTL_KERNEL_MAD_PORT_H

#include "survey/identity.h"

#define FULL_PKEY	0xffff
#define LIMITED_PKEY	0x7fff
#define NO_PKEY		(-1)

enum link_type {
	LINK_INFINIBAND,
	LINK_OMNI_PATH,
	LINK_ETHERNET,
	LINK_EITHER,		/* InfiniBand or Omni-Path: its driver cannot be read */
};

struct local_port {
	struct port_id id;
	struct port_id smi;	/* the port that sends its SMPs: itself, or one of its planes */
	enum link_type link;
	bool active;
	bool has_smi;
	bool is_function;		/* a virtual function or subfunction of another port */
	u64 prefix;
	u32 lid, sm_lid, sm_sl;
	int full_pkey, limited_pkey;	/* the indices of those two keys, or NO_PKEY */
};

struct local_ports {
	struct local_port *items;
	size_t count;
	char *unread;		/* the devices that did not answer, as a message; or NULL */
};

/* A member that is 0 or NULL matches every port. */
struct port_filter {
	const char *ca;		/* any name or pattern of host/names.h */
	int number;
	u64 guid;
};

/*
 * Finds the ports of that @link type that fit the @filter, the most usable first.
 * If there are none, returns a status and sets @why. Otherwise free the @ports.
 */
int local_ports_find(struct local_ports *ports, enum link_type link, struct port_filter filter,
		     char **why);
void ports_free(struct local_ports *ports);

/* Returns a libibumad descriptor, or -1 and sets @why. */
int port_open(const struct port_id *port, char **why);

#endif
