// SPDX-License-Identifier: GPL-2.0
/*
 * The record of stuck workers, which all runs of fabctl share.
 *
 * An entry is a symbolic link, so it appears whole and needs no lock. It is named after the
 * worker's pid and start time, and is valid only while /proc shows that very process. Nothing
 * is written until a worker is given up on.
 *
 * A hung NIC drains the node, so a process trusts only a directory that none but root or its
 * own user can write. Root has one in /run, which all users read. Each other user has one in
 * /tmp. Where neither can be written, a process still remembers its own workers.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel/stuck.h"
#include "kernel/sysfs.h"

#define ROOT_DIRECTORY	"/run/fabctl-stuck"
#define USER_DIRECTORY	"/tmp/fabctl-stuck-%u"
#define START_FIELD	22	/* of /proc/PID/stat */

static struct stuck_workers children;

/* Returns NONE if the process has exited. */
static u64 start_time(pid_t pid)
{
	__autofree char *line = field_at("", "/proc/%d/stat", pid);
	const char *field = line ? strrchr(line, ')') : NULL;
	u64 time = NONE;

	if (field && field[1] && !strchr("ZX", field[2])) {
		for (int i = 2; field && i < START_FIELD; i++)
			field = strchr(field + 1, ' ');
		if (field)
			time = strtoull(field, NULL, 10);
	}
	return time;
}

static char *this_boot_id(void)
{
	return line_at("/proc/sys/kernel/random/boot_id") ?: xstrdup("unknown");
}

static char *directory_of(uid_t user)
{
	const char *chosen = secure_getenv("FABCTL_STUCK_DIR");

	if (chosen && *chosen)
		return xstrdup(chosen);
	return user ? xasprintf(USER_DIRECTORY, user) : xstrdup(ROOT_DIRECTORY);
}

static bool is_trusted(const char *directory)
{
	struct stat status;

	return !lstat(directory, &status) && S_ISDIR(status.st_mode) &&
	       (!status.st_uid || status.st_uid == geteuid()) &&
	       !(status.st_mode & 0022);
}

/* If the entry cannot be written, only this process knows of the worker. */
static void save(const struct stuck_worker *worker)
{
	__autofree char *directory = directory_of(geteuid());
	__autofree char *boot = this_boot_id();
	__autofree char *path = xasprintf("%s/worker-%d-%llu", directory, worker->pid,
					  worker->started);
	__autofree char *text = xasprintf("%s %d %.3f %llu %llu %s %s", boot, worker->timed_out,
					  worker->time, worker->sleeps, worker->irqs,
					  worker->waits_for, worker->nic);

	mkdir(directory, 0755);
	if (!is_trusted(directory) || symlink(text, path))
		return;
}

void stuck_add(struct stuck_worker worker)
{
	worker.started = start_time(worker.pid);
	*list_add(&children) = worker;
	if (worker.started != NONE)
		save(&worker);
}

/* An entry has the boot id, because /tmp may outlast a boot. */
static bool parse(const char *text, const char *this_boot, struct stuck_worker *worker)
{
	char boot[40];
	int timed_out;

	if (!text || sscanf(text, "%39s %d %lf %llu %llu %15s %63[^\n]", boot, &timed_out,
			    &worker->time, &worker->sleeps, &worker->irqs, worker->waits_for,
			    worker->nic) < 6)
		return false;
	worker->timed_out = timed_out;
	return !strcmp(boot, this_boot);
}

static void load_entry(struct stuck_workers *workers, const char *directory, const char *name)
{
	__autofree char *path = xasprintf("%s/%s", directory, name);
	__autofree char *text = link_at("%s", path);
	__autofree char *boot = this_boot_id();
	struct stuck_worker worker = {};

	if (sscanf(name, "worker-%d-%llu", &worker.pid, &worker.started) != 2)
		return;
	if (parse(text, boot, &worker) && start_time(worker.pid) == worker.started)
		*list_add(workers) = worker;
	else if (text)
		unlink(path);
}

static void load(struct stuck_workers *workers, uid_t user)
{
	__autofree_strings struct strings names = {};
	__autofree char *directory = directory_of(user);

	if (is_trusted(directory))
		names = names_at("%s", directory);
	for_each(name, &names)
		load_entry(workers, directory, *name);
}

/* A worker may be listed twice. */
struct stuck_workers stuck_list(void)
{
	struct stuck_workers workers = {};
	size_t left = 0;

	for_each(child, &children) {
		if (waitpid(child->pid, NULL, WNOHANG))
			continue;
		*list_add(&workers) = *child;
		children.items[left++] = *child;
	}
	children.count = left;
	load(&workers, 0);
	if (geteuid())
		load(&workers, geteuid());
	return workers;
}
