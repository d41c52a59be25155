/* SPDX-License-Identifier: GPL-2.0 */
/* What the doctor and the health check share: snapshot files, and each port's desired settings. */
#ifndef FABCTL_DOCTOR_OPTIONS_H
#define FABCTL_DOCTOR_OPTIONS_H

#include "roce/job.h"
#include "sample/sample.h"

/* These print an error, and return a status. Free @sample even if loading --from fails. */
int doctor_load(struct host_sample *sample);
int host_sample_write(const char *path, const struct host_sample *sample);

/*
 * Returns the desired settings of each port, to be freed, or NULL after printing an error.
 * A port that @chosen names exactly is judged even if the profile ignores it.
 */
struct roce_config *doctor_configs(const struct roce_policy *policy,
				   const struct host_sample *sample, const struct strings *chosen);

#endif
