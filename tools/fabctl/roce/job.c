// SPDX-License-Identifier: GPL-2.0
/* From the options of a roce command to its ports, and to what is wanted of each. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/file.h"
#include "host/roce-saved.h"
#include "kernel/port.h"
#include "kernel/roce-ports.h"
#include "kernel/roce-workers.h"
#include "kernel/sysfs.h"
#include "lib/complain.h"
#include "roce/job.h"

#define IGNORED	"the profile ignores it"
#define NO_ROCE	"it has RoCE off, or is in switchdev mode"

struct roce_options roce_options;

/* This frees the @names. */
static int config_for_names(const struct roce_profile *profile, struct strings names,
			    struct roce_config *config)
{
	char *why = NULL;
	int status = roce_profile_config(profile, &names, config, &why);

	strings_free(&names);
	return fail_with(status, why);
}

static int config_for(const struct roce_profile *profile, const struct roce_port *port,
		      struct roce_config *config)
{
	return config_for_names(profile, roce_port_names(port), config);
}

static bool has_port(const struct roce_host *host, const char *name)
{
	for_each(port, &host->ports)
		if (roce_port_is_named(port, name))
			return true;
	return false;
}

static bool is_selected(const struct strings *names, const struct args *args)
{
	return names_are_selected(names,
				  &(struct strings){ (const char **)args->operands, args->count });
}

/* Where sections contradict each other the port counts as stated. This frees the @names. */
static void leave_out(struct roce_job *job, const struct args *args, struct strings names,
		      struct roce_left_out port)
{
	struct roce_config config = roce_config_empty();
	char *why = NULL;

	if (is_selected(&names, args)) {
		roce_profile_config(&job->profile, &names, &config, &why);
		port.device = xstrdup(port.device);
		port.is_stated = why || roce_config_has_settings(&config) ||
				 roce_config_has_settings(&job->options);
		if (config.ignore == CONFIG_YES && !args->count)
			port = (struct roce_left_out){ port.device, port.number, IGNORED };
		else
			complain("%s is left out: %s", port.device, port.reason);
		*list_add(&job->left_out) = port;
	}
	free(why);
	strings_free(&names);
}

/* In switchdev mode, the virtual functions lead to the settings of the uplink. */
static bool is_a_link(const struct roce_host *host, const char *pci)
{
	for_each(port, &host->ports)
		for_each(link, &port->links)
			if (same_string(link->pci, pci))
				return true;
	return false;
}

static void leave_out_saved(struct roce_job *job, const struct args *args,
			    const struct port *port)
{
	struct roce_left_out left = { port->device, port->number };

	if (port->hung) {
		left.reason = "it gave no answer when it was saved";
		left.is_needed = true;
	} else {
		left.reason = NO_ROCE;
		left.is_needed = (port->link.unknown || link_is_up(&port->link)) &&
				 !is_a_link(&job->host, port->pci);
	}
	leave_out(job, args, port_all_names(port), left);
}

/* A snapshot has no settings of a NIC that hung, which must not pass for all being well. */
static int load_ports(struct roce_job *job, const struct args *args, char **why)
{
	struct host_sample sample;
	int status = host_sample_load(&sample, roce_options.from, why);

	if (!status && sample.roce.unknown)
		status = fail_why(why, STATUS_FAILED, "the settings could not be saved: %s",
				  sample.roce.unknown);
	job->host = sample.roce;
	for_each(port, &sample.ports)
		if (!status && port->layer == LAYER_ETHERNET && !sample_settings(&sample, port) &&
		    (port->hung || (!port->is_virtual && !port->gone)))
			leave_out_saved(job, args, port);
	sample.roce = (struct roce_host){};
	host_sample_free(&sample);
	return status;
}

