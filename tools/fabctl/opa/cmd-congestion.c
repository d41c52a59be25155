// SPDX-License-Identifier: GPL-2.0
/* fabctl opa congestion */

#include "cli/command.h"
#include "lib/print.h"
#include "opa/options.h"
#include "survey/report.h"

static const char settings_note[] =
	"These are settings, as the fabric manager holds them, and not measured congestion.";

static int print_congestion(const struct survey *survey, bool empty)
{
	open_object(NULL, NULL);
	print_string("note", "%s\n\n", settings_note);
	print_string("empty", empty ? "%s\n" : NO_TEXT, empty ? opa_empty_note : NULL);
	survey_print(survey);
	print_close();
	return survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

static int run_congestion(const struct args *args)
{
	return opa_with_survey(args, false, print_congestion);
}

static const struct opt congestion_opts[] = { OPA_TIMEOUT_OPTION, {} };

const struct command opa_congestion_command = {
	.name = "opa congestion",
	.summary = "Show the congestion settings, outliers first",
	.example = "-C hfi1_0",
	.run = run_congestion,
	.opts = congestion_opts,
	.uses_port = true,
};
