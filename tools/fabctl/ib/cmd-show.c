// SPDX-License-Identifier: GPL-2.0
/* fabctl ib show and fabctl ib snapshot */

#include "ib/options.h"
#include "ib/report.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "survey/report.h"

static bool as_conf;
static const char *snapshot_path;

static int print_survey(const struct survey *survey)
{
	open_object(NULL, NULL);
	survey_print(survey);
	print_close();
	return survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}

static int read_and_report(struct ib_fabric *fabric)
{
	struct ib_sweep sweep;
	struct ib_batch batch = ib_sweep_start(&sweep, fabric, (struct ib_sweep_mode){});
	char *why = NULL;
	int status = ib_query_nodes(fabric, &batch, &why);

	if (!status) {
		struct survey survey = ib_survey(&sweep);

		if (snapshot_path)
			status = snapshot_save(snapshot_path, "ib", &survey);
		else
			status = as_conf ? ib_report_conf(&survey, &sweep) : print_survey(&survey);
		survey_free(&survey);
	}
	ib_sweep_free(&sweep);
	return fail_with(status, why);
}

static int run_show(const struct args *args)
{
	if (as_conf && args->json)
		return fail(STATUS_USAGE, "choose --conf or --json");
	ib_options.no_fold = as_conf;
	return ib_with_fabric(args, read_and_report);
}

static const struct opt show_opts[] = {
	{ "conf", 0, OPT_FLAG, &as_conf, NULL, "print the most common settings as an opensm.conf" },
	IB_KEYS_OPTION,
	IB_TARGET_OPTIONS,
	{}
};

const struct command ib_show_command = {
	.name = "ib show",
	.summary = "Show the congestion control settings, outliers first",
	.example = "--conf >before.conf",
	.run = run_show,
	.opts = show_opts,
	.uses_port = true,
};

static int run_snapshot(const struct args *args)
{
	return ib_with_fabric(args, read_and_report);
}

static const struct opt snapshot_opts[] = {
	SNAPSHOT_OPTION(&snapshot_path), IB_KEYS_OPTION, IB_TARGET_OPTIONS, {}
};

const struct command ib_snapshot_command = {
	.name = "ib snapshot",
	.summary = "Save the settings and links, for 'diff' and 'ib restore'",
	.example = "-o monday.json",
	.run = run_snapshot,
	.opts = snapshot_opts,
	.uses_port = true,
};
