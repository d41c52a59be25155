/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that look at a whole host share. */
#ifndef FABCTL_DOCTOR_OPTIONS_H
#define FABCTL_DOCTOR_OPTIONS_H

#include "roce/job.h"
#include "sample/sampler.h"

/* These complain, and return a status. */
/* The file of --from. Free the @sample whatever the status is. */
int host_load(struct host_sample *sample);
int host_sample_write(const char *path, const struct host_sample *sample);

/* One for each port, to be freed; or NULL after a complaint. A port @chosen by name is heeded. */
struct roce_config *host_configs(const struct roce_policy *wanted, const struct host_sample *sample,
				 const struct strings *chosen);

#endif
