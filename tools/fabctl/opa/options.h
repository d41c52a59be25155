/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands of "fabctl opa" share. */
#ifndef FABCTL_OPA_OPTIONS_H
#define FABCTL_OPA_OPTIONS_H

#include "cli/command.h"
#include "opa/mad.h"
#include "survey/survey.h"

extern double opa_timeout;
extern const char opa_empty_note[];

#define OPA_TIMEOUT_OPTION \
	{ "timeout", 0, OPT_SECONDS, &opa_timeout, "SECONDS", \
	  "wait this long for each of four tries (default 2)" }

/* A document, of a reply that has been parsed. Without a @query it has every record. */
void opa_print_reply(const struct opa_reply *reply, const struct opa_query *query);

/* Read what opa_survey() does, and return the status of @use. */
int opa_with_survey(const struct args *args, bool links,
		    int (*use)(const struct survey *survey, bool empty));

#endif
