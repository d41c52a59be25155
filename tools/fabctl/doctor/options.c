// SPDX-License-Identifier: GPL-2.0
/* From the operands and options of such a command to its ports, and what is wanted of each. */

#include <stdlib.h>

#include "doctor/options.h"
#include "host/file.h"
#include "kernel/port-names.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"

int host_choose(struct strings *chosen, const struct args *args)
{
	*chosen = (struct strings){ (const char **)args->operands, args->count };
	if (args->ca || args->port)
		return fail(STATUS_USAGE, "name a device without -C and -P, as mlx5_0 or mlx5_0/1");
	roce_resolve_names(chosen->items, chosen->count);
	return STATUS_OK;
}

int host_load(struct host_sample *sample)
{
	char *why = NULL;

	if (host_sample_load(sample, roce_options.from, &why))
		return fail_with(STATUS_USAGE, why);
	if (sample->ports.unknown)
		return fail(STATUS_USAGE, "%s has no counters: %s", roce_options.from,
			    sample->ports.unknown);
	return STATUS_OK;
}

static void print_sample(void *sample)
{
	struct value value = record_value(&host_sample_record, sample);

	print_items(&value);
	value_free(&value);
}

int host_sample_write(const char *path, const struct host_sample *sample)
{
	return document_write(&host_format, HOST_VERSION_SAMPLE, path, print_sample,
			      (void *)sample);
}

int host_check_ports(const struct sampler *sampler)
{
	const struct ports *ports = &sampler->sample.ports;

	if (ports->unknown)
		return fail(STATUS_FAILED, "cannot list the RDMA devices: %s", ports->unknown);
	for_each(pattern, &sampler->chosen)
		if (!sample_has_port(&sampler->sample, *pattern))
			return fail(STATUS_NO_FABRIC, "no RDMA port belongs to '%s'", *pattern);
	return ports->count ? STATUS_OK : fail(STATUS_NO_FABRIC, "there is no RDMA device");
}

static bool is_spelled_out(const struct port *port, const struct strings *chosen)
{
	struct strings names = port_all_names(port);
	bool is = names_are_spelled_out(&names, chosen);

	strings_free(&names);
	return is;
}

struct roce_config *host_configs(const struct roce_policy *wanted, const struct host_sample *sample,
				 const struct strings *chosen)
{
	struct roce_config *configs = xcalloc(sample->ports.count, sizeof(*configs));

	for (size_t i = 0; i < sample->ports.count; i++) {
		if (roce_policy_config(wanted, &sample->ports.items[i], &configs[i])) {
			free(configs);
			return NULL;
		}
		if (is_spelled_out(&sample->ports.items[i], chosen))
			configs[i].ignore = NONE;
	}
	return configs;
}
