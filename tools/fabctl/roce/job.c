// SPDX-License-Identifier: GPL-2.0
/* Selecting the ports of a roce command, and giving each its config. */

#include "lib/complain.h"
#include "roce/job.h"

static int config_for(const struct roce_profile *profile, const struct roce_port *port,
		      struct roce_config *config)
{
	__autofree_strings struct strings names = roce_port_names(port);
	char *why = NULL;
	int status = roce_profile_config(profile, &names, config, &why);

	return fail_with(status, why);
}

/* Returns true if an operand names the port itself, and not by a pattern. */
static bool is_spelled_out(const struct roce_job *job, const struct roce_port *port)
{
	__autofree_strings struct strings names = roce_port_names(port);

	return names_are_spelled_out(&names, &job->operands);
}

static bool forbids_writes(const struct roce_config *config)
{
	return config->ignore == CONFIG_YES || config->apply == CONFIG_NO;
}

/* Options do not add to the ports that a profile lets "apply" write to. */
static int find_configs(struct roce_job *job)
{
	job->configs = xcalloc(job->host.ports.count, sizeof(*job->configs));
	for (size_t i = 0; i < job->host.ports.count; i++) {
		const struct roce_port *port = &job->host.ports.items[i];
		struct roce_config *config = &job->configs[i];

		if (config_for(&job->profile, port, config))
			return STATUS_USAGE;
		if (!job->profile.path || job->command != ROCE_APPLY || is_spelled_out(job, port) ||
		    roce_config_has_settings(config) || config->ignore == CONFIG_NO)
			roce_config_override(config, &job->options);
	}
	return STATUS_OK;
}

/* A NIC that has been renamed loses its protection, and gets the settings for all ports. */
static void check_protection(const struct roce_job *job, const struct roce_profile *profile)
{
	for_each(section, &profile->sections)
		if (forbids_writes(&section->config) && !roce_job_has_port(job, section->name))
			complain("%s:%zu: '%s' names no RoCE port, and so protects none",
				 profile->path, section->line, section->name);
}

/* Options replace the default profile, but a port that it protects must be named to be changed. */
static int keep_protection(struct roce_job *job)
{
	struct roce_profile profile;
	int status = roce_read_default_profile(&profile);
	bool applies = false;

	for (size_t i = 0; i < job->host.ports.count && profile.path && !status; i++) {
		const struct roce_port *port = &job->host.ports.items[i];
		struct roce_config config;

		status = config_for(&profile, port, &config);
		if (status)
			break;
		applies |= config.ignore != CONFIG_YES && !roce_config_check_only(&config);
		if (is_spelled_out(job, port))
			continue;
		job->configs[i].ignore = config.ignore;
		job->configs[i].apply = config.apply;
	}
	if (!status)
		check_protection(job, &profile);
	if (!status && applies)
		complain("%s will be applied again when a device appears", DEFAULT_PROFILE);
	roce_profile_free(&profile);
	return status;
}

static void check_sections(struct roce_job *job)
{
	for_each(section, &job->profile.sections) {
		struct roce_config config = job->profile.common;

		free(roce_config_merge(&config, &section->config, true));
		if (section->config.ignore == CONFIG_YES ||
		    (job->command == ROCE_APPLY && config.apply == CONFIG_NO) ||
		    roce_job_has_port(job, section->name))
			continue;
		complain("%s:%zu: no RoCE port belongs to '%s'", job->profile.path, section->line,
			 section->name);
		job->incomplete = true;
	}
}

/*
 * A port that the profile ignores is checked only if it is named. A port that the profile does
 * not mention is checked as without a profile. Neither is ever changed.
 */
static bool is_selected(const struct roce_job *job, size_t index)
{
	const struct roce_port *port = &job->host.ports.items[index];
	__autofree_strings struct strings names = roce_port_names(port);
	const struct roce_config *config = &job->configs[index];

	if (!names_are_selected(&names, &job->operands))
		return false;
	if (job->command != ROCE_APPLY)
		return config->ignore != CONFIG_YES || is_spelled_out(job, port);
	return job->profile.path ? roce_config_covers(config) : config->ignore != CONFIG_YES;
}

static void find_spared(struct roce_job *job)
{
	for (size_t i = 0; i < job->host.ports.count; i++) {
		const struct roce_port *port = &job->host.ports.items[i];

		if (port->is_virtual || !port->netdev || !forbids_writes(&job->configs[i]))
			continue;
		for_each(link, &port->links) {
			if (!link->netdev || !same_string(link->device, port->device))
				continue;
			strings_addf(&job->spared, "%s", link->netdev);
			strings_addf(&job->spared, "%s", port->netdev);
		}
	}
}

