// SPDX-License-Identifier: GPL-2.0
/* Processes, from /proc. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/process.h"
#include "host/sysfs.h"

#define TGID	"Tgid:"

u64 process_of_thread(u64 thread)
{
	char *path = xasprintf("/proc/%llu/status", thread), line[256];
	FILE *file = fopen(path, "r");
	u64 pid = 0;

	while (file && !pid && fgets(line, sizeof(line), file))
		if (!strncmp(line, TGID, strlen(TGID)))
			pid = strtoull(line + strlen(TGID), NULL, 10);
	if (file)
		fclose(file);
	free(path);
	return pid ?: thread;
}

char *process_name(u64 pid)
{
	return line_at("/proc/%llu/comm", pid);
}

bool process_runs(const char *name)
{
	struct strings entries = names_at("/proc");
	bool runs = false;
	u64 pid;

	for_each(entry, &entries) {
		char *found = parse_u64(*entry, 10, &pid) ? process_name(pid) : NULL;

		runs |= same_string(found, name);
		free(found);
	}
	strings_free(&entries);
	return runs;
}
