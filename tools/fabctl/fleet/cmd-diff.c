// SPDX-License-Identifier: GPL-2.0
/* fabctl diff for snapshots of hosts: finding the files, and reading them one at a time. */

#include <string.h>
#include <sys/stat.h>

#include "fleet/fleet.h"
#include "host/file.h"
#include "kernel/sysfs.h"
#include "lib/complain.h"

static bool is_dir(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISDIR(file.st_mode);
}

bool fleet_is_pair(const struct args *args)
{
	return args->count == 2 && !is_dir(args->operands[0]) && !is_dir(args->operands[1]);
}

static void read_host(struct fleet *fleet, const char *path)
{
	struct host_sample sample = {};
	char *why = NULL;

	if (is_dir(path))
		why = xasprintf("%s is a directory that is empty, unreadable or nested", path);
	else if (!host_sample_load(&sample, path, &why))
		fleet_add(fleet, &sample, path);
	if (why)
		list_add(&fleet->bad_files, xstrdup(path), why);
	host_sample_free(&sample);
}

/* Hidden files are skipped, such as the temporary files of an editor or of fabctl. */
static void read_operand(struct fleet *fleet, const char *operand)
{
	__autofree_strings struct strings names = {};

	if (is_dir(operand))
		names = names_at("%s", operand);
	for_each(name, &names) {
		__autofree char *path = xasprintf("%s%s%s", operand,
						  operand[strlen(operand) - 1] == '/' ? "" : "/",
						  *name);

		read_host(fleet, path);
	}
	if (!names.count)
		read_host(fleet, operand);
}

int fleet_diff(const struct args *args)
{
	bool is_pair = fleet_is_pair(args);
	int status = STATUS_USAGE;
	struct fleet fleet = {};

	if (args->count == 1 && !is_dir(args->operands[0]))
		return fail(STATUS_USAGE, "give two or more snapshots, or a directory of them");
	for (int i = 0; i < args->count; i++)
		read_operand(&fleet, args->operands[i]);
	fleet_close(&fleet);
	if (fleet.count >= (is_pair ? 2 : 1))
		status = (is_pair ? fleet_print_changes(&fleet) : fleet_print(&fleet)) ?
			 STATUS_OK : STATUS_FAILED;
	else
		for_each(file, &fleet.bad_files)
			complain("%s", file->why);
	fleet_free(&fleet);
	return status;
}
