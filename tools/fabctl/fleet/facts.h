/* SPDX-License-Identifier: GPL-2.0 */
/* The facts that should be equal on hosts that are set up alike, as text. */
#ifndef FABCTL_FLEET_FACTS_H
#define FABCTL_FLEET_FACTS_H

#include "host/port.h"

/* The attribute that says whether a host has the port at all */
#define ATTRIBUTE_PORT	"port"

/* The strings are valid only during the callback. */
struct fact {
	const char *port;	/* "" for the host */
	const char *attribute;
	const char *joint;	/* a constant that precedes the value in a sentence, as " on" */
	const char *value;	/* or why it is unknown */
	bool is_unknown;
};

typedef void fact_fn(const struct fact *fact, void *context);

/* Calls @fn for each fact, the most important first. Each port starts with ATTRIBUTE_PORT. */
void facts_of(const struct host_sample *sample, fact_fn *fn, void *context);

#endif
