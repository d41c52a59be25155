/* SPDX-License-Identifier: GPL-2.0 */
/* What the asynchronous events of the verbs mean. */
#ifndef FABCTL_EXPLAIN_EVENTS_H
#define FABCTL_EXPLAIN_EVENTS_H

struct verbs_event {
	const char *name;
	const char *meaning;
	const char *cause;
	const char *check;
};

/* By libibverbs's name or the kernel's; or NULL */
const struct verbs_event *verbs_event_named(const char *text);

#endif
