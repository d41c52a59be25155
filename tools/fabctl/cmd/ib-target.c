// SPDX-License-Identifier: GPL-2.0
/* From the options that the commands on a fabric share to a fabric that is open. */

#include "cmd/ib-target.h"
#include "lib/complain.h"

void ib_target_take(struct ib_target *target, const struct args *args)
{
	target->port.ca = args->ca;
	target->port.number = args->port;
}

void ib_fabric_warn(const struct ib_fabric *fabric)
{
	for (size_t i = 0; i < fabric->warnings.count; i++)
		complain("warning: %s", fabric->warnings.items[i]);
}

static int open_and_use(const struct ib_target *target, const struct ib_access *access,
			int (*use)(struct ib_fabric *fabric))
{
	struct ib_fabric fabric;
	char *why;
	int status = ib_fabric_open(&fabric, target, access, &why);

	if (status)
		return fail_with(status, why);
	ib_fabric_warn(&fabric);
	status = use(&fabric);
	ib_fabric_close(&fabric);
	return status;
}

int ib_with_fabric(const struct args *args, struct ib_target *target, const char *path,
		   int (*use)(struct ib_fabric *fabric))
{
	struct ib_config config;
	int status;

	ib_target_take(target, args);
	status = ib_config_load(&config, path, false) ?: open_and_use(target, &config.access, use);
	ib_config_free(&config);
	return status;
}
