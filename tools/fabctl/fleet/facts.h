/* SPDX-License-Identifier: GPL-2.0 */
/* What hosts that are set up alike have in common, in words. */
#ifndef FABCTL_FLEET_FACTS_H
#define FABCTL_FLEET_FACTS_H

#include "host/port.h"

/* The aspect that says whether a host has a port at all */
#define ATTRIBUTE_PORT	"port"

/* Its texts are only lent. */
struct fact {
	const char *port;	/* "" for the host */
	const char *attribute;
	const char *joint;	/* a constant that leads to the value in a sentence, as " on" */
	const char *value;	/* or why it is unknown */
	bool is_unknown;
};

typedef void fact_fn(const struct fact *fact, void *context);

/* What matters most comes first. A port's other facts follow its ATTRIBUTE_PORT. */
void facts_of(const struct host_sample *sample, fact_fn *fn, void *context);

#endif