/* A spare port need not do RoCE, nor does each virtual function. */
static void leave_out_without_gids(struct roce_job *job, const struct args *args,
				   const char *device)
{
	struct port port = port_read(device, 1);
	char *state = port.netdev ? line_at("/sys/class/net/%s/operstate", port.netdev) : NULL;
	bool is_needed = !same_string(state, "down") && !port.is_function &&
			 !is_a_link(&job->host, port.pci);

	leave_out(job, args, port_all_names(&port),
		  (struct roce_left_out){ port.device, port.number, NO_ROCE, is_needed });
	free(state);
	record_free(&port_record, &port);
}

static double timeout_of(const struct roce_job *job)
{
	return job->writes ? ROCE_APPLY_TIMEOUT : ROCE_READ_TIMEOUT;
}

static int list_ports(struct roce_job *job, const struct args *args)
{
	struct strings without_gids = {};
	char *why = NULL;
	int status;

	if (job->writes && !roce_options.from)
		roce_wait_for_rtnl(ROCE_APPLY_TIMEOUT);
	if (roce_options.from)
		status = load_ports(job, args, &why);
	else
		status = roce_host_list_guarded(&job->host, timeout_of(job), &without_gids, &why);
	for_each(device, &without_gids)
		leave_out_without_gids(job, args, *device);
	strings_free(&without_gids);
	return fail_with(status, why);
}

/* To "roce check", a NIC with RoCE off is a finding, even if the host has no other. */
static bool can_do_without_ports(const struct roce_job *job)
{
	return job->checks && roce_job_lacks_ports(job);
}

static int find_ports(struct roce_job *job, const struct args *args)
{
	const struct roce_host *host = &job->host;
	int status;

	if (roce_options.from && (roce_options.watch.traffic || roce_options.watch.lldp))
		return fail(STATUS_USAGE, "-i and --lldp do not go with --from");

	port_operands(args, roce_options.from);
	status = list_ports(job, args);
	if (!status && can_do_without_ports(job))
		return STATUS_OK;
	for (int i = 0; i < args->count && !status; i++)
		if (!has_port(host, args->operands[i]))
			status = fail(STATUS_NO_FABRIC, "no RoCE port belongs to '%s'",
				      args->operands[i]);
	if (!status && !host->ports.count)
		status = fail(STATUS_NO_FABRIC, "there is no RoCE port");
	return status;
}

static bool is_spelled_out(const struct roce_port *port, const struct args *args)
{
	struct strings operands = { (const char **)args->operands, args->count };
	struct strings names = roce_port_names(port);
	bool is = names_are_spelled_out(&names, &operands);

	strings_free(&names);
	return is;
}

/*
 * A port that the profile ignores can be checked by its name. One of which it says nothing
 * is checked as without a profile. Neither is ever changed.
 */
static bool is_asked_for(const struct roce_job *job, const struct args *args, size_t index)
{
	const struct roce_port *port = &job->host.ports.items[index];
	bool covered = !job->configs || roce_config_covers(&job->configs[index]) ||
		       ((!job->profile.path || !job->writes) &&
			job->configs[index].ignore != CONFIG_YES);
	struct strings names = roce_port_names(port);
	bool selected = is_selected(&names, args);

	strings_free(&names);
	return selected && (covered || (!job->writes && is_spelled_out(port, args)));
}

