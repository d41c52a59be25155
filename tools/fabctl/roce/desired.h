/* SPDX-License-Identifier: GPL-2.0 */
/* From a wish to the settings that fulfil it, and back. */
#ifndef FABCTL_ROCE_DESIRED_H
#define FABCTL_ROCE_DESIRED_H

#include "roce/config.h"

/*
 * Both change numbers in a @port that has been read, and give NULL or the first
 * setting that they need and that is unknown. The first sets only what the wish
 * spells out. The second also makes the path, and fixes what stands in its way.
 */
char *desired_set_stated(struct roce_port *port, const struct roce_config *config);
char *desired_set_all(struct roce_port *port, const struct roce_config *config);

/* The wish that the @link fulfils as it is. It leaves alone what is unknown. */
struct roce_config roce_config_of(const struct roce_host *host, const struct roce_port *port,
				  const struct roce_link *link);

#endif
