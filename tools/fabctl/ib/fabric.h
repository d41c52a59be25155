/* SPDX-License-Identifier: GPL-2.0 */
/* The local port, and the switches and adapter ports that it reaches. */
#ifndef FABCTL_IB_FABRIC_H
#define FABCTL_IB_FABRIC_H

#include <infiniband/umad.h>

#include "core/command.h"
#include "core/survey.h"
#include "ib/config.h"

struct ib_node {
	struct survey_node id;
	bool is_switch;
	char *cause;		/* once it has failed; nothing more is sent to it */
};

struct ib_fabric {
	const struct ib_config *config;
	struct survey_origin origin;
	char ca[UMAD_CA_NAME_LEN];
	int port;
	int fd;
	struct ib_node *nodes;	/* by LID */
	size_t count;
};

/* Complains and returns a status. Close it only after a success. */
int ib_fabric_open(struct ib_fabric *fabric, const struct args *args,
		   const struct ib_config *config);
void ib_fabric_close(struct ib_fabric *fabric);

/* The node with that base LID, or NULL */
const struct ib_node *ib_node_at(const struct ib_fabric *fabric, u32 lid);

/* The first cause stays. */
__printf(2, 3) void ib_node_fail(struct ib_node *node, const char *format, ...);

/* For discovery: add a node, with a copy of its name. The pointer lasts until the next. */
struct ib_node *ib_node_add(struct ib_fabric *fabric, struct survey_node id, bool is_switch);
int ib_discover(struct ib_fabric *fabric);

#endif
