// SPDX-License-Identifier: GPL-2.0
/* fabctl ib check */

#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/ib-check.h"
#include "lib/complain.h"
#include "lib/print.h"

static const char *config_path;

static const char *severity(const struct ib_problem *problem)
{
	return problem->error ? "error" : "warning";
}

static char *problem_text(const char *path, const struct ib_problem *problem)
{
	if (!problem->line)
		return xasprintf("%s: %s: %s", path, severity(problem), problem->message);
	return xasprintf("%s:%zu: %s: %s '%s': %s", path, problem->line, severity(problem),
			 problem->option, problem->value, problem->message);
}

static void complain_of(const char *path, const struct ib_problems *problems, bool only_of_access)
{
	for (size_t i = 0; i < problems->count; i++)
		if (problems->items[i].of_access || !only_of_access)
			fail_with(STATUS_USAGE, problem_text(path, &problems->items[i]));
	if (ib_problems_dropped(problems))
		complain("%s: and %zu more problems", path, ib_problems_dropped(problems));
}

int ib_config_load(struct ib_config *config, const char *path, bool to_compare)
{
	size_t errors;

	if (ib_config_read(config, path))
		return STATUS_USAGE;
	if (to_compare && config->enabled)
		ib_config_advise(config);
	complain_of(path, &config->problems, !to_compare);

	errors = ib_errors(&config->problems, !to_compare);
	if (errors)
		return fail(STATUS_USAGE, "%s has %zu error%s; nothing was sent", path, errors,
			    plural(errors));
	if (to_compare && !config->enabled)
		return fail(STATUS_USAGE,
			    "%s does not say 'congestion_control TRUE', so there is nothing to apply or verify",
			    path);
	return STATUS_OK;
}

static void print_problem(const char *path, const struct ib_problem *problem)
{
	if (!print_is_json()) {
		char *text = problem_text(path, problem);

		print_line("%s", text);
		free(text);
		return;
	}
	open_object(NULL, NULL);
	print_string("severity", NULL, severity(problem));
	if (problem->line) {
		print_uint("line", NULL, problem->line);
		print_string("option", NULL, problem->option);
		print_string("value", NULL, problem->value);
	}
	print_string("message", NULL, problem->message);
	print_close();
}

static int print_check(const char *path, const struct ib_problems *problems)
{
	bool valid = !ib_errors(problems, false);

	open_object(NULL, NULL);
	open_array("problems", NO_TEXT);
	for (size_t i = 0; i < problems->count; i++)
		print_problem(path, &problems->items[i]);
	print_close();
	print_uint("more_problems", ib_problems_dropped(problems) ? "and %s more problems\n" : NO_TEXT, ib_problems_dropped(problems));
	print_string("file", "%s", path);
	print_bool("valid", valid ? " is valid\n" : " is not valid\n", valid);
	print_close();
	return valid ? STATUS_OK : STATUS_USAGE;
}

static int run_check(const struct args *args)
{
	struct ib_config config;
	int status = ib_config_read(&config, config_path);

	if (!status) {
		ib_config_advise(&config);
		status = print_check(config_path, &config.problems);
	}
	ib_config_free(&config);
	return status;
}

static const struct opt check_opts[] = {
	IB_CONFIG_OPTION(&config_path, "the opensm.conf to check", .required = true),
	{}
};

const struct command ib_check_command = {
	.name = "ib check",
	.summary = "Check an opensm.conf's congestion control, offline",
	.example = "-c /etc/opensm/opensm.conf",
	.run = run_check,
	.opts = check_opts,
};
