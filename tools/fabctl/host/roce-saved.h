/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of a host's RoCE settings. */
#ifndef FABCTL_HOST_ROCE_SAVED_H
#define FABCTL_HOST_ROCE_SAVED_H

#include "host/roce.h"
#include "lib/record.h"

#define MAX_SAVED_PORTS	8192

extern const struct record roce_host_record, roce_port_record, roce_link_record;
extern const struct record roce_qps_record, roce_traffic_record;
extern const char *const dcbx_owner_names[], *const roce_version_names[], *const tsa_names[];

void roce_host_free(struct roce_host *host);

#endif
