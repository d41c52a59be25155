/* SPDX-License-Identifier: GPL-2.0 */
/* A profile: the wishes for a host's ports, in a file. */
#ifndef FABCTL_ROCE_PROFILE_H
#define FABCTL_ROCE_PROFILE_H

#include "roce/config.h"

#define DEFAULT_PROFILE	"/etc/fabctl/roce.conf"

struct roce_section {
	char *name;
	size_t line;
	struct roce_config config;
};

struct roce_profile {
	const char *path;		/* NULL if there is no file */
	struct roce_config common;	/* what stands before the first section */
	struct {
		struct roce_section *items;
		size_t count;
	} sections;
};

/* These return a status, and say @why if it is not 0. Free the profile whatever it is. */
int roce_profile_read(struct roce_profile *profile, const char *path, char **why);
int roce_profile_parse(struct roce_profile *profile, const char *path, char *text, char **why);
void roce_profile_free(struct roce_profile *profile);

/* For the port that has those @names, as port_names() returns them */
int roce_profile_config(const struct roce_profile *profile, const struct strings *names,
			struct roce_config *config, char **why);

#endif
