/* SPDX-License-Identifier: GPL-2.0 */
/* A host's health in one line, or as JSON. */
#ifndef FABCTL_CMD_HEALTH_LINE_H
#define FABCTL_CMD_HEALTH_LINE_H

#include "check/health.h"

/* Returns the status that goes with it. */
int health_print(const struct health *health);

#endif
