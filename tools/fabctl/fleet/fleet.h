/* SPDX-License-Identifier: GPL-2.0 */
/* Many hosts, each kept as a list of what it shares with others. */
#ifndef FABCTL_FLEET_FLEET_H
#define FABCTL_FLEET_FLEET_H

#include "fleet/facts.h"

/* One aspect of one port */
struct topic {
	char *port;			/* which its presence owns */
	char *aspect;
	const char *joint;
	size_t rank;			/* in the order in which they came */
	const struct topic *presence;	/* of its port; itself for that, and NULL for the host's */
	size_t hosts;			/* that have it */
	size_t last;			/* of those */
	bool is_obscure;		/* most of them could not read it */
	struct variant *usual;		/* the commonest that is known, or NULL */
	struct {
		struct variant **items;
		size_t count;
	} variants;
};

struct variant {
	struct topic *topic;
	char *value;
	bool is_unknown;
	size_t rank;
	size_t hosts;
	size_t first;		/* of those */
};

struct variants {
	struct variant **items;
	size_t count;
};

struct fleet_host {
	char *name;		/* its own, or the file's if that is missing or not unique */
	char *path;
	struct variants facts;
};

struct fleet {
	struct fleet_host *items;
	size_t count;
	struct {
		struct topic **items;
		size_t count;
	} topics;
	void *topic_tree, *variant_tree;
	size_t variants;
};

/* Nothing of the @sample is kept but its facts, and each of those once for the whole fleet. */
void fleet_add(struct fleet *fleet, const struct host_sample *sample, const char *path);
/* After the last, find what is usual and settle the names. */
void fleet_close(struct fleet *fleet);
void fleet_free(struct fleet *fleet);

#endif
