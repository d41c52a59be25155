/* SPDX-License-Identifier: GPL-2.0 */
/* fabctl roce show --conf */
#ifndef FABCTL_ROCE_REPORT_CONF_H
#define FABCTL_ROCE_REPORT_CONF_H

#include "roce/job.h"

void roce_print_conf(const struct roce_job *job, const struct args *args);

#endif
