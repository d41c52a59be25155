/* SPDX-License-Identifier: GPL-2.0 */
/* fabctl roce show --conf */
#ifndef FABCTL_CMD_ROCE_CONF_H
#define FABCTL_CMD_ROCE_CONF_H

#include "cmd/roce.h"

void roce_print_conf(const struct roce_job *job, const struct args *args);

#endif
