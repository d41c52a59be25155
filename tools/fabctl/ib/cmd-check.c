// SPDX-License-Identifier: GPL-2.0
/* fabctl ib check */

#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "ib/options.h"
#include "lib/complain.h"
#include "lib/print.h"

static void print_problem(const struct finding *problem)
{
	char *text = ib_problem_text(problem);

	print_line("%s", text);
	free(text);

	open_object(NULL, NO_TEXT);
	print_string("severity", NO_TEXT, severity_name(problem->rule->severity));
	if (problem->line) {
		print_uint("line", NO_TEXT, problem->line);
		print_string("option", NO_TEXT, problem->subject);
		print_value("value", NO_TEXT, &problem->found);
	}
	print_string("message", NO_TEXT, problem->message);
	print_close();
}

static int print_check(const struct opensm_problems *problems)
{
	bool valid = !opensm_errors(problems, false);

	open_object(NULL, NULL);
	open_array("problems", NO_TEXT);
	for (size_t i = 0; i < problems->kept.count; i++)
		print_problem(&problems->kept.items[i]);
	print_close();
	print_uint("more_problems", problems->dropped ? "and %s more problems\n" : NO_TEXT,
		   problems->dropped);
	print_string("file", "%s", ib_options.path);
	print_bool("valid", valid ? " is valid\n" : " is not valid\n", valid);
	print_close();
	return valid ? STATUS_OK : STATUS_USAGE;
}

static int run_check(const struct args *args)
{
	struct opensm_conf conf;
	char *why = NULL;
	int status = opensm_read(&conf, ib_options.path, &why);

	if (!status) {
		/* Editors and grep want each problem on one line. */
		if (isatty(STDOUT_FILENO))
			fold_printing();
		opensm_advise(&conf);
		status = print_check(&conf.problems);
	}
	opensm_free(&conf);
	return fail_with(status, why);
}

static const struct opt check_opts[] = {
	IB_CONFIG_OPTION("the opensm.conf to check", .required = true),
	{}
};

const struct command ib_check_command = {
	.name = "ib check",
	.summary = "Check an opensm.conf's congestion control, offline",
	.example = "-c /etc/opensm/opensm.conf",
	.run = run_check,
	.opts = check_opts,
};
