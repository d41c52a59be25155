/* SPDX-License-Identifier: GPL-2.0 */
/* Why traffic stalls: the diagnoses of what was seen of a host. */
#ifndef FABCTL_DOCTOR_JUDGE_H
#define FABCTL_DOCTOR_JUDGE_H

#include "doctor/diagnosis.h"

/* There is one of the @configs for each port. The report points into the @sample. */
struct doctor_report doctor_judge(const struct host_sample *sample,
				  const struct roce_config *configs);
void doctor_report_free(struct doctor_report *report);

/* Is that count, of that source, evidence for it? */
bool is_evidence(const struct doctor_finding *finding, enum counter_source source,
		 const struct counter *counter);

#endif
