/* SPDX-License-Identifier: GPL-2.0 */
/* A host in a file. Documentation/fabctl-roce.md states the format. */
#ifndef FABCTL_HOST_ROCE_SAVED_H
#define FABCTL_HOST_ROCE_SAVED_H

#include "host/roce.h"
#include "lib/record.h"

extern const struct record roce_host_record, roce_port_record, roce_link_record;
extern const char *const dcbx_owner_names[], *const roce_version_names[], *const scheduling_names[];

struct value roce_host_value(const struct roce_host *host);

/* Returns a status, and says @why if it is not 0. Free the @host whatever it is. */
int roce_host_load(struct roce_host *host, const char *path, char **why);
void roce_host_free(struct roce_host *host);

#endif
