/* SPDX-License-Identifier: GPL-2.0 */
/* The part of opensm.conf that concerns congestion control. */
#ifndef FABCTL_IB_OPENSM_CONF_H
#define FABCTL_IB_OPENSM_CONF_H

#include "ib/opensm/problem.h"
#include "ib/state.h"
#include "ib/transport.h"

#define OPENSM_MAX_ENTRIES	128	/* of cc_cct */

struct opensm_conf {
	struct ib_config wanted;
	struct ib_access access;
	struct opensm_problems problems;
};

/* Start from OpenSM's defaults, take in @text and spoil it. */
void opensm_parse(struct opensm_conf *conf, char *text);

/* The same for a file, or for none. It fails only if it cannot read. Free @conf anyway. */
int opensm_read(struct opensm_conf *conf, const char *path, char **why);
void opensm_free(struct opensm_conf *conf);

/* If it has no error, add the warnings about what its settings will do. */
void opensm_advise(struct opensm_conf *conf);

#endif
