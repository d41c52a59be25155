/* SPDX-License-Identifier: GPL-2.0 */
/* What a rule has found. Rules are pure functions of data that has been read. */
#ifndef FABCTL_LIB_FINDING_H
#define FABCTL_LIB_FINDING_H

#include "lib/value.h"

enum severity {
	SEVERITY_ERROR,
	SEVERITY_WARNING,
	SEVERITY_NOTE,		/* it may well be meant */
	SEVERITY_UNKNOWN,	/* it could not be read or compared, so it is not "ok" either */
};

struct finding {
	const struct rule *rule;
	char *subject;			/* what it is about, or NULL for the whole */
	size_t line;			/* of a file, or 0 */
	struct value wanted, found;	/* or null */
	char *message;			/* or NULL, if those say it all */
	bool downgraded;			/* here it is only a note */
	const char *advice;		/* in the place of the rule's, or NULL */
	struct strings commands;	/* for a shell, which fix it */
};

struct findings {
	struct finding *items;
	size_t count;
};

/* A table of rules ends with an empty entry. */
struct rule {
	const char *name;
	enum severity severity;
	void (*judge)(const struct rule *rule, const void *data, struct findings *findings);
	const char *advice;	/* or NULL */
	const char *cost;	/* what comes of it, or NULL */
};

void rules_judge(const struct rule *rules, const void *data, struct findings *findings);

/* This takes over what the @finding points to. */
void findings_add(struct findings *findings, struct finding finding);
/* One that is only a message */
__printf(3, 4)
void findings_say(struct findings *findings, const struct rule *rule, const char *format, ...);
void findings_free(struct findings *findings);

enum severity finding_severity(const struct finding *finding);
const char *severity_name(enum severity severity);

#endif
