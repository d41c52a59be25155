// SPDX-License-Identifier: GPL-2.0
/* What the doctor and the health check share: snapshot files, and each port's desired settings. */

#include "doctor/options.h"
#include "host/file.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"

int doctor_load(struct host_sample *sample)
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

struct roce_config *doctor_configs(const struct roce_policy *policy,
				   const struct host_sample *sample,
				   const struct strings *chosen)
{
	struct roce_config *configs = xcalloc(sample->ports.count, sizeof(*configs));

	for (size_t i = 0; i < sample->ports.count; i++) {
		__autofree_strings struct strings names = port_all_names(&sample->ports.items[i]);

		if (roce_policy_config(policy, &sample->ports.items[i], &configs[i])) {
			free(configs);
			return NULL;
		}
		if (names_are_spelled_out(&names, chosen))
			configs[i].ignore = NONE;
	}
	return configs;
}
