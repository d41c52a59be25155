// SPDX-License-Identifier: GPL-2.0
/* From the operands and options of such a command to its ports, and what is wanted of each. */

#include <stdlib.h>

#include "doctor/options.h"
#include "host/file.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"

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
