/* SPDX-License-Identifier: GPL-2.0 */
/* What the status of a work completion means, and finding it in a line of a log. */
#ifndef FABCTL_CATALOGUE_COMPLETIONS_H
#define FABCTL_CATALOGUE_COMPLETIONS_H

#include "lib/util.h"

#define COMPLETION_PREFIX	"IBV_WC_"

struct completion {
	const char *name;
	const char *words;	/* as libibverbs prints it */
	u8 syndrome;		/* mlx5's number for it, or 0 */
	const char *meaning;
	const char *cause;
	const char *check;
};

/* That of this @status, then NULL */
const struct completion *completion_at(size_t status);

/* The status that @text is, by its name, its number or its words; or NONE */
u64 completion_named(const char *text);
/* The failure that a @line of a log reports, or NONE */
u64 completion_in(const char *line);

#endif
