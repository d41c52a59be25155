/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A host in a file, of the format "fabctl-host". Version 1 has the RoCE settings alone,
 * and version 2 adds the host and its ports. Documentation/fleet.md states the rest.
 */
#ifndef FABCTL_HOST_FILE_H
#define FABCTL_HOST_FILE_H

#include "host/port.h"
#include "lib/document.h"

enum { HOST_VERSION_SETTINGS = 1, HOST_VERSION_SAMPLE };

extern const struct document_format host_format;

/* Returns the members of a file of HOST_VERSION_SETTINGS. */
struct value roce_host_value(const struct roce_host *host);

/*
 * Returns a status, and says @why if it is not 0. Free the @sample whatever it is.
 * From version 1, the ports are unknown.
 */
int host_sample_load(struct host_sample *sample, const char *path, char **why);
void host_sample_free(struct host_sample *sample);

#endif
