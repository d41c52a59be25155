/* SPDX-License-Identifier: GPL-2.0 */
/* Comparing many hosts. Each is kept as a list of values, which it shares with other hosts. */
#ifndef FABCTL_FLEET_FLEET_H
#define FABCTL_FLEET_FLEET_H

#include "cli/command.h"
#include "fleet/facts.h"

struct fleet_value {
	struct fleet_key *key;
	char *text;		/* or why the value is unknown */
	bool is_unknown;
	size_t rank;		/* in the order of appearance */
	size_t hosts;		/* how many have it */
	size_t first;		/* the index of the first of those */
};

struct fleet_values {
	struct fleet_value **items;
	size_t count;
};

/* One attribute of one port, or of the host itself */
struct fleet_key {
	char *port;				/* owned by the key @presence */
	char *attribute;
	const char *joint;
	size_t rank;				/* in the order of appearance */
	const struct fleet_key *presence;	/* the port's ATTRIBUTE_PORT; NULL for the host */
	size_t hosts;				/* how many have it */
	size_t last;				/* the index of the last of those */
	bool is_mostly_unknown;
	struct fleet_value *majority;		/* the most common known value, or NULL */
	struct fleet_values values;
};

struct fleet_host {
	char *name;		/* the host name, or the file's if that is missing or not unique */
	char *path;
	struct fleet_values facts;
};

struct fleet {
	struct fleet_host *items;
	size_t count;
	struct fleet_keys {
		struct fleet_key **items;
		size_t count;
	} keys;
	void *key_tree, *value_tree;
	size_t values;
	struct {
		struct bad_file {
			char *path, *why;
		} *items;
		size_t count;
	} bad_files;
};

/* Only the facts of @sample are kept, and each distinct value only once for the whole fleet. */
void fleet_add(struct fleet *fleet, const struct host_sample *sample, const char *path);
/* Call this after the last host. It finds the majorities and makes the names unique. */
void fleet_close(struct fleet *fleet);
void fleet_free(struct fleet *fleet);

/* Is this the key that says whether a host has the port at all? */
static inline bool fleet_is_presence(const struct fleet_key *key)
{
	return key->presence == key;
}

struct deviation {
	const struct fleet_key *key;
	const struct fleet_value *found, *majority;	/* NULL if there is no such port */
};

struct deviations {
	struct deviation *items;
	size_t count;
};

/* Hosts that have the same deviations */
struct fleet_group {
	struct deviations deviations;
	struct strings hosts;
};

struct fleet_groups {
	struct fleet_group *items;	/* the smallest first */
	size_t count;
	size_t agreeing;		/* the hosts that are in no group */
};

struct fleet_groups fleet_outliers(const struct fleet *fleet);
void fleet_groups_free(struct fleet_groups *groups);
/* For two hosts: @majority is the first's value and @found the second's. Free the items. */
struct deviations fleet_changes(const struct fleet *fleet);

/* These return whether the hosts are identical. The second takes a fleet of two. */
bool fleet_print(const struct fleet *fleet);
bool fleet_print_changes(const struct fleet *fleet);

/* Are the operands of "fabctl diff" two files? They may then be snapshots of any kind. */
bool fleet_is_pair(const struct args *args);
int fleet_diff(const struct args *args);

/* Keeps a few hundred QPs of each port, first those that failed and one of each process. */
void fleet_trim(struct host_sample *sample);

#endif
