// SPDX-License-Identifier: GPL-2.0
/* Reading what the operator has stated about RoCE, from the options and from a profile. */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "kernel/port.h"
#include "lib/complain.h"
#include "roce/job.h"

struct roce_options roce_options;

static int parse_option(struct roce_config *config, const char *key, const char *value)
{
	__autofree char *error = value ? roce_config_set(config, key, value) : NULL;

	return error ? fail(STATUS_USAGE, "--%s", error) : STATUS_OK;
}

static int read_profile(struct roce_profile *profile, const char *path)
{
	char *why = NULL;
	int status;

	*profile = (struct roce_profile){ NULL, roce_config_empty() };
	if (!path)
		return STATUS_OK;
	if (!strcmp(path, "-") && same_string(roce_options.from, "-"))
		return fail(STATUS_USAGE, "only one of -c and --from can be standard input");
	status = roce_profile_read(profile, path, &why);
	for_each(section, &profile->sections) {
		__autofree char *typed = section->name;

		section->name = xstrdup(roce_options.from ? typed : port_name_resolve(typed));
	}
	return fail_with(status, why);
}

/* The default profile describes this host, so it does not apply to a saved one. */
int roce_read_default_profile(struct roce_profile *profile)
{
	bool applies = !roce_options.config && !roce_options.from &&
		       (!access(DEFAULT_PROFILE, F_OK) || errno != ENOENT);

	return read_profile(profile, applies ? DEFAULT_PROFILE : NULL);
}

int roce_policy_read(struct roce_policy *policy)
{
	struct roce_config *options = &policy->options;

	*policy = (struct roce_policy){ .options = roce_config_empty() };
	if (parse_option(options, "dscp", roce_options.dscp) ||
	    parse_option(options, "priority", roce_options.priority) ||
	    parse_option(options, "pfc", roce_options.pfc))
		return STATUS_USAGE;
	if (roce_options.lossy)
		options->flow_control = FLOW_NONE;
	if (!roce_options.config && roce_config_is_empty(options))
		return roce_read_default_profile(&policy->profile);
	return read_profile(&policy->profile, roce_options.config);
}

int roce_policy_config(const struct roce_policy *policy, const struct port *port,
		       struct roce_config *config)
{
	__autofree_strings struct strings names = port_all_names(port);
	char *why = NULL;
	int status = roce_profile_config(&policy->profile, &names, config, &why);

	if (!status)
		roce_config_override(config, &policy->options);
	return fail_with(status, why);
}
