// SPDX-License-Identifier: GPL-2.0
/* fabctl diff, for the snapshots of hosts: finding the files, and reading one at a time. */

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fleet/cmd-diff.h"
#include "fleet/report.h"
#include "host/file.h"
#include "kernel/sysfs.h"
#include "lib/complain.h"

static bool is_dir(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISDIR(file.st_mode);
}

bool is_pair(const struct args *args)
{
	return args->count == 2 && !is_dir(args->operands[0]) && !is_dir(args->operands[1]);
}

/* What is hidden is left out, as an editor's and fabctl's own temporary files are. */
static struct strings paths_of(const struct args *args)
{
	struct strings paths = {};

	for (int i = 0; i < args->count; i++) {
		const char *operand = args->operands[i];
		struct strings names;

		if (!is_dir(operand)) {
			strings_addf(&paths, "%s", operand);
			continue;
		}
		names = names_at("%s", operand);
		for_each(name, &names)
			strings_addf(&paths, "%s%s%s", operand,
				     operand[strlen(operand) - 1] == '/' ? "" : "/", *name);
		if (!names.count)
			strings_addf(&paths, "%s", operand);
		strings_free(&names);
	}
	return paths;
}

static void read_hosts(struct fleet *fleet, const struct args *args, struct bad_files *bad)
{
	struct strings paths = paths_of(args);

	for_each(path, &paths) {
		struct host_sample sample = {};
		char *why = NULL;

		if (is_dir(*path))
			why = xasprintf("%s is a directory that is empty, unreadable or in another",
					*path);
		else if (!host_sample_load(&sample, *path, &why))
			fleet_add(fleet, &sample, *path);
		if (why)
			list_add(bad, xstrdup(*path), why);
		host_sample_free(&sample);
	}
	strings_free(&paths);
	fleet_close(fleet);
}

int diff_hosts(const struct args *args)
{
	struct bad_files bad = {};
	struct fleet fleet = {};
	int status;

	if (args->count == 1 && !is_dir(args->operands[0]))
		return fail(STATUS_USAGE, "give two or more snapshots, or a directory of them");
	read_hosts(&fleet, args, &bad);
	if (fleet.count < (is_pair(args) ? 2 : 1)) {
		for_each(file, &bad)
			complain("%s", file->why);
		status = STATUS_USAGE;
	} else {
		status = (is_pair(args) ? changes_print(&fleet) : fleet_print(&fleet, &bad)) ?
			 STATUS_OK : STATUS_FAILED;
	}
	for_each(file, &bad) {
		free(file->path);
		free(file->why);
	}
	free(bad.items);
	fleet_free(&fleet);
	return status;
}
