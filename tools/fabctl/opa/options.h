/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands of "fabctl opa" share. */
#ifndef FABCTL_OPA_OPTIONS_H
#define FABCTL_OPA_OPTIONS_H

#include "cli/command.h"
#include "opa/mad.h"

#define OPA_TIMEOUT_OPTION(seconds) \
	{ "timeout", 0, OPT_SECONDS, seconds, "SECONDS", \
	  "timeout of each of four tries (default: 2)" }

/* Prints a parsed @reply as a document. With a NULL @query, it prints every record. */
void opa_print_reply(const struct opa_reply *reply, const struct opa_query *query);

#endif
