// SPDX-License-Identifier: GPL-2.0
/* fabctl ib check */

#include <stdlib.h>

#include "commands.h"
#include "core/print.h"
#include "ib/check.h"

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

int ib_config_load(struct ib_config *config, const char *path, bool to_compare)
{
	if (ib_config_read(config, path))
		return STATUS_USAGE;
	if (to_compare && !config->errors && !config->enabled)
		return fail(STATUS_USAGE,
			    "%s does not say 'congestion_control TRUE', so there is nothing to apply or verify",
			    path);
	if (to_compare)
		ib_config_advise(config);

	for (size_t i = 0; i < config->count; i++) {
		char *text = problem_text(path, &config->problems[i]);

		complain("%s", text);
		free(text);
	}
	if (config->errors)
		return fail(STATUS_USAGE, "%s has %zu error%s; nothing was sent", path,
			    config->errors, plural(config->errors));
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
	open_object(NULL);
	print_string("severity", severity(problem));
	if (problem->line) {
		print_uint("line", problem->line);
		print_string("option", problem->option);
		print_string("value", problem->value);
	}
	print_string("message", problem->message);
	print_close();
}

static int print_check(const char *path, const struct ib_config *config)
{
	open_object(NULL);
	print_as("");
	open_array("problems");
	for (size_t i = 0; i < config->count; i++)
		print_problem(path, &config->problems[i]);
	print_close();
	print_as("%s");
	print_string("file", path);
	print_as(config->errors ? " is not valid\n" : " is valid\n");
	print_bool("valid", !config->errors);
	print_close();
	return config->errors ? STATUS_USAGE : STATUS_OK;
}

static int run_check(const struct args *args)
{
	struct ib_config config;
	int status = ib_config_read(&config, config_path);

	if (!status) {
		ib_config_advise(&config);
		status = print_check(config_path, &config);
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
