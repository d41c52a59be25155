/* SPDX-License-Identifier: GPL-2.0 */
/* Near misses of a counter's name. */
#ifndef FABCTL_EXPLAIN_SUGGEST_H
#define FABCTL_EXPLAIN_SUGGEST_H

/* The catalogue's names that @name may stand for, as "a or b" to be freed; or NULL */
char *suggest_counters(const char *name);

#endif
