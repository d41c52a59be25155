// SPDX-License-Identifier: GPL-2.0
/* fabctl opa congestion and fabctl opa snapshot */

#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"
#include "opa/options.h"
#include "opa/survey.h"
#include "survey/report.h"

static const char settings_note[] =
	"These are settings, as the fabric manager holds them, and not measured congestion.";
static const char empty_note[] =
	"The SA has no congestion records, as when congestion control is disabled in opafm.xml.";

static const char *path;
static double timeout = OPA_DEFAULT_TIMEOUT;

/* Reads the survey, and returns the status of @use. */
static int with_survey(const struct args *args, bool links,
		       int (*use)(const struct survey *survey, bool empty))
{
	struct survey survey;
	struct opa_sa sa;
	char *why = NULL;
	bool empty;
	int status;

	status = opa_sa_open(&sa, args->ca, args->port, timeout, &why);
	if (status)
		return fail_with(status, why);
	survey = (struct survey){ sa.port.id };
	status = opa_survey(&sa, &survey, links, &empty, &why) ?: use(&survey, empty);
	survey_free(&survey);
	opa_sa_close(&sa);
	return fail_with(status, why);
}

static int print_congestion(const struct survey *survey, bool empty)
{
	open_object(NULL, NULL);
	print_string("note", "%s\n\n", settings_note);
	print_string("empty", empty ? "%s\n" : NO_TEXT, empty ? empty_note : NULL);
	survey_print(survey);
	print_close();
	return survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

static int run_congestion(const struct args *args)
{
	return with_survey(args, false, print_congestion);
}

static const struct opt congestion_opts[] = { OPA_TIMEOUT_OPTION(&timeout), {} };

const struct command opa_congestion_command = {
	.name = "opa congestion",
	.summary = "Show the congestion settings, outliers first",
	.example = "-C hfi1_0",
	.run = run_congestion,
	.opts = congestion_opts,
	.uses_port = true,
};

static int save(const struct survey *survey, bool empty)
{
	int status = snapshot_save(path, "opa", survey);

	if (!status && empty && !output_is_stdout(path))
		print_line("%s", empty_note);
	return status;
}

static int run_snapshot(const struct args *args)
{
	return with_survey(args, true, save);
}

static const struct opt snapshot_opts[] = {
	SNAPSHOT_OPTION(&path), OPA_TIMEOUT_OPTION(&timeout), {}
};

const struct command opa_snapshot_command = {
	.name = "opa snapshot",
	.summary = "Save the congestion settings and links, for 'diff'",
	.example = "-o monday.json",
	.run = run_snapshot,
	.opts = snapshot_opts,
	.uses_port = true,
};
