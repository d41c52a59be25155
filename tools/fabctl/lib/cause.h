/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why a reading failed, as a code. The text beside it is for people and may be reworded,
 * so nothing is decided by that text.
 */
#ifndef FABCTL_LIB_CAUSE_H
#define FABCTL_LIB_CAUSE_H

#include "lib/util.h"

/* Two texts that many readers share */
#define NEEDS_ROOT		"that needs root"
#define NOT_SHOWN		"the driver does not show that"

enum cause {
	CAUSE_OTHER,		/* only the text tells, or nothing failed */
	CAUSE_GONE,		/* the device was removed meanwhile */
	CAUSE_NOT_SHOWN,	/* the driver has no such thing */
	/* The worker returned no result: */
	CAUSE_TIMED_OUT,	/* it slept in the kernel without waking */
	CAUSE_DEADLINE,		/* it was still making progress when the time ran out */
	CAUSE_NOT_ASKED,	/* it had timed out in an earlier step */
	CAUSE_DIED,
	CAUSES
};

/* Two members of an initializer: the text and the cause of a reading */
#define WHY_UNKNOWN(reading)	(reading).unknown, (reading).cause

/* Returns the usual text of a cause other than CAUSE_OTHER. */
const char *cause_text(enum cause cause);
/* Returns the word that stands for the cause in a saved file. */
const char *cause_name(enum cause cause);
/* Returns the cause of a saved reading from its @name or, if that is NULL, from its @text. */
enum cause cause_of_saved(const char *name, const char *text);

static inline bool cause_is_no_answer(enum cause cause)
{
	return cause >= CAUSE_TIMED_OUT;
}

#endif