static bool forbids_writes(const struct roce_config *config)
{
	return config->ignore == CONFIG_YES || config->apply == CONFIG_NO;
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

/* A virtual function's plan must not overrule what the profile says of its parent. */
static void heed_parents(struct roce_job *job, bool *chosen)
{
	const struct roce_port *ports = job->host.ports.items;

	for (size_t i = 0; i < job->host.ports.count; i++) {
		for (size_t parent = 0; parent < job->host.ports.count && chosen[i]; parent++) {
			const struct roce_config *config = &job->configs[parent];

			if (!roce_port_is_parent(&ports[parent], &ports[i]))
				continue;
			if (forbids_writes(config) ||
			    (roce_config_has_settings(config) && roce_config_check_only(config)))
				job->configs[i] = roce_config_without_link(&job->configs[i]);
			else if (job->profile.path && roce_config_covers(config))
				chosen[parent] = true;
		}
	}
}

static void choose_ports(struct roce_job *job, const struct args *args)
{
	bool *chosen = xcalloc(job->host.ports.count, sizeof(*chosen));
	struct roce_port *ports = job->host.ports.items;
	size_t count = 0;

	for (size_t i = 0; i < job->host.ports.count; i++)
		chosen[i] = is_asked_for(job, args, i);
	if (job->writes) {
		find_spared(job);
		heed_parents(job, chosen);
	}

	for (size_t i = 0; i < job->host.ports.count; i++) {
		if (!chosen[i]) {
			if (!args->count && job->configs && job->configs[i].ignore == CONFIG_YES)
				list_add(&job->left_out, xstrdup(ports[i].device), ports[i].number,
					 IGNORED);
			record_free(&roce_port_record, &ports[i]);
			continue;
		}
		if (job->configs)
			job->configs[count] = job->configs[i];
		ports[count++] = ports[i];
	}
	job->whole = count == job->host.ports.count;
	job->host.ports.count = count;
	free(chosen);
}

int roce_job_to_show(struct roce_job *job, const struct args *args)
{
	int status;

	*job = (struct roce_job){ .profile.common = roce_config_empty() };
	job->options = roce_config_empty();
	status = find_ports(job, args);
	if (!status)
		choose_ports(job, args);
	return status;
}

static int parse_options(struct roce_config *config)
{
	const struct {
		const char *key, *value;
	} given[] = {
		{ "dscp", roce_options.dscp },
		{ "priority", roce_options.priority },
		{ "pfc", roce_options.pfc },
		{ "flow-control", roce_options.lossy ? flow_control_names[FLOW_NONE] : NULL },
	};

	*config = roce_config_empty();
	for (size_t i = 0; i < ARRAY_SIZE(given); i++) {
		char *error = given[i].value ? roce_config_set(config, given[i].key,
							       given[i].value) :
					       NULL;

		if (error) {
			complain("--%s", error);
			free(error);
			return STATUS_USAGE;
		}
	}
	return STATUS_OK;
}

/* It says nothing of a saved host. */
static bool has_default_profile(void)
{
	return !roce_options.config && !roce_options.from &&
	       (!access(DEFAULT_PROFILE, F_OK) || errno != ENOENT);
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
		char *typed = section->name;

		section->name = xstrdup(roce_options.from ? typed : port_name_resolve(typed));
		free(typed);
	}
	return fail_with(status, why);
}

/* Options do not widen what a profile lets us write to. */
static int find_configs(struct roce_job *job, const struct args *args)
{
	job->configs = xcalloc(job->host.ports.count, sizeof(*job->configs));
	for (size_t i = 0; i < job->host.ports.count; i++) {
		if (config_for(&job->profile, &job->host.ports.items[i], &job->configs[i]))
			return STATUS_USAGE;
		if (!job->profile.path || !job->writes ||
		    is_spelled_out(&job->host.ports.items[i], args) ||
		    roce_config_has_settings(&job->configs[i]) ||
		    job->configs[i].ignore == CONFIG_NO)
			roce_config_override(&job->configs[i], &job->options);
	}
	return STATUS_OK;
}

/* The NIC may have been renamed, and would then get the settings for all ports. */
static void check_protection(const struct roce_job *job, const struct roce_profile *profile)
{
	for_each(section, &profile->sections)
		if (forbids_writes(&section->config) && !has_port(&job->host, section->name))
			complain("%s:%zu: '%s' names no RoCE port, and so protects none",
				 profile->path, section->line, section->name);
}

