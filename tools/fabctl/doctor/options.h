/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that look at a whole host share. */
#ifndef FABCTL_DOCTOR_OPTIONS_H
#define FABCTL_DOCTOR_OPTIONS_H

#include "roce/job.h"
#include "sample/sampler.h"

#define HOST_INTERVAL	2.0	/* seconds; three of the longest waits for a receiver */
#define LOOK_SECONDS	60.0

/* These complain, and return a status. What is @chosen borrows the operands. */
int host_choose(struct strings *chosen, const struct args *args);
/* The file of --from. Free the @sample whatever the status is. */
int host_load(struct host_sample *sample);
int host_sample_write(const char *path, const struct host_sample *sample);
/* Could the ports be listed, and has each operand one? */
int host_check_ports(const struct sampler *sampler);

/* One for each port, to be freed; or NULL after a complaint. A port @chosen by name is heeded. */
struct roce_config *host_configs(const struct roce_policy *wanted, const struct host_sample *sample,
				 const struct strings *chosen);

#endif
