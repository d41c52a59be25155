/* SPDX-License-Identifier: GPL-2.0 */
/* A host's health in one line, or as JSON. */
#ifndef FABCTL_DOCTOR_REPORT_HEALTH_H
#define FABCTL_DOCTOR_REPORT_HEALTH_H

#include "doctor/health.h"

/* Returns the status that goes with it. */
int health_print(const struct health *health);

#endif
