/* SPDX-License-Identifier: GPL-2.0 */
/* One of the doctor's findings, as text and as JSON. */
#ifndef FABCTL_DOCTOR_REPORT_FINDING_H
#define FABCTL_DOCTOR_REPORT_FINDING_H

#include "doctor/judge.h"

#define DOCTOR_WIDTH	79

/* Its fields, into an object that is open; nothing in text */
void doctor_print_fields(const struct doctor_finding *finding, const struct port_report *report);
void doctor_print_paragraphs(const struct doctor_finding *finding);
/* All but its severity and rule on one line, to be freed */
char *doctor_finding_line(const struct doctor_finding *finding);

/* The array "unseen"; nothing in text */
void print_unseen(const struct port_report *report);

#endif
