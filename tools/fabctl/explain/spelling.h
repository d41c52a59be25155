/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which people, and exporters, spell a counter's name. */
#ifndef FABCTL_EXPLAIN_SPELLING_H
#define FABCTL_EXPLAIN_SPELLING_H

#include "catalogue/catalogue.h"

/* Is it a number, as tools print one after a counter's name? */
bool is_value(const char *text);

/* @word in lower case, less its directory, its value and what makes it a metric; to be freed */
char *plain_name(const char *word);

/* The driver's own spelling, to be freed, if the @plain name is one of this entry's; or NULL */
char *spelling_in(const struct catalogue_name *entry, const char *plain);

#endif
