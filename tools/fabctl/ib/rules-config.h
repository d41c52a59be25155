/* SPDX-License-Identifier: GPL-2.0 */
/* What a valid configuration will do that its author may not expect. */
#ifndef FABCTL_IB_RULES_CONFIG_H
#define FABCTL_IB_RULES_CONFIG_H

#include "ib/state.h"
#include "lib/finding.h"

void ib_check_config(const struct ib_config *config, struct findings *findings);

/* Why it leaves congestion control off, or NULL */
const char *ib_config_off(const struct ib_config *config);

#endif