/* Options take the place of the host's profile, but a port that it protects must be named. */
static int spare_ignored(struct roce_job *job, const struct args *args)
{
	struct roce_profile profile;
	int status = read_profile(&profile, DEFAULT_PROFILE);
	bool applies = false;
	struct roce_config config;

	for (size_t i = 0; i < job->host.ports.count && !status; i++) {
		const struct roce_port *port = &job->host.ports.items[i];

		status = config_for(&profile, port, &config);
		if (status)
			break;
		applies |= config.ignore != CONFIG_YES && !roce_config_check_only(&config);
		if (is_spelled_out(port, args))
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

static int check_configs(const struct roce_job *job)
{
	for (size_t i = 0; i < job->host.ports.count; i++) {
		char *error = roce_config_contradiction(&job->configs[i]);

		if (!error)
			continue;
		if (job->profile.path)
			complain("%s, for %s: %s", job->profile.path,
				 job->host.ports.items[i].device, error);
		else
			complain("%s", error);
		free(error);
		return STATUS_USAGE;
	}
	if (job->host.ports.count || (job->left_out.count && can_do_without_ports(job)))
		return STATUS_OK;
	return fail(STATUS_NO_FABRIC, "%s covers none of the ports",
		    job->profile.path ?: DEFAULT_PROFILE);
}

static void check_sections(struct roce_job *job)
{
	for_each(section, &job->profile.sections) {
		struct roce_config config = job->profile.common;

		free(roce_config_merge(&config, &section->config, true));
		if (section->config.ignore == CONFIG_YES ||
		    (job->writes && config.apply == CONFIG_NO) ||
		    has_port(&job->host, section->name))
			continue;
		complain("%s:%zu: no RoCE port belongs to '%s'", job->profile.path, section->line,
			 section->name);
		job->incomplete = true;
	}
}

int roce_policy_read(struct roce_policy *policy)
{
	const char *path = roce_options.config;

	*policy = (struct roce_policy){};
	if (parse_options(&policy->options))
		return STATUS_USAGE;
	if (roce_config_is_empty(&policy->options) && has_default_profile())
		path = DEFAULT_PROFILE;
	return read_profile(&policy->profile, path);
}

int roce_policy_config(const struct roce_policy *policy, const struct port *port,
		       struct roce_config *config)
{
	int status = config_for_names(&policy->profile, port_all_names(port), config);

	if (!status)
		roce_config_override(config, &policy->options);
	return status;
}

int roce_job_with_configs(struct roce_job *job, const struct args *args, bool writes)
{
	struct roce_policy policy;
	int status = roce_policy_read(&policy);

	*job = (struct roce_job){
		.writes = writes, .checks = !writes, .profile = policy.profile,
		.options = policy.options
	};
	status = status ?: find_ports(job, args) ?: find_configs(job, args);
	if (!status && writes && !job->profile.path && has_default_profile())
		status = spare_ignored(job, args);
	if (status)
		return status;
	if (!args->count)
		check_sections(job);
	if (writes && roce_config_has_settings(&job->profile.common))
		check_protection(job, &job->profile);
	choose_ports(job, args);
	return check_configs(job);
}

/* There is nothing to apply to a port without RoCE. */
bool roce_job_lacks_ports(const struct roce_job *job)
{
	for_each(port, &job->left_out)
		if (port->is_needed && !(job->writes && same_string(port->reason, NO_ROCE)))
			return true;
	return job->incomplete;
}

const char *roce_job_profile(const struct roce_job *job, const struct roce_port *port)
{
	struct roce_config config;

	return !config_for(&job->profile, port, &config) && roce_config_has_settings(&config) ?
	       job->profile.path : NULL;
}

void roce_job_read(struct roce_job *job)
{
	roce_options.watch.timeout = timeout_of(job);
	if (roce_options.from)
		return;
	if (job->writes)
		roce_wait_for_rtnl(ROCE_APPLY_TIMEOUT);
	roce_host_read(&job->host, &roce_options.watch);
	if (roce_options.watch.traffic)
		sampler_watch_traffic(&job->host, roce_options.watch.traffic, timeout_of(job));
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