static bool is_parent(const struct roce_port *parent, const struct roce_port *function)
{
	return !parent->is_virtual && function->is_virtual &&
	       same_string(parent->links.items->netdev, function->links.items->netdev);
}

/* A virtual function's plan must not override what the profile says about its parent. */
static void respect_parents(struct roce_job *job, bool *selected)
{
	const struct roce_port *ports = job->host.ports.items;

	for (size_t i = 0; i < job->host.ports.count; i++) {
		for (size_t parent = 0; parent < job->host.ports.count && selected[i]; parent++) {
			const struct roce_config *config = &job->configs[parent];

			if (!is_parent(&ports[parent], &ports[i]))
				continue;
			if (forbids_writes(config) ||
			    (roce_config_has_settings(config) && roce_config_check_only(config)))
				job->configs[i] = roce_config_without_link(&job->configs[i]);
			else if (job->profile.path && roce_config_covers(config))
				selected[parent] = true;
		}
	}
}

static void select_ports(struct roce_job *job)
{
	__autofree bool *selected = xcalloc(job->host.ports.count, sizeof(*selected));
	struct roce_port *ports = job->host.ports.items;
	size_t count = 0;

	for (size_t i = 0; i < job->host.ports.count; i++)
		selected[i] = is_selected(job, i);
	if (job->command == ROCE_APPLY) {
		find_spared(job);
		respect_parents(job, selected);
	}

	for (size_t i = 0; i < job->host.ports.count; i++) {
		if (selected[i]) {
			job->configs[count] = job->configs[i];
			ports[count++] = ports[i];
			continue;
		}
		if (!job->operands.count && job->configs[i].ignore == CONFIG_YES)
			roce_job_ignore(job, ports[i].device, ports[i].number);
		roce_port_free(&ports[i]);
	}
	job->whole = count == job->host.ports.count;
	job->host.ports.count = count;
}

static int check_configs(const struct roce_job *job)
{
	for (size_t i = 0; i < job->host.ports.count; i++) {
		__autofree char *error = roce_config_contradiction(&job->configs[i]);

		if (error && job->profile.path)
			return fail(STATUS_USAGE, "%s, for %s: %s", job->profile.path,
				    job->host.ports.items[i].device, error);
		if (error)
			return fail(STATUS_USAGE, "%s", error);
	}
	if (job->host.ports.count ||
	    (job->command == ROCE_CHECK && job->left_out.count && roce_job_lacks_ports(job)))
		return STATUS_OK;
	return fail(STATUS_NO_FABRIC, "%s covers none of the ports",
		    job->profile.path ?: DEFAULT_PROFILE);
}

int roce_job_start(struct roce_job *job, enum roce_command command, const struct args *args)
{
	struct roce_policy policy = { { NULL, roce_config_empty() }, roce_config_empty() };
	int status = command == ROCE_SHOW ? STATUS_OK : roce_policy_read(&policy);

	*job = (struct roce_job){
		command, port_operands(args, roce_options.from), policy.profile, policy.options
	};
	status = status ?: roce_job_list(job) ?: find_configs(job);
	if (!status && command == ROCE_APPLY && !job->profile.path)
		status = keep_protection(job);
	if (status)
		return status;
	if (!job->operands.count)
		check_sections(job);
	if (command == ROCE_APPLY && roce_config_has_settings(&job->profile.common))
		check_protection(job, &job->profile);
	select_ports(job);
	return check_configs(job);
}

const char *roce_job_profile(const struct roce_job *job, const struct roce_port *port)
{
	struct roce_config config;

	return !config_for(&job->profile, port, &config) && roce_config_has_settings(&config) ?
	       job->profile.path : NULL;
}

struct roce_report *roce_job_judge(const struct roce_job *job, size_t count)
{
	struct roce_report *reports = xcalloc(count, sizeof(*reports));
	const struct roce_port *ports = job->host.ports.items;

	for (size_t i = 0; i < count; i++)
		reports[i] = roce_judge(&job->host, &ports[i], &job->configs[i],
					roce_job_profile(job, &ports[i]));
	return reports;
}

void roce_job_free(struct roce_job *job)
{
	roce_host_free(&job->host);
	roce_profile_free(&job->profile);
	for_each(port, &job->left_out)
		free(port->device);
	free(job->left_out.items);
	strings_free(&job->spared);
	free(job->configs);
}
