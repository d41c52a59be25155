// SPDX-License-Identifier: GPL-2.0
/* The names and texts of the causes of a failed reading. */

#include "lib/cause.h"

static const struct {
	const char *name, *text;
	const char *released;	/* fabctl 0.1 saved this text, and no name */
} causes[CAUSES] = {
	[CAUSE_GONE] = { "gone", "the device has gone" },
	[CAUSE_NOT_SHOWN] = { "not-shown", NOT_SHOWN, "the driver does not show that" },
	[CAUSE_TIMED_OUT] = { "timed-out", "timed out waiting for the NIC or a kernel lock",
			      "a lock of the kernel or the card held that up" },
	[CAUSE_DEADLINE] = { "deadline", "there was no time left to read it",
			     "there was no time left for that" },
	[CAUSE_NOT_ASKED] = { "not-asked", "an earlier request got no answer",
			      "an earlier request got no answer" },
	[CAUSE_DIED] = { "died", "the worker that was reading it died",
			 "the process that was to read it died" },
};

const char *cause_text(enum cause cause)
{
	return causes[cause].text;
}

const char *cause_name(enum cause cause)
{
	return causes[cause].name;
}

enum cause cause_of_saved(const char *name, const char *text)
{
	for (enum cause cause = CAUSE_OTHER; cause < CAUSES; cause++)
		if (name ? same_string(name, causes[cause].name) :
			   same_string(text, causes[cause].released))
			return cause;
	return CAUSE_OTHER;
}
