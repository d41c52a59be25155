/* SPDX-License-Identifier: GPL-2.0 */
/* The part of opensm.conf that concerns congestion control. */
#ifndef FABCTL_OPENSM_CONFIG_H
#define FABCTL_OPENSM_CONFIG_H

#include "ib/access.h"
#include "ib/state.h"
#include "opensm/problem.h"

#define IB_MAX_ENTRIES	128	/* as in OpenSM */

struct ib_config {
	bool enabled;
	struct ib_state switches, adapters;
	struct ib_access access;
	struct ib_problems problems;
};

/* Start from OpenSM's defaults, take in @text and spoil it. */
void ib_config_parse(struct ib_config *config, char *text);

/* The same for a file, or for none. It complains only if it cannot read. Free @config anyway. */
int ib_config_read(struct ib_config *config, const char *path);
void ib_config_free(struct ib_config *config);

/* Add the warnings about what valid settings will do. */
void ib_config_advise(struct ib_config *config);

/* Why these settings leave congestion control off, or NULL */
const char *ib_config_off(const struct ib_config *config);

#endif
