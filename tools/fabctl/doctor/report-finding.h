/* SPDX-License-Identifier: GPL-2.0 */
/* One of the doctor's findings, as text and as JSON. */
#ifndef FABCTL_DOCTOR_REPORT_FINDING_H
#define FABCTL_DOCTOR_REPORT_FINDING_H

#include "doctor/judge.h"

#define DOCTOR_WIDTH	79

/* Its fields, into an object that is open; nothing in text */
void diagnosis_print_fields(const struct diagnosis *diagnosis, const struct port_report *report);
void diagnosis_print_paragraphs(const struct diagnosis *diagnosis);
/* All but its severity and rule on one line, to be freed */
char *diagnosis_line(const struct diagnosis *diagnosis);

/* The array "unseen"; nothing in text */
void print_unseen(const struct port_report *report);

#endif
