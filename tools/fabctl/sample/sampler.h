/* SPDX-License-Identifier: GPL-2.0 */
/* Looking at a host, once or again and again, at little cost and without hanging. */
#ifndef FABCTL_SAMPLE_SAMPLER_H
#define FABCTL_SAMPLE_SAMPLER_H

#include "host/port.h"

enum listing { LIST_ALWAYS, LIST_SPARINGLY, LIST_NEVER };

struct sampler {
	struct strings chosen;		/* patterns for the ports, or none for all */
	/* If set, only the virtual functions that one of these patterns names are read. */
	const struct strings *functions;
	enum listing listing;		/* of the QPs */
	bool audits;			/* it reads all that "roce check" does */
	double seconds;			/* the most for one look */

	struct host_sample sample;		/* zeros before the first */
	struct strings skipped;		/* the names of the functions left out; to be freed */
	double settings_time;
};

/* Replace the view by one of now, and compare the two. */
void sampler_take(struct sampler *sampler);

/* Twice, with that many seconds from the one to the other */
void sampler_take_two(struct sampler *sampler, double seconds);

#endif
