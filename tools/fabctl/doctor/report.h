/* SPDX-License-Identifier: GPL-2.0 */
/* The doctor's report, and the lines of a watch. */
#ifndef FABCTL_DOCTOR_REPORT_H
#define FABCTL_DOCTOR_REPORT_H

#include "doctor/events.h"

void doctor_print(const struct host_sample *sample, const struct doctor_report *report);

extern const struct doctor_event_ops doctor_log;

#endif
