/* SPDX-License-Identifier: GPL-2.0 */
/* The settings of many nodes, grouped where they are identical. */
#ifndef FABCTL_SURVEY_SURVEY_H
#define FABCTL_SURVEY_SURVEY_H

#include "lib/value.h"
#include "survey/identity.h"

struct survey_member {
	struct identity id;
	char *cause;		/* why the node has no settings */
};

struct survey_members {
	struct survey_member *items;
	size_t count;
};

/* A node may have settings of several kinds, and one of each. */
struct survey_group {
	char *kind;		/* as "switch" */
	struct value settings;
	struct survey_members members;
	const struct survey_group *majority;	/* for an outlier, the largest of its kind */
};

struct survey_link {
	struct identity ends[2];	/* sorted; each has this link's port number */
	u32 mbps;			/* 0 if unknown */
	const char *rate;		/* as "4X HDR" */
};

/* Initialize it to zeros, except for @origin. */
struct survey {
	struct port_id origin;
	struct survey_group **groups;
	size_t count;
	struct survey_members failed, passed_over;
	bool has_links;		/* if false, the links are unknown */
	struct {
		struct survey_link *items;
		size_t count;
	} links;
	void *tree;		/* the groups, by their settings */
};

void survey_free(struct survey *survey);

/* Returns the group with @settings, which it takes over. Other arguments are always copied. */
struct survey_group *survey_group(struct survey *survey, const char *kind, struct value settings);
void survey_add_member(struct survey_members *members, const struct identity *id,
		       const char *cause);
void survey_free_members(struct survey_members *members);
void survey_add_link(struct survey *survey, struct survey_link link);

/* Adds the node @id to the group with @settings. */
void survey_add(struct survey *survey, const char *kind, const struct identity *id,
		struct value settings);

/* Call this last. It puts the outliers first: all groups but the largest of each kind. */
void survey_sort(struct survey *survey);

/* Returns the member with @id from the sorted @members, or NULL. */
const struct survey_member *survey_find(const struct survey_members *members,
					const struct identity *id);
int survey_link_order(const void *left, const void *right);

static inline bool survey_complete(const struct survey *survey)
{
	return !survey->failed.count;
}

#endif
