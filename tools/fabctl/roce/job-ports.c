// SPDX-License-Identifier: GPL-2.0
/* Listing and reading a job's ports, on this host or from a file, and noting those left out. */

#include "host/file.h"
#include "kernel/port.h"
#include "kernel/roce-workers.h"
#include "kernel/roce.h"
#include "kernel/sysfs.h"
#include "lib/complain.h"
#include "roce/job.h"

#define NO_ROCE		"it has RoCE off, or is in switchdev mode"
#define NO_ANSWER	"it did not respond when the file was saved"

bool roce_job_has_port(const struct roce_job *job, const char *pattern)
{
	for_each(port, &job->host.ports) {
		__autofree_strings struct strings names = roce_port_names(port);

		if (names_match(&names, pattern))
			return true;
	}
	return false;
}

void roce_job_ignore(struct roce_job *job, const char *device, u64 number)
{
	list_add(&job->left_out, xstrdup(device), number, "the profile ignores it");
}

/*
 * Returns true if it is a fault that @port has no RoCE. It is none on a port that is down, on a
 * virtual function, or on an uplink in switchdev mode whose functions lead to its settings.
 */
static bool should_have_roce(const struct roce_host *host, const struct port *port)
{
	for_each(function, &host->ports)
		for_each(link, &function->links)
			if (same_string(link->pci, port->pci))
				return false;
	return !port->is_virtual && (port->link.unknown || link_is_up(&port->link));
}

/* Notes a @port without settings. If its sections contradict each other, it counts as stated. */
static void leave_out(struct roce_job *job, const struct port *port)
{
	__autofree char *why = NULL;
	__autofree_strings struct strings names = port_all_names(port);
	const char *reason = port->hung ? NO_ANSWER : NO_ROCE;
	struct roce_config config = roce_config_empty();

	if (!names_are_selected(&names, &job->operands))
		return;
	roce_profile_config(&job->profile, &names, &config, &why);
	if (config.ignore == CONFIG_YES && !job->operands.count) {
		roce_job_ignore(job, port->device, port->number);
		return;
	}
	complain("%s is left out: %s", port->device, reason);
	list_add(&job->left_out, xstrdup(port->device), port->number, reason, !port->hung,
		 .is_needed = port->hung || should_have_roce(&job->host, port),
		 .is_stated = why || roce_config_has_settings(&config) ||
			      roce_config_has_settings(&job->options));
}

/* A snapshot has no settings for a NIC that hung, which must not look like success. */
static int load_ports(struct roce_job *job, char **why)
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
			leave_out(job, port);
	sample.roce = (struct roce_host){};
	host_sample_free(&sample);
	return status;
}

/* Returns the timeout for the job's workers. "apply" first waits for a stuck RTNL lock. */
static double prepare_workers(const struct roce_job *job)
{
	if (job->command != ROCE_APPLY)
		return ROCE_READ_TIMEOUT;
	roce_wait_for_rtnl(ROCE_APPLY_TIMEOUT);
	return ROCE_APPLY_TIMEOUT;
}

/* link_read() would cost firmware commands, so only the netdev is asked whether it is down. */
static int find_ports(struct roce_job *job, char **why)
{
	__autofree_strings struct strings without_gids = {};
	int status = roce_host_list_guarded(&job->host, prepare_workers(job), &without_gids, why);

	for_each(device, &without_gids) {
		struct port port = port_read(*device, 1);
		__autofree char *state = !port.netdev ? NULL :
					 line_at("/sys/class/net/%s/operstate", port.netdev);

		if (!same_string(state, "down"))
			port.link.unknown = xstrdup("it was not read");
		leave_out(job, &port);
		record_free(&port_record, &port);
	}
	return status;
}

int roce_job_list(struct roce_job *job)
{
	char *why = NULL;
	int status;

	if (roce_options.from && (roce_options.watch.traffic || roce_options.watch.lldp))
		return fail(STATUS_USAGE, "-i and --lldp cannot be used with --from");
	status = roce_options.from ? load_ports(job, &why) : find_ports(job, &why);
	if (status)
		return fail_with(status, why);

	/* For "roce check", a NIC with RoCE off is a finding, even if the host has no other. */
	if (job->command == ROCE_CHECK && roce_job_lacks_ports(job))
		return STATUS_OK;
	for_each(operand, &job->operands)
		if (!roce_job_has_port(job, *operand))
			return fail(STATUS_NO_FABRIC, "no RoCE port belongs to '%s'", *operand);
	return job->host.ports.count ? STATUS_OK : fail(STATUS_NO_FABRIC, "there is no RoCE port");
}

/* There is nothing to apply to a port without RoCE. */
bool roce_job_lacks_ports(const struct roce_job *job)
{
	for_each(port, &job->left_out)
		if (port->is_needed && !(job->command == ROCE_APPLY && port->lacks_roce))
			return true;
	return job->incomplete;
}

void roce_job_read(struct roce_job *job)
{
	struct roce_watch *watch = &roce_options.watch;

	if (roce_options.from)
		return;
	watch->timeout = prepare_workers(job);
	roce_host_read(&job->host, watch);
	if (watch->traffic)
		sampler_watch_traffic(&job->host, watch->traffic, watch->timeout);
}
