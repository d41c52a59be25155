// SPDX-License-Identifier: GPL-2.0
/* From the operands and options of such a command to its ports, and what is wanted of each. */

#include <stdlib.h>

#include "doctor/options.h"
#include "host/file.h"
#include "kernel/port-names.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print-value.h"

int host_choose(struct strings *chosen, const struct args *args)
{
	*chosen = (struct strings){ (const char **)args->operands, args->count };
	if (args->ca || args->port)
		return fail(STATUS_USAGE, "name a device without -C and -P, as mlx5_0 or mlx5_0/1");
	roce_resolve_names(chosen->items, chosen->count);
	return STATUS_OK;
}

int host_load(struct host_view *view)
{
	char *why = NULL;

	if (host_view_load(view, roce_options.from, &why))
		return fail_with(STATUS_USAGE, why);
	if (view->ports.unknown)
		return fail(STATUS_USAGE, "%s has no counters: %s", roce_options.from,
			    view->ports.unknown);
	return STATUS_OK;
}

static void print_view(void *view)
{
	struct value value = host_view_value(view);

	print_value(NULL, NULL, &value);
	value_free(&value);
}

int host_view_write(const char *path, const struct host_view *view)
{
	return output_write_json(path, print_view, (void *)view, HOST_FILE_LIMIT, host_view_check);
}

int host_check_ports(const struct looker *looker)
{
	const struct port_views *ports = &looker->view.ports;

	if (ports->unknown)
		return fail(STATUS_FAILED, "cannot list the RDMA devices: %s", ports->unknown);
	for_each(pattern, &looker->chosen)
		if (!view_has_port(&looker->view, *pattern))
			return fail(STATUS_NO_FABRIC, "no RDMA port belongs to '%s'", *pattern);
	return ports->count ? STATUS_OK : fail(STATUS_NO_FABRIC, "there is no RDMA device");
}

static bool is_spelled_out(const struct port_view *port, const struct strings *chosen)
{
	struct strings names = port_view_names(port);
	bool is = names_are_spelled_out(&names, chosen);

	strings_free(&names);
	return is;
}

struct roce_wish *host_wishes(const struct roce_wanted *wanted, const struct host_view *view,
			      const struct strings *chosen)
{
	struct roce_wish *wishes = xcalloc(view->ports.count, sizeof(*wishes));

	for (size_t i = 0; i < view->ports.count; i++) {
		if (roce_wanted_of(wanted, &view->ports.items[i], &wishes[i])) {
			free(wishes);
			return NULL;
		}
		if (is_spelled_out(&view->ports.items[i], chosen))
			wishes[i].ignore = NONE;
	}
	return wishes;
}
